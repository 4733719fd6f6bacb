/* SPDX-License-Identifier: GPL-2.0 */
/* Text for a terminal. Whatever goes through here has its control characters defused. */
#ifndef KALIPER_SCREEN_H
#define KALIPER_SCREEN_H

#include <libsmartcols.h>
#include <stdbool.h>
#include <stdio.h>

#include "message.h"

#define STYLE_PLAIN ""
#define STYLE_BOLD "\033[1m"
#define STYLE_DIM "\033[2m"
#define STYLE_RED "\033[31m"
#define STYLE_GREEN "\033[32m"
#define STYLE_YELLOW "\033[33m"
#define STYLE_CYAN "\033[36m"

struct screen {
	FILE *out;
	int width;
	bool colour;
};

/* For text written to @out that will end up in the file @fd, or in none if that is -1. */
struct screen screen_for(FILE *out, int fd);

/* Cuts the blanks off the end of @line. */
char *blanks_trim(char *line);

/* Writes @text and no newline. */
void screen_put(const struct screen *screen, const char *style, const char *text);

/* Ends a line whose first @indent columns are taken, and goes on below at that indent. */
__printf(4, 5) void screen_wrap(const struct screen *screen, const char *style, int indent,
				const char *format, ...);
#define screen_line(screen, style, ...) screen_wrap(screen, style, 0, __VA_ARGS__)

struct libscols_table *sheet_new(const struct screen *screen);
void sheet_column(struct libscols_table *sheet, const char *heading, int flags);
void sheet_cell(struct libscols_line *line, size_t column, const char *style, const char *text);

/*
 * Prints and frees @sheet. If it is too wide it comes in several parts, which
 * each repeat its first @keys columns; SHEET_WHOLE keeps it in one.
 */
#define SHEET_WHOLE ((size_t)-1)
void sheet_print(const struct screen *screen, struct libscols_table *sheet, size_t keys);

#endif
