// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "report/grid.h"
#include "report/render.h"
#include "report/scale.h"

#define HEAT_CELL_WIDTH 6
#define HEAT_SHADES 7
#define HEAT(background) "\033[38;5;16;48;5;" #background "m"

/* What the last lines have to explain. */
struct footnotes {
	bool unstable;
	bool rate;
};

static const char *row_style(const json_t *row)
{
	const char *state = row_state(row);

	if (!strcmp(state, "better"))
		return STYLE_GREEN;
	if (!strcmp(state, "unstable"))
		return STYLE_YELLOW;
	return *state ? STYLE_RED : STYLE_PLAIN;
}

static bool is_lead(const struct table *table, const struct column *column)
{
	return table->leads &&
	       (column == table->figures.at[0] || column == table->figures.at[table->leads - 1]);
}

static bool has_margin(const struct table *table, const struct column *column)
{
	return is_lead(table, column) && table_column(table, column->low_name);
}

/* As a new string. */
static char *figure_mark(const json_t *row, const struct column *figure, const char *text)
{
	if (row_failed(row))
		return text_format("failed");
	return text_format("%s%s", figure_unstable(row, figure) ? "~" : "", text);
}

static void line_fill(struct libscols_line *line, const struct table *table,
		      const struct column_list *shown, const json_t *row)
{
	const char *style = row_style(row);
	size_t place = 0;

	for (size_t i = 0; i < shown->count; i++) {
		const struct column *column = shown->at[i];
		double margin;
		char *text;

		text = is_lead(table, column) ? figure_mark(row, column, cell_text(row, column)) :
						NULL;
		sheet_cell(line, place++, style, text ?: cell_text(row, column));
		free(text);
		if (!has_margin(table, column))
			continue;
		margin = row_margin(row, column);
		text = text_format("+-%s", number_text(margin, "%"));
		sheet_cell(line, place++, *style ? style : STYLE_DIM, isnan(margin) ? "" : text);
		free(text);
	}
}

static void rows_print(const struct screen *screen, const struct table *table)
{
	struct libscols_table *sheet = sheet_new(screen);
	struct column_list shown;
	const json_t *row;
	size_t i;

	table_shown_columns(table, &shown);
	for (i = 0; i < shown.count; i++) {
		sheet_column(sheet, shown.at[i]->heading,
			     shown.at[i]->numeric ? SCOLS_FL_RIGHT : 0);
		if (has_margin(table, shown.at[i]))
			sheet_column(sheet, "", SCOLS_FL_RIGHT);
	}
	json_array_foreach(table->rows, i, row)
		line_fill(must(scols_table_new_line(sheet, NULL)), table, &shown, row);
	sheet_print(screen, sheet, table->figures.count ? table->axes.count : SHEET_WHOLE);
}

void table_print(const json_t *json)
{
	struct screen screen = screen_for(stdout, STDOUT_FILENO);
	struct table *table = table_open(json);

	rows_print(&screen, table);
	table_close(table);
}

static void grid_cell(struct libscols_line *line, size_t place, const json_t *row,
		      const struct column *figure, const struct scale *heat)
{
	static const char *const shades[HEAT_SHADES] = {
		HEAT(230), HEAT(229), HEAT(222), HEAT(216), HEAT(209), HEAT(203), HEAT(167),
	};
	double value = member_number(row, figure->name);
	const char *style = row_style(row);
	char *text;

	if (heat && !isnan(value))
		style = shades[scale_shade(heat, value, HEAT_SHADES)];
	/* Whole numbers let more of a heatmap fit. */
	if (heat && heat->min >= 10 && !isnan(value))
		text = figure_mark(row, figure, setting_text(round(value), figure->unit));
	else
		text = figure_mark(row, figure, cell_text(row, figure));
	sheet_cell(line, place, style, text);
	free(text);
}

static void grid_print(const struct screen *screen, const struct grid *grid,
		       const struct column *figure, const struct scale *heat)
{
	struct libscols_table *sheet = sheet_new(screen);

	screen_line(screen, STYLE_PLAIN, "%s by %s (down) and %s (across)%s%s", figure->heading,
		    grid->down->name, grid->across->name, *grid->label ? ", " : "", grid->label);
	sheet_column(sheet, "", SCOLS_FL_RIGHT);
	for (size_t x = 0; x < grid->heads.count; x++)
		sheet_column(sheet, cell_text(grid->heads.at[x].first, grid->across),
			     SCOLS_FL_RIGHT);
	for (size_t y = 0; y < grid->lines.count; y++) {
		struct libscols_line *line = must(scols_table_new_line(sheet, NULL));
		const json_t **cells = grid_line(grid, y);

		sheet_cell(line, 0, STYLE_BOLD, cell_text(grid->lines.at[y].first, grid->down));
		for (size_t x = 0; x < grid->heads.count; x++)
			grid_cell(line, x + 1, cells[x], figure, heat);
		free(cells);
	}
	sheet_print(screen, sheet, 1);
}

static void body_print(const struct screen *screen, const struct table *table)
{
	bool heatmap = table_has_layout(table, "heatmap");
	size_t widest = heatmap ? screen->width / HEAT_CELL_WIDTH : COLUMNS_MAX;
	struct grid *grids = NULL;
	size_t count = member(table->json, "overlay") ? 0 : grids_make(table, &grids);
	struct scale heat = scale_new("");
	bool fits = count;

	for (size_t i = 0; i < count; i++)
		fits &= grids[i].heads.count <= widest;
	if (fits) {
		scale_include_rows(&heat, table->rows, table->figures.at[0]);
		for (size_t i = 0; i < count; i++) {
			fputs(i ? "\n" : "", screen->out);
			grid_print(screen, &grids[i], table->figures.at[0], heatmap ? &heat : NULL);
		}
	} else if (count && heatmap && json_array_size(member(table->json, "summaries"))) {
		screen_line(screen, STYLE_PLAIN,
			    "The %zu rows do not fit here; -o FILE.html draws them as a heatmap.",
			    json_array_size(table->rows));
	} else {
		rows_print(screen, table);
	}
	grids_free(grids, count);
}

static void phases_add(struct libscols_table *sheet, struct libscols_line *parent,
		       const json_t *phases, double whole)
{
	const json_t *phase;
	size_t i;

	json_array_foreach(phases, i, phase) {
		struct libscols_line *line = must(scols_table_new_line(sheet, parent));
		const char *style = parent ? STYLE_PLAIN : STYLE_BOLD;
		double ns = member_number(phase, "ns"), total = parent ? whole : ns;
		const json_t *bytes = member(phase, "bytes");

		sheet_cell(line, 0, style, member_text(phase, "name"));
		sheet_cell(line, 1, style, duration_text(ns));
		sheet_cell(line, 2, style, number_text(total > 0 ? 100 * ns / total : NAN, "%"));
		sheet_cell(line, 3, style, bytes ? value_text(bytes, "B") : "");
		if (bytes)
			scols_column_set_flags(scols_table_get_column(sheet, 3), SCOLS_FL_RIGHT);
		phases_add(sheet, line, member(phase, "children"), total);
	}
}

static void phases_print(const struct screen *screen, const char *label, const json_t *phases)
{
	struct libscols_table *sheet = sheet_new(screen);

	fputc('\n', screen->out);
	sheet_column(sheet, *label ? label : "phase", SCOLS_FL_TREE);
	sheet_column(sheet, "time", SCOLS_FL_RIGHT);
	sheet_column(sheet, "share", SCOLS_FL_RIGHT);
	sheet_column(sheet, "bytes", SCOLS_FL_HIDDEN);
	phases_add(sheet, NULL, phases, 0);
	sheet_print(screen, sheet, SHEET_WHOLE);
}

/* What rows have beyond their columns: an error, or phases. */
static void extras_print(const struct screen *screen, const struct table *table)
{
	const json_t *row;
	size_t i;

	json_array_foreach(table->rows, i, row) {
		const json_t *phases = member(row, "phases");
		char *label;

		if (!row_failed(row) && !json_array_size(phases))
			continue;
		label = row_label(row, &table->axes);
		if (row_failed(row))
			screen_line(screen, STYLE_RED, "failed%s%s: %s", *label ? " at " : "",
				    label, member_text(row, "error"));
		else
			phases_print(screen, label, phases);
		free(label);
	}
}

static void constants_print(const struct screen *screen, const struct table *table, enum role role)
{
	char *constants = table_constants(table, role);

	if (*constants)
		screen_line(screen, STYLE_DIM, "%s", constants);
	free(constants);
}

static void table_body_print(const struct screen *screen, const json_t *json,
			     struct footnotes *notes)
{
	struct table *table = table_open(json);
	const json_t *row;
	size_t i;

	constants_print(screen, table, ROLE_PARAMETER);
	if (json_array_size(table->rows))
		body_print(screen, table);
	constants_print(screen, table, ROLE_EVIDENCE);
	extras_print(screen, table);

	json_array_foreach(table->rows, i, row)
		notes->unstable |= row_unstable(row);
	for (i = 0; i < table->figures.count; i++)
		notes->rate |= !strcmp(table->figures.at[i]->unit, "GB/s");
	table_close(table);
}

static void result_print(const struct screen *screen, const json_t *result, struct footnotes *notes)
{
	const char *title = member_text(result, "title"), *mode = member_text(result, "mode");
	const json_t *summary;
	size_t i;

	screen_line(screen, STYLE_BOLD, "%s%s%s%s%s%s", member_text(result, "probe"),
		    *title ? ": " : "", title, *mode ? " (" : "", mode, *mode ? " mode)" : "");
	table_body_print(screen, result, notes);
	json_array_foreach(member(result, "summaries"), i, summary) {
		if (!json_array_size(member(summary, "rows")))
			continue;
		fputc('\n', screen->out);
		screen_line(screen, STYLE_BOLD, "%s",
			    member_text(summary, member(summary, "title") ? "title" : "name"));
		table_body_print(screen, summary, notes);
	}
}

static void results_print(const struct screen *screen, const json_t *document, bool gap)
{
	struct footnotes notes = {};
	const json_t *result;
	size_t i;

	json_array_foreach(member(document, "results"), i, result) {
		fputs(gap || i ? "\n" : "", screen->out);
		result_print(screen, result, &notes);
	}
	if (notes.unstable || notes.rate)
		fputc('\n', screen->out);
	if (notes.unstable)
		screen_line(screen, STYLE_DIM, "~ unstable: " NOTE_UNSTABLE ".");
	if (notes.rate)
		screen_line(screen, STYLE_DIM, NOTE_RATE);
}

void text_render(const struct screen *screen, const json_t *document)
{
	char *machine = machine_line(member(document, "machine"));

	if (*machine)
		screen_line(screen, STYLE_PLAIN, "%s", machine);
	if (member(document, "overview"))
		survey_render(screen, document);
	else
		results_print(screen, document, *machine);
	if (json_is_true(member(document, "interrupted")))
		screen_line(screen, STYLE_YELLOW, NOTE_INTERRUPTED);
	if (member(document, "conclusion")) {
		fputs(json_array_size(member(document, "results")) ? "\n" : "", screen->out);
		screen_line(screen, STYLE_BOLD, "%s", member_text(document, "conclusion"));
	}
	free(machine);
}
