// SPDX-License-Identifier: GPL-2.0
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "report/screen.h"
#include "report/value.h"

#define WIDTH_DEFAULT 100
#define WIDTH_MIN 40
#define COLUMN_GAP "  "

struct screen screen_for(FILE *out, int fd)
{
	const char *no_colour = getenv("NO_COLOR") ?: "", *terminal = getenv("TERM") ?: "";
	struct screen screen = { .out = out, .width = WIDTH_DEFAULT };
	struct winsize size;

	if (!ioctl(fd, TIOCGWINSZ, &size) && size.ws_col)
		screen.width = size.ws_col > WIDTH_MIN ? size.ws_col : WIDTH_MIN;
	screen.colour = isatty(fd) && !*no_colour && strcmp(terminal, "dumb") != 0;
	return screen;
}

char *blanks_trim(char *line)
{
	for (size_t length = strlen(line); length && line[length - 1] == ' '; length--)
		line[length - 1] = '\0';
	return line;
}

static void span_put(const struct screen *screen, const char *style, const char *text, size_t size)
{
	char *safe = controls_remove(must(strndup(text, size)));

	if (screen->colour && *style)
		fprintf(screen->out, "%s%s\033[0m", style, safe);
	else
		fputs(safe, screen->out);
	free(safe);
}

void screen_put(const struct screen *screen, const char *style, const char *text)
{
	span_put(screen, style, text, strlen(text));
}

/* How much of @text fits in @room, in whole words; at least one. */
static size_t line_length(const char *text, size_t room)
{
	const char *space;

	if (strnlen(text, room + 1) <= room)
		return strlen(text);
	space = memrchr(text, ' ', room + 1);
	return space ? (size_t)(space - text) : strcspn(text, " ");
}

void screen_wrap(const struct screen *screen, const char *style, int indent, const char *format,
		 ...)
{
	size_t room = screen->width - indent > WIDTH_MIN / 2 ? screen->width - indent : WIDTH_MIN;
	va_list args;
	char *text;

	va_start(args, format);
	text = text_vformat(format, args);
	va_end(args);

	for (const char *rest = text; *rest;) {
		size_t length = line_length(rest, room);

		span_put(screen, style, rest, length);
		rest += length + strspn(rest + length, " ");
		if (*rest)
			fprintf(screen->out, "\n%*s", indent, "");
	}
	fputc('\n', screen->out);
	free(text);
}

struct libscols_table *sheet_new(const struct screen *screen)
{
	struct libscols_table *sheet = must(scols_new_table());

	scols_table_set_termforce(sheet, SCOLS_TERMFORCE_NEVER);
	scols_table_set_column_separator(sheet, COLUMN_GAP);
	scols_table_enable_colors(sheet, screen->colour);
	return sheet;
}

void sheet_column(struct libscols_table *sheet, const char *heading, int flags)
{
	struct libscols_column *column = must(scols_table_new_column(sheet, heading, 0, flags));

	scols_cell_set_color(scols_column_get_header(column), STYLE_BOLD);
}

void sheet_cell(struct libscols_line *line, size_t column, const char *style, const char *text)
{
	scols_line_refer_data(line, column, controls_remove(must(strdup(text))));
	if (*style)
		scols_cell_set_color(scols_line_get_cell(line, column), style);
}

/* With the gap that follows it. */
static size_t column_width(struct libscols_table *sheet, size_t index)
{
	struct libscols_iter *lines = must(scols_new_iter(SCOLS_ITER_FORWARD));
	struct libscols_cell *cell = scols_column_get_header(scols_table_get_column(sheet, index));
	size_t width = strlen(scols_cell_get_data(cell) ?: "");
	struct libscols_line *line;

	while (!scols_table_next_line(sheet, lines, &line)) {
		size_t length = strlen(scols_cell_get_data(scols_line_get_cell(line, index)) ?: "");

		width = length > width ? length : width;
	}
	scols_free_iter(lines);
	return width + strlen(COLUMN_GAP);
}

static bool cells_blank(struct libscols_line *line, size_t first, size_t end)
{
	for (size_t i = first; i < end; i++)
		if (strcmp(scols_cell_get_data(scols_line_get_cell(line, i)) ?: "-", "-"))
			return false;
	return true;
}

/* Parts after the first leave out the lines that they add nothing to. */
static void part_print(const struct screen *screen, struct libscols_table *sheet, size_t keys,
		       size_t first, size_t end)
{
	struct libscols_iter *cursor = must(scols_new_iter(SCOLS_ITER_FORWARD));
	struct libscols_line *line = NULL;
	struct libscols_column *column;
	char *text = NULL;

	for (size_t i = 0; !scols_table_next_column(sheet, cursor, &column); i++) {
		int flags = scols_column_get_flags(column) & ~SCOLS_FL_HIDDEN;

		if (i >= keys)
			scols_column_set_flags(column, i >= first && i < end ?
							       flags :
							       flags | SCOLS_FL_HIDDEN);
	}
	scols_reset_iter(cursor, SCOLS_ITER_FORWARD);

	scols_print_table_to_string(sheet, &text);
	for (char *rest = text; rest && *rest;) {
		/* The library pads empty cells at the end of a line. */
		const char *printed = blanks_trim(strsep(&rest, "\n"));

		if (!line || first == keys || !cells_blank(line, first, end))
			fprintf(screen->out, "%s\n", printed);
		scols_table_next_line(sheet, cursor, &line);
	}
	scols_free_iter(cursor);
	free(text);
}

void sheet_print(const struct screen *screen, struct libscols_table *sheet, size_t keys)
{
	size_t count = scols_table_get_ncols(sheet), first = keys, key_width = 0, used = 0;
	size_t room = screen->width + strlen(COLUMN_GAP);

	for (size_t i = 0; keys < count && i < count; i++) {
		size_t width = column_width(sheet, i);

		if (i < keys) {
			key_width += width;
			continue;
		}
		if (i > first && key_width + used + width > room) {
			part_print(screen, sheet, keys, first, i);
			fputc('\n', screen->out);
			first = i;
			used = 0;
		}
		used += width;
	}
	part_print(screen, sheet, keys, first, count);
	scols_unref_table(sheet);
}
