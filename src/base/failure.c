#include "base/failure.h"

#include <stdarg.h>
#include <stdio.h>

bool fail(struct failure *failure, const char *format, ...)
{
	if (!failure->failed) {
		va_list arguments;
		va_start(arguments, format);
		vsnprintf(failure->message, sizeof failure->message, format, arguments);
		va_end(arguments);
		failure->failed = true;
	}
	return false;
}

bool failure_locate(struct failure *failure, const char *format, ...)
{
	char place[512];
	va_list arguments;
	va_start(arguments, format);
	vsnprintf(place, sizeof place, format, arguments);
	va_end(arguments);
	struct failure cause = *failure;
	failure->failed = false;
	return fail(failure, "%s: %s", place, cause.message);
}
