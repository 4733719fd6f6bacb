// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <stdlib.h>

#include "heap.h"
#include "message.h"

void *must(void *memory)
{
	if (memory)
		return memory;
	fputs("kaliper: out of memory\n", stderr);
	exit(STATUS_FAILED);
}

/* The room doubles whenever @count is a power of two. */
void *array_grow(void *array, size_t count, size_t size)
{
	return count & (count - 1) ? array : must(reallocarray(array, count ? 2 * count : 1, size));
}

char *text_vformat(const char *format, va_list args)
{
	char *text;

	return must(vasprintf(&text, format, args) < 0 ? NULL : text);
}

char *text_format(const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	text = text_vformat(format, args);
	va_end(args);
	return text;
}
