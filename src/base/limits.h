/* The stated limits. Input past one of them is refused. */
#ifndef GCSIFT_LIMITS_H
#define GCSIFT_LIMITS_H

enum {
	LIMIT_LINE_BYTES = 65000, /* offsets into a line are 16 bits wide */
	LIMIT_BRACKET_DEPTH = 32,
	LIMIT_OPEN_IDS = 64,
	LIMIT_NAMES = 4096,
	LIMIT_NAME_BYTES = 400,
	LIMIT_RUNS = 20000, /* with collections in the window */
	LIMIT_JVMS = 100000,
	LIMIT_FILES = 100000,
	LIMIT_ARCHIVE_DEPTH = 4,
	LIMIT_FOLDER_DEPTH = 32,
	LIMIT_REPORT_BYTES = 1 << 30,
	LIMIT_DOCUMENT_BYTES = 1 << 27, /* its tree takes several times as much */
	LIMIT_ROW_BYTES = 1 << 24,
	LIMIT_QUIET_STEPS = 10000000,
	LIMIT_MATCH_STEPS = 1000000,
};
#endif
