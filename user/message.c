// SPDX-License-Identifier: GPL-2.0
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include "message.h"
#include "report/value.h"

void progress_show(const char *line)
{
	static bool showing;

	if (showing || line)
		fprintf(stderr, "\r\033[K%s", line ?: "");
	showing = line;
}

void notice(const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	text = text_vformat(format, args);
	va_end(args);

	progress_show(NULL);
	fprintf(stderr, "kaliper: %s\n", controls_remove(text));
	free(text);
}
