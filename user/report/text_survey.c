// SPDX-License-Identifier: GPL-2.0
/* A survey on one screen: a plot of its first result, the overview and the doubts. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "report/render.h"
#include "report/scale.h"

#define SCREEN_LINES 30
/* The machine, a gap, the plot's caption, axis and ticks, and the shell's prompt. */
#define FRAME_LINES 7
#define PLOT_LINES_MIN 5
#define PLOT_LINES_MAX 10
#define PLOT_WIDTH_MAX 73
#define MARGIN 7
#define LABEL_WIDTH_MAX 24

struct plot {
	char cells[PLOT_LINES_MAX][PLOT_WIDTH_MAX + 1];
	char axis[PLOT_WIDTH_MAX + 1], ticks[PLOT_WIDTH_MAX + 1];
	int width, height;
	bool unstable;
};

/* Centres @label on @place, if that stretch of @line and its neighbours are still @blank. */
static void label_place(char *line, char blank, double place, const char *label)
{
	long width = (long)strlen(line), length = (long)strlen(label);
	long start = lround(place * (double)(width - 1)) - length / 2;

	if (length > width)
		return;
	start = start < 0 ? 0 : start;
	start = start > width - length ? width - length : start;
	for (long i = start ? start - 1 : 0; i <= start + length && i < width; i++)
		if (line[i] != blank)
			return;
	for (long i = 0; i < length; i++)
		line[start + i] = label[i];
}

static void level_mark(void *context, double place, const char *label)
{
	label_place(((struct plot *)context)->axis, '-', place, label);
}

static void points_place(struct plot *plot, const struct table *table, const struct column *sweep,
			 const struct scale *x, const struct scale *y)
{
	const json_t *row;
	size_t i;

	for (int line = 0; line < plot->height; line++)
		memset(plot->cells[line], ' ', plot->width);
	json_array_foreach(table->rows, i, row) {
		double across = member_number(row, sweep->name);
		double up = member_number(row, table->figures.at[0]->name);

		if (isnan(across) || isnan(up))
			continue;
		plot->unstable |= row_unstable(row);
		plot->cells[lround(scale_place(y, up) * (plot->height - 1))]
			   [lround(scale_place(x, across) * (plot->width - 1))] =
			row_unstable(row) ? '~' : '*';
	}
}

static void plot_print(const struct screen *screen, const struct table *table,
		       const struct column *sweep, int height)
{
	const struct column *figure = table->figures.at[0];
	struct scale x = scale_new(sweep->unit), y = scale_new(figure->unit);
	struct plot plot = { .height = height };
	double ticks[TICKS_MAX];

	plot.width = (int)fmin(screen->width - MARGIN, PLOT_WIDTH_MAX);
	scale_include_rows(&x, table->rows, sweep);
	scale_include_rows(&y, table->rows, figure);
	if (!y.logarithmic)
		scale_pad(&y);
	points_place(&plot, table, sweep, &x, &y);
	memset(plot.axis, '-', plot.width);
	scale_marks(&x, table, sweep, level_mark, &plot);
	memset(plot.ticks, ' ', plot.width);
	for (size_t i = 0, count = scale_ticks(&x, ticks, 10); i < count; i++)
		label_place(plot.ticks, ' ', scale_place(&x, ticks[i]), tick_text(&x, ticks[i]));

	fputc('\n', screen->out);
	screen_line(screen, STYLE_BOLD, "%s in %s by %s (%s mode%s)",
		    member_text(table->json, "probe"), figure->heading, sweep->name,
		    member_text(table->json, "mode"), plot.unstable ? "; ~ is unstable" : "");
	for (int line = height - 1; line >= 0; line--) {
		double value = scale_value(&y, (double)line / (height - 1));

		if (!line || line == height - 1 || line == height / 2)
			fprintf(screen->out, "%*s |", MARGIN - 2, number_text(value, y.unit));
		else
			fprintf(screen->out, "%*s", MARGIN, "|");
		screen_put(screen, STYLE_CYAN, blanks_trim(plot.cells[line]));
		fputc('\n', screen->out);
	}
	fprintf(screen->out, "%*s", MARGIN, "+");
	screen_put(screen, STYLE_PLAIN, plot.axis);
	fprintf(screen->out, "\n%*s%s\n", MARGIN, "", blanks_trim(plot.ticks));
}

static void overview_print(const struct screen *screen, const json_t *overview)
{
	const json_t *entry;
	size_t width = 0, i;

	json_array_foreach(overview, i, entry) {
		size_t length = strnlen(member_text(entry, "label"), LABEL_WIDTH_MAX);

		width = length > width ? length : width;
	}
	json_array_foreach(overview, i, entry) {
		char *label = text_format("%-*s  ", (int)width, member_text(entry, "label"));

		fputs(i ? "" : "\n", screen->out);
		screen_put(screen, STYLE_BOLD, label);
		screen_wrap(screen, STYLE_PLAIN, (int)width + 2, "%s", member_text(entry, "text"));
		free(label);
	}
}

static void doubts_print(const struct screen *screen, const json_t *doubts)
{
	const json_t *doubt;
	size_t i;

	json_array_foreach(doubts, i, doubt) {
		const char *cause = member_text(doubt, "cause");
		bool sentence = *cause && cause[strlen(cause) - 1] == '.';

		fputs(i ? "" : "\n", screen->out);
		screen_put(screen, STYLE_YELLOW, "! ");
		screen_wrap(screen, STYLE_PLAIN, 2, "%s%s %s", cause, sentence ? "" : ":",
			    member_text(doubt, "remedy"));
	}
}

void survey_render(const struct screen *screen, const json_t *document)
{
	struct table *table = table_open(json_array_get(member(document, "results"), 0));
	const struct column *sweep = table_sweep(table);
	int height = SCREEN_LINES - FRAME_LINES;
	struct screen below = *screen;
	size_t size;
	char *words;

	/* The plot gets the lines that the words leave. */
	below.out = must(open_memstream(&words, &size));
	overview_print(&below, member(document, "overview"));
	doubts_print(&below, member(document, "doubts"));
	fclose(below.out);
	for (size_t i = 0; i < size && height > PLOT_LINES_MIN; i++)
		height -= words[i] == '\n';

	if (sweep && table->figures.count)
		plot_print(screen, table, sweep, height < PLOT_LINES_MAX ? height : PLOT_LINES_MAX);
	fputs(must(words), screen->out);
	free(words);
	table_close(table);
}
