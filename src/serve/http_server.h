/* Serves a fixed list of pages, read-only, between the caller's own steps. */
#ifndef HTTP_SERVER_H
#define HTTP_SERVER_H
#include <stdio.h>

#include "base/failure.h"
#include "base/text.h"

/* A page has one of the two functions. */
struct page {
	const char *path, *content_type;
	void (*add_quickly)(void *context, struct buffer *out);
	/* Runs in a forked process, which holds up nothing and takes its memory with it; so the program
	 * must have only one thread. False if there is nothing to show yet, which it then says in plain
	 * text. */
	bool (*write_slowly)(void *context, FILE *out);
};

struct http_server;

/* `address` is HOST:PORT. NULL after a failure. */
struct http_server *http_server_open(const char *address, const struct page *pages, size_t count,
                                     void *context, struct failure *failure);
/* Answers requests for this long, during which the pages are taken not to change. */
void http_server_run(struct http_server *server, int milliseconds);
void http_server_close(struct http_server *server);
#endif
