#include "base/zone.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <time.h>

/* The C library takes any name that it does not know for UTC. */
static bool is_installed(const char *name)
{
	const char *folder = getenv("TZDIR");
	char *path = text_format("%s/%s", folder && *folder ? folder : "/usr/share/zoneinfo", name);
	FILE *file = is_letter(*name) && !strchr(name, '.') ? fopen(path, "rb") : NULL;
	char magic[4];
	bool is_zone = file && fread(magic, 1, sizeof magic, file) == sizeof magic &&
	               memcmp(magic, "TZif", sizeof magic) == 0;
	if (file) {
		fclose(file);
	}
	free(path);
	return is_zone;
}

bool zone_parse(const char *text, struct zone *zone)
{
	bool is_utc = !strcasecmp(text, "UTC") || !strcasecmp(text, "Z");
	if (is_utc || *text == '+' || *text == '-') {
		char *sample = text_format("2000-01-01T00:00%s%s", is_utc ? "Z" : text,
		                           !is_utc && strlen(text) == strlen("+02") ? "00" : "");
		struct date date = { UNKNOWN, UNKNOWN };
		bool parsed = date_parse(sample, &date);
		free(sample);
		*zone = (struct zone){ ZONE_FIXED, date.zone_ns };
		return parsed;
	}
	if (strcasecmp(text, "local") != 0 && (!is_installed(text) || setenv("TZ", text, 1) != 0)) {
		return false;
	}
	tzset();
	*zone = (struct zone){ ZONE_OF_PROCESS };
	return true;
}

static int64_t offset_at(int64_t utc_ns)
{
	time_t seconds = (time_t)(utc_ns / SECOND);
	struct tm parts;
	return localtime_r(&seconds, &parts) ? parts.tm_gmtoff * SECOND : 0;
}

struct date zone_place(const struct zone *zone, int64_t local_ns, int64_t reached)
{
	int64_t offset = zone->offset_ns;
	if (zone->kind == ZONE_OF_PROCESS) {
		int64_t before = offset_at(local_ns - DAY);
		int64_t after = offset_at(local_ns + DAY);
		bool has_passed = offset_at(local_ns - before) != before ||
		                  value_minus(reached, local_ns - before) > MINUTE;
		offset = has_passed && offset_at(local_ns - after) == after ? after : before;
	}
	return (struct date){ local_ns - offset, offset };
}
