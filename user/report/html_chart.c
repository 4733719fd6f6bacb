// SPDX-License-Identifier: GPL-2.0
/*
 * Curves and bars. Text and points are placed in percent and only the paths are
 * stretched, so that a chart fits any width while its labels keep their size.
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "measure/stats.h"
#include "report/html.h"
#include "report/scale.h"

#define X_TICKS 10
#define Y_TICKS 8
#define MARK_LEVELS 6
#define MARK_ROOM 0.2

struct chart {
	FILE *out;
	const struct table *table;
	const struct column *sweep;
	const struct column *across; /* the sweep, unless the result names a measurement */
	struct column_list series; /* the axes that tell curves apart */
	struct scale x, y;
	double mark_places[MARK_LEVELS]; /* of the last label at each height */
};

struct point {
	double order;
	double x, y, low, high; /* in percent, from the top left */
	const json_t *row;
};

static double chart_height(const struct chart *chart, double value)
{
	return 100 - 100 * scale_place(&chart->y, value);
}

static int point_order(const void *a, const void *b)
{
	return number_order(((const struct point *)a)->order, ((const struct point *)b)->order);
}

static size_t points_make(const struct chart *chart, const json_t *rows,
			  const struct column *figure, struct point *points)
{
	const json_t *row;
	size_t count = 0, i;

	json_array_foreach(rows, i, row) {
		struct estimate e = row_estimate(row, figure);
		double x = member_number(row, chart->across->name);

		if (!isnan(x) && !isnan(e.value))
			points[count++] = (struct point){
				.order = chart->across == chart->sweep ? x : (double)i,
				.x = 100 * scale_place(&chart->x, x),
				.y = chart_height(chart, e.value),
				.low = chart_height(chart, e.low),
				.high = chart_height(chart, e.high),
				.row = row,
			};
	}
	qsort(points, count, sizeof(*points), point_order);
	return count;
}

static void paths_write(FILE *out, const struct point *points, size_t count)
{
	html_printf(out, "<svg viewBox=\"0 0 100 100\" preserveAspectRatio=\"none\">"
			 "<polygon class=\"band\" points=\"");
	for (size_t i = 0; i < count; i++)
		html_printf(out, "%.2f,%.2f ", points[i].x, points[i].high);
	for (size_t i = count; i--;)
		html_printf(out, "%.2f,%.2f ", points[i].x, points[i].low);
	html_printf(out, "\"/>\n<polyline class=\"curve\" points=\"");
	for (size_t i = 0; i < count; i++)
		html_printf(out, "%.2f,%.2f ", points[i].x, points[i].y);
	html_printf(out, "\"/></svg>\n");
}

static void curve_write(const struct chart *chart, const json_t *rows, size_t series, size_t f)
{
	struct point *points = must(calloc(json_array_size(rows), sizeof(*points)));
	const struct column *figure = chart->table->figures.at[f];
	size_t count = points_make(chart, rows, figure, points);

	/* In a comparison the earlier run is dashed; a lone pair differs in colour too. */
	html_printf(chart->out, "<g class=\"s%d%s\">", (int)(chart->series.count ? series : f),
		    chart->table->leads > 1 && !f ? " earlier" : "");
	paths_write(chart->out, points, count);
	for (size_t i = 0; i < count; i++) {
		char *tip = html_tip(chart->table, points[i].row, figure);

		html_printf(chart->out,
			    "<circle class=\"%s\" cx=\"%.2f%%\" cy=\"%.2f%%\" r=\"3\">"
			    "<title>%s</title></circle>\n",
			    figure_unstable(points[i].row, figure) ? "unstable" : "stable",
			    points[i].x, points[i].y, tip);
		free(tip);
	}
	html_printf(chart->out, "</g>\n");
	free(points);
}

static void upright_write(FILE *out, double place)
{
	html_printf(out, "<line x1=\"%.2f%%\" x2=\"%.2f%%\" y2=\"100%%\"/>", 100 * place,
		    100 * place);
}

static void mark_write(void *context, double place, const char *label)
{
	struct chart *chart = context;
	bool right = place > 0.85;
	int level = 0;

	while (level < MARK_LEVELS - 1 && fabs(chart->mark_places[level] - place) < MARK_ROOM)
		level++;
	chart->mark_places[level] = place;
	html_printf(chart->out, "<g class=\"mark%s\">", right ? " right" : "");
	upright_write(chart->out, place);
	html_printf(chart->out, "<text x=\"%.2f%%\" dx=\"%d\" y=\"%d\">%s</text></g>\n",
		    100 * place, right ? -5 : 5, 14 + 15 * level, label);
}

static void axes_write(const struct chart *chart)
{
	double ticks[TICKS_MAX];
	size_t count = scale_ticks(&chart->x, ticks, X_TICKS);
	FILE *out = chart->out;

	html_printf(out, "<g class=\"axes\">");
	for (size_t i = 0; i < count; i++) {
		double place = scale_place(&chart->x, ticks[i]);

		upright_write(out, place);
		/* A narrow screen drops the minor labels. */
		html_printf(out,
			    "<text class=\"%s\" x=\"%.2f%%\" y=\"100%%\" dy=\"18\">%s</text>\n",
			    count > 6 && i % 2 ? "minor" : "major", 100 * place,
			    tick_text(&chart->x, ticks[i]));
	}
	count = scale_ticks(&chart->y, ticks, Y_TICKS);
	for (size_t i = 0; i < count; i++) {
		double y = chart_height(chart, ticks[i]);

		html_printf(out,
			    "<line x2=\"100%%\" y1=\"%.2f%%\" y2=\"%.2f%%\"/>"
			    "<text class=\"y\" dx=\"-8\" y=\"%.2f%%\">%s</text>\n",
			    y, y, y, tick_text(&chart->y, ticks[i]));
	}
	html_printf(out, "<text x=\"50%%\" y=\"100%%\" dy=\"36\">%s</text></g>\n",
		    chart->across->heading);
}

/* Opens the caption with what is drawn, and which way is better. */
static void caption_open(FILE *out, const struct table *table)
{
	const struct column *figure = table->figures.at[0];

	html_printf(out, "<figure><figcaption><b>%s</b> <small>%s is better</small>",
		    table->leads > 1 ? figure->unit : figure->heading,
		    figure->higher_is_better ? "higher" : "lower");
}

static void legend_write(const struct chart *chart, const struct group *curves, size_t count)
{
	for (size_t i = 0; chart->series.count && i < count; i++) {
		char *label = row_label(curves[i].first, &chart->series);

		html_printf(chart->out, " <span class=\"s%d\"><i></i>%s</span>", (int)i, label);
		free(label);
	}
	for (size_t f = 0; chart->table->leads > 1 && f < chart->table->leads; f++)
		html_printf(chart->out, " <span class=\"s%d%s%s\"><i></i>%s</span>", (int)f,
			    chart->series.count ? " other" : "", f ? "" : " earlier",
			    chart->table->figures.at[f]->name);
}

static void panel_write(struct chart *chart, const char *label, const struct group *curves,
			size_t count)
{
	const json_t *row;
	size_t r;

	chart->y = scale_new(chart->table->figures.at[0]->unit);
	for (size_t i = 0; i < count; i++)
		for (size_t f = 0; f < chart->table->leads; f++)
			json_array_foreach(curves[i].rows, r, row)
				scale_include(&chart->y,
					      row_estimate(row, chart->table->figures.at[f]).value);
	if (chart->y.min > chart->y.max)
		return;
	scale_pad(&chart->y);

	caption_open(chart->out, chart->table);
	html_printf(chart->out, " <b>%s</b>", label);
	legend_write(chart, curves, count);
	html_printf(
		chart->out,
		"</figcaption>\n<div class=\"plot\"><svg role=\"img\" aria-label=\"%s by %s\">\n",
		chart->table->figures.at[0]->heading, chart->across->heading);
	axes_write(chart);
	for (size_t i = 0; i < count; i++)
		for (size_t f = 0; f < chart->table->leads; f++)
			curve_write(chart, curves[i].rows, i, f);
	for (int level = 0; level < MARK_LEVELS; level++)
		chart->mark_places[level] = INFINITY;
	scale_marks(&chart->x, chart->table, chart->across, mark_write, chart);
	html_printf(chart->out, "</svg></div></figure>\n");
}

static void panels_write(struct chart *chart, const json_t *rows)
{
	struct group_list curves = rows_group(rows, &chart->series), panels;
	struct column_list outer = {};

	/* With more curves than colours, only the last axis varies within a panel. */
	if (curves.count > SERIES_COLOURS) {
		outer = chart->series;
		chart->series = (struct column_list){ { outer.at[--outer.count] }, 1 };
	}
	groups_free(&curves);
	panels = rows_group(rows, &outer);
	for (size_t p = 0; p < panels.count; p++) {
		char *label = row_label(panels.at[p].first, &outer);

		curves = rows_group(panels.at[p].rows, &chart->series);
		for (size_t i = 0; i < curves.count; i += SERIES_COLOURS)
			panel_write(chart, label, curves.at + i,
				    curves.count - i < SERIES_COLOURS ? curves.count - i :
									SERIES_COLOURS);
		groups_free(&curves);
		free(label);
	}
	groups_free(&panels);
}

bool html_curves(FILE *out, const struct table *table, const struct column *sweep)
{
	const struct column *measured = table_column(table, member_text(table->json, "x"));
	struct chart chart = {
		.out = out,
		.table = table,
		.sweep = sweep,
		.across = measured && measured->numeric ? measured : sweep,
		.series = table->axes,
	};
	json_t *rows = rows_select(table, chart.across, true);
	bool complete = chart.across != sweep ||
			json_array_size(rows) == json_array_size(table->rows);

	columns_remove(&chart.series, sweep);
	chart.x = scale_new(chart.across->unit);
	scale_include_rows(&chart.x, rows, chart.across);
	if (chart.across != sweep) {
		chart.x.logarithmic = false;
		scale_pad(&chart.x);
	}
	panels_write(&chart, rows);
	json_decref(rows);
	return complete;
}

static void bar_write(FILE *out, const struct table *table, const json_t *row, size_t f,
		      const struct scale *length)
{
	const struct column *figure = table->figures.at[f];
	struct estimate e = row_estimate(row, figure);
	char *label = row_label(row, &table->axes), *tip = html_tip(table, row, figure);
	double low = 100 * scale_place(length, e.low);

	html_printf(out, "<span>%s <small>%s</small></span><div class=\"s%d\" title=\"%s\">",
		    f ? "" : label, table->leads > 1 ? figure->name : "", (int)f, tip);
	if (!isnan(e.value))
		html_printf(out,
			    "<div class=\"bar %s\" style=\"width:%.2f%%\"></div>"
			    "<i style=\"left:%.2f%%;width:%.2f%%\"></i>",
			    figure_unstable(row, figure) ? "unstable" : "",
			    100 * scale_place(length, e.value), low,
			    100 * scale_place(length, e.high) - low);
	html_printf(out, "</div><b>%s%s</b>\n", figure_unstable(row, figure) ? "~" : "",
		    row_failed(row) ? "failed" : cell_text(row, figure));
	free(label);
	free(tip);
}

bool html_bars(FILE *out, const struct table *table)
{
	struct scale length = scale_new(table->figures.at[0]->unit);
	const json_t *row;
	size_t i;

	if (json_array_size(table->rows) * table->leads < 2)
		return false;
	for (size_t f = 0; f < table->leads; f++)
		scale_include_rows(&length, table->rows, table->figures.at[f]);
	length.logarithmic = false;
	scale_pad(&length);

	caption_open(out, table);
	html_printf(out, "</figcaption>\n<div class=\"bars\">\n");
	json_array_foreach(table->rows, i, row)
		for (size_t f = 0; f < table->leads; f++)
			bar_write(out, table, row, f, &length);
	html_printf(out, "</div></figure>\n");
	return true;
}
