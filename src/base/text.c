#include "base/text.h"

#include <jansson.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/memory.h"

const char *text_find(const char *at, const char *end, const char *word)
{
	for (; at < end && (at = memchr(at, word[0], (size_t)(end - at))); at++) {
		if (skip_word(at, end, word)) {
			return at;
		}
	}
	return NULL;
}

bool text_ends_with(const char *text, const char *ending)
{
	size_t length = strlen(text);
	size_t ending_length = strlen(ending);
	return length >= ending_length && strcmp(text + length - ending_length, ending) == 0;
}

bool text_same(const char *a, const char *b)
{
	return a == b || (a && b && strcmp(a, b) == 0);
}

size_t text_index(const char *const *choices, size_t count, const char *text)
{
	size_t index = 0;
	while (index < count && !(text && text_same(choices[index], text))) {
		index++;
	}
	return index;
}

uint64_t text_hash(struct span span)
{
	uint64_t hash = UINT64_C(0xcbf29ce484222325); /* FNV-1a */
	for (size_t i = 0; i < span.length; i++) {
		hash = (hash ^ (unsigned char)span.text[i]) * UINT64_C(0x100000001b3);
	}
	return hash ^ hash >> 32;
}

size_t text_width(const char *text)
{
	size_t width = 0;
	for (; *text; text++) {
		width += ((unsigned char)*text & 0xc0) != 0x80;
	}
	return width;
}

char *text_copy(struct span span)
{
	char *copy = memory_zeroed(span.length + 1, 1);
	if (span.length) {
		memcpy(copy, span.text, span.length);
	}
	return copy;
}

char *text_of_file(const char *path, size_t most)
{
	char *text = memory_zeroed(most + 1, 1);
	FILE *file = fopen(path, "re");
	if (file) {
		for (size_t left = fread(text, 1, most, file); left--;) {
			text[left] = (char)(text[left] ? text[left] : ' ');
		}
		fclose(file);
	}
	return text;
}

char *text_printable(struct span span)
{
	char *copy = text_copy(span);
	json_t *decoded = json_stringn(copy, span.length);
	unsigned char *bytes = (unsigned char *)copy;
	for (size_t i = 0; i < span.length; i++) {
		bool c1_control = bytes[i] == 0xc2 && bytes[i + 1] < 0xa0;
		bool not_a_character = bytes[i] == 0xef && bytes[i + 1] == 0xbf && bytes[i + 2] >= 0xbe;
		if (bytes[i] < ' ' || bytes[i] == 0x7f || (!decoded && bytes[i] > 0x7f)) {
			bytes[i] = '?';
		} else if (c1_control || not_a_character) {
			memset(bytes + i, '?', c1_control ? 2 : 3);
		}
	}
	json_decref(decoded);
	return copy;
}

void buffer_grow(struct buffer *buffer, size_t needed)
{
	buffer->capacity = needed > 2 * buffer->capacity ? needed : 2 * buffer->capacity;
	buffer->text = memory_resize(buffer->text, buffer->capacity, 1);
	memset(buffer->text + buffer->length, 0, buffer->capacity - buffer->length);
}

void buffer_add(struct buffer *buffer, struct span span)
{
	char *end = buffer_reserve(buffer, span.length);
	if (span.length) {
		memcpy(end, span.text, span.length);
	}
	end[span.length] = '\0';
	buffer->length += span.length;
}

__attribute__((format(printf, 2, 0))) static void add_formatted(struct buffer *buffer,
                                                                const char *format, va_list values)
{
	va_list again;
	va_copy(again, values);
	size_t length = (size_t)vsnprintf(NULL, 0, format, values);
	vsnprintf(buffer_reserve(buffer, length), length + 1, format, again);
	va_end(again);
	buffer->length += length;
}

void buffer_format(struct buffer *buffer, const char *format, ...)
{
	va_list values;
	va_start(values, format);
	add_formatted(buffer, format, values);
	va_end(values);
}

char *text_format(const char *format, ...)
{
	struct buffer buffer = { 0 };
	va_list values;
	va_start(values, format);
	add_formatted(&buffer, format, values);
	va_end(values);
	return buffer.text;
}
