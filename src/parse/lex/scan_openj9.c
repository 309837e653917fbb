/* OpenJ9's XML is read a tag at a time: a live or killed log is never a whole document. */
#include "parse/lex/scan.h"

bool scan_openj9(struct scan *scan)
{
	const char *at = skip_spaces(scan->line, scan->end);
	if (at == scan->end || *at != '<') {
		return false;
	}
	scan_begin(scan, DIALECT_OPENJ9);
	for (; at && scan_has_room(scan, at); at = memchr(at + 1, '<', (size_t)(scan->end - at - 1))) {
		scan_rules(scan, at, false);
	}
	return scan->lexed.has_rule;
}
