/* Why an operation failed, in words for the user. */
#ifndef FAILURE_H
#define FAILURE_H
#include <stdbool.h>

struct failure {
	bool failed;
	char message[1024];
};

/* Keeps the first cause only. Always returns false. */
bool fail(struct failure *failure, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Puts "place: " ahead of the message. Always returns false. */
bool failure_locate(struct failure *failure, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
#endif
