// SPDX-License-Identifier: GPL-2.0
/* Matrices as heatmaps: shaded tables with their numbers, or pictures once they are large. */
#include <math.h>
#include <stdlib.h>

#include "report/grid.h"
#include "report/html.h"
#include "report/scale.h"

#define NUMBERED_HEADS_MAX 20
#define PICTURE_LABELS 8

struct heatmap {
	FILE *out;
	const struct table *table;
	const struct column *figure;
	struct scale heat;
};

static void cell_write(const struct heatmap *map, const json_t *row)
{
	double value = member_number(row, map->figure->name);
	char *tip;

	if (isnan(value)) {
		html_printf(map->out, "<td>%s</td>", row_failed(row) ? "failed" : "");
		return;
	}
	tip = html_tip(map->table, row, map->figure);
	html_printf(map->out, "<td class=\"h%d\" title=\"%s\">%s%s</td>",
		    scale_shade(&map->heat, value, HTML_SHADES), tip,
		    figure_unstable(row, map->figure) ? "~" : "", cell_text(row, map->figure));
	free(tip);
}

static void numbered_write(const struct heatmap *map, const struct grid *grid)
{
	FILE *out = map->out;

	html_printf(out, "<div class=\"scroll\"><table class=\"heatmap\"><tr><td></td>");
	for (size_t x = 0; x < grid->heads.count; x++)
		html_printf(out, "<th>%s</th>", cell_text(grid->heads.at[x].first, grid->across));
	html_printf(out, "</tr>\n");
	for (size_t y = 0; y < grid->lines.count; y++) {
		const json_t **cells = grid_line(grid, y);

		html_printf(out, "<tr><th>%s</th>", cell_text(grid->lines.at[y].first, grid->down));
		for (size_t x = 0; x < grid->heads.count; x++)
			cell_write(map, cells[x]);
		html_printf(out, "</tr>\n");
		free(cells);
	}
	html_printf(out, "</table></div>\n");
}

static void pixel_write(const struct heatmap *map, const json_t *row, int x, int y)
{
	double value = member_number(row, map->figure->name);
	char *tip;

	if (isnan(value))
		return;
	tip = html_tip(map->table, row, map->figure);
	html_printf(map->out,
		    "<rect class=\"h%d\" x=\"%d\" y=\"%d\" width=\"1\" height=\"1\">"
		    "<title>%s</title></rect>\n",
		    scale_shade(&map->heat, value, HTML_SHADES), x, y, tip);
	if (figure_unstable(row, map->figure))
		html_printf(map->out, "<ellipse cx=\"%d.5\" cy=\"%d.5\" rx=\".2\" ry=\".2\"/>", x,
			    y);
	free(tip);
}

static void labels_write(FILE *out, const struct group_list *groups, const struct column *axis,
			 bool down)
{
	size_t step = (groups->count + PICTURE_LABELS - 1) / PICTURE_LABELS;

	for (size_t i = 0; i < groups->count; i += step)
		html_printf(out,
			    down ? "<text class=\"y\" dx=\"-6\" y=\"%.2f%%\">%s</text>" :
				   "<text y=\"100%%\" dy=\"16\" x=\"%.2f%%\">%s</text>",
			    100 * ((double)i + 0.5) / (double)groups->count,
			    cell_text(groups->at[i].first, axis));
}

static void picture_write(const struct heatmap *map, const struct grid *grid)
{
	FILE *out = map->out;
	const json_t *row;
	size_t i;

	html_printf(out, "<div class=\"plot square\"><svg role=\"img\" aria-label=\"heatmap\">"
			 "<rect class=\"blank\" width=\"100%%\" height=\"100%%\"/>\n");
	labels_write(out, &grid->lines, grid->down, true);
	labels_write(out, &grid->heads, grid->across, false);
	html_printf(out,
		    "<svg class=\"heatmap\" viewBox=\"0 0 %d %d\" preserveAspectRatio=\"none\">",
		    (int)grid->heads.count, (int)grid->lines.count);
	for (size_t y = 0; y < grid->lines.count; y++)
		json_array_foreach(grid->lines.at[y].rows, i, row)
			pixel_write(map, row, (int)grid_place(grid, row), (int)y);
	html_printf(out, "</svg></svg></div>\n<p class=\"ramp\">%s ",
		    number_text(map->heat.min, map->heat.unit));
	for (int shade = 0; shade <= scale_shade(&map->heat, map->heat.max, HTML_SHADES); shade++)
		html_printf(out, "<i class=\"h%d\"></i>", shade);
	html_printf(out, " %s</p>\n", number_text(map->heat.max, map->heat.unit));
}

static void heatmap_write(const struct heatmap *map, const struct grid *grid)
{
	html_printf(map->out, "<figure><figcaption><b>%s</b> by %s (down) and %s (across)%s%s",
		    map->figure->heading, grid->down->name, grid->across->name,
		    *grid->label ? ", " : "", grid->label);
	html_printf(map->out, "</figcaption>\n");
	if (grid->heads.count <= NUMBERED_HEADS_MAX)
		numbered_write(map, grid);
	else
		picture_write(map, grid);
	html_printf(map->out, "</figure>\n");
}

bool html_grids(FILE *out, const struct table *table)
{
	struct heatmap map = { out, table, NULL, scale_new(table->figures.at[0]->unit) };
	size_t figures = table->leads;
	struct grid *grids;
	size_t count = grids_make(table, &grids);

	for (size_t f = 0; f < figures; f++)
		scale_include_rows(&map.heat, table->rows, table->figures.at[f]);
	fputs(count ? "<div class=\"grids\">\n" : "", out);
	for (size_t i = 0; i < count; i++) {
		for (size_t f = 0; f < figures; f++) {
			map.figure = table->figures.at[f];
			heatmap_write(&map, &grids[i]);
		}
	}
	fputs(count ? "</div>\n" : "", out);
	grids_free(grids, count);
	return count;
}
