// SPDX-License-Identifier: GPL-2.0
/* The rows as a table, and their phases as bars. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "report/html.h"

static void cell_write(FILE *out, const json_t *row, const struct column *column)
{
	bool figure = column->role == ROLE_FIGURE;
	double margin = figure ? row_margin(row, column) : NAN;

	html_printf(out, column->numeric ? "<td>%s%s" : "<td class=\"text\">%s%s",
		    figure && figure_unstable(row, column) ? "~" : "",
		    figure && row_failed(row) ? "failed" : cell_text(row, column));
	if (!isnan(margin))
		html_printf(out, "<small>&plusmn;%s</small>", number_text(margin, "%"));
	html_printf(out, "</td>");
}

void html_table(FILE *out, const struct table *table)
{
	struct column_list shown;
	const json_t *row;
	size_t r;

	/* A page has room for the evidence that text leaves out. */
	table_shown_columns(table, &shown);
	for (const struct column *column = table->columns; column->name; column++)
		if (column->role == ROLE_EVIDENCE && column->varies && column->numeric)
			columns_add(&shown, column);

	html_printf(out, "<div class=\"scroll\"><table>\n<thead><tr>");
	for (size_t i = 0; i < shown.count; i++)
		html_printf(out,
			    shown.at[i]->numeric ? "<th>%s</th>" : "<th class=\"text\">%s</th>",
			    shown.at[i]->heading);
	html_printf(out, "</tr></thead>\n<tbody>\n");
	json_array_foreach(table->rows, r, row) {
		html_printf(out, "<tr class=\"%s\">", row_state(row));
		for (size_t i = 0; i < shown.count; i++)
			cell_write(out, row, shown.at[i]);
		html_printf(out, "</tr>\n");
	}
	html_printf(out, "</tbody></table></div>\n");
}

static double phase_share(const json_t *phase, double whole)
{
	return whole > 0 ? 100 * member_number(phase, "ns") / whole : NAN;
}

/* Each phase is a box as wide as its time, with its children below it. */
static void boxes_write(FILE *out, const json_t *parent, double whole, int colour)
{
	const json_t *children = member(parent, "children"), *phase;
	size_t i;

	if (!json_array_size(children))
		return;
	html_printf(out, "<div class=\"boxes\">");
	json_array_foreach(children, i, phase) {
		const char *name = member_text(phase, "name");
		double width = fmin(fmax(phase_share(phase, member_number(parent, "ns")), 0), 100);
		int own = (colour + (int)i) % SERIES_COLOURS;

		html_printf(out, "<div class=\"s%d%s\" style=\"width:%.2f%%\">", own,
			    strcmp(name, "other") ? "" : " other", width);
		html_printf(out, "<span title=\"%s: %s, %s\">%s</span>", name,
			    duration_text(member_number(phase, "ns")),
			    number_text(phase_share(phase, whole), "%"), name);
		boxes_write(out, phase, whole, own + 1);
		html_printf(out, "</div>");
	}
	html_printf(out, "</div>");
}

static void tree_write(FILE *out, const json_t *phases, double whole, int depth)
{
	const json_t *phase;
	size_t i;

	json_array_foreach(phases, i, phase) {
		double total = depth ? whole : member_number(phase, "ns");

		html_printf(out,
			    "<tr><td class=\"text\" style=\"text-indent:%dem\">%s</td>"
			    "<td>%s</td><td>%s</td><td>%s</td></tr>\n",
			    depth, member_text(phase, "name"),
			    duration_text(member_number(phase, "ns")),
			    number_text(phase_share(phase, total), "%"),
			    value_text(member(phase, "bytes"), "B"));
		tree_write(out, member(phase, "children"), total, depth + 1);
	}
}

static void row_phases_write(FILE *out, const char *label, const json_t *phases)
{
	const json_t *root;
	size_t i;

	html_printf(out, "<figure class=\"phases\"><details><summary>%s</summary>\n",
		    *label ? label : "times");
	html_printf(out, "<div class=\"scroll\"><table><thead><tr><th class=\"text\">phase</th>"
			 "<th>time</th><th>share</th><th>bytes</th></tr></thead><tbody>\n");
	tree_write(out, phases, 0, 0);
	html_printf(out, "</tbody></table></div></details>\n");
	json_array_foreach(phases, i, root) {
		html_printf(out, "<div class=\"root\"><span>%s <small>%s</small></span>",
			    member_text(root, "name"), duration_text(member_number(root, "ns")));
		boxes_write(out, root, member_number(root, "ns"), 0);
		html_printf(out, "</div>\n");
	}
	html_printf(out, "</figure>\n");
}

void html_phases(FILE *out, const struct table *table)
{
	const json_t *row;
	size_t count = 0, i;

	json_array_foreach(table->rows, i, row) {
		char *label;

		if (!json_array_size(member(row, "phases")))
			continue;
		if (!count++)
			html_printf(out, "<h3>Where the time goes</h3>\n");
		label = row_label(row, &table->axes);
		row_phases_write(out, label, member(row, "phases"));
		free(label);
	}
}
