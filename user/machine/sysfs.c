// SPDX-License-Identifier: GPL-2.0
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "machine/sysfs.h"

#define FORMAT_PATH(path, format)                            \
	do {                                                 \
		va_list args;                                \
		va_start(args, format);                      \
		vsnprintf(path, sizeof(path), format, args); \
		va_end(args);                                \
	} while (0)

static char *line_starting(const char *path, const char *key)
{
	FILE *file = fopen(path, "re");
	char *line = NULL, *found = NULL;
	size_t size = 0;

	if (!file)
		return NULL;
	while (!found && getline(&line, &size, file) > 0) {
		if (!strncmp(line, key, strlen(key)))
			found = must(
				strndup(line + strlen(key), strcspn(line + strlen(key), "\n")));
	}
	free(line);
	fclose(file);
	return found;
}

static unsigned long long take_number(char *text, unsigned long long otherwise)
{
	char *end = NULL;
	unsigned long long number = text ? strtoull(text, &end, 0) : 0;

	number = end == text ? otherwise : number;
	free(text);
	return number;
}

char *sysfs_line(const char *format, ...)
{
	char path[PATH_MAX];

	FORMAT_PATH(path, format);
	return line_starting(path, "");
}

unsigned long long sysfs_number(unsigned long long otherwise, const char *format, ...)
{
	char path[PATH_MAX];

	FORMAT_PATH(path, format);
	return take_number(line_starting(path, ""), otherwise);
}

unsigned long long sysfs_field(unsigned long long otherwise, const char *key, const char *format,
			       ...)
{
	char path[PATH_MAX];

	FORMAT_PATH(path, format);
	return take_number(line_starting(path, key), otherwise);
}

char *sysfs_link(const char *format, ...)
{
	char path[PATH_MAX], target[PATH_MAX];

	FORMAT_PATH(path, format);
	return realpath(path, target) ? must(strdup(basename(target))) : NULL;
}
