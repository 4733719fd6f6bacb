// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "message.h"
#include "report/grid.h"

static int group_order(const void *a, const void *b)
{
	return strverscmp(((const struct group *)a)->key, ((const struct group *)b)->key);
}

static void grid_fill(struct grid *grid, const json_t *rows, bool sorted)
{
	grid->lines = rows_group_by(rows, grid->down);
	grid->heads = rows_group_by(rows, grid->across);
	if (sorted) {
		qsort(grid->lines.at, grid->lines.count, sizeof(struct group), group_order);
		qsort(grid->heads.at, grid->heads.count, sizeof(struct group), group_order);
	}
	grid->places = must(json_object());
	for (size_t i = 0; i < grid->heads.count; i++)
		json_object_set_new_nocheck(grid->places, grid->heads.at[i].key,
					    json_integer((json_int_t)i));
}

size_t grids_make(const struct table *table, struct grid **grids)
{
	bool matrix = table_has_layout(table, "matrix");
	const struct column_list *axes = &table->axes;
	struct column_list others = {};
	struct group_list parts;

	*grids = NULL;
	if (!(matrix || table_has_layout(table, "heatmap")) || axes->count < 2 ||
	    !table->figures.count)
		return 0;
	for (size_t i = 1; i < axes->count - 1; i++)
		columns_add(&others, axes->at[i]);
	parts = rows_group(table->rows, &others);
	*grids = must(calloc(parts.count, sizeof(**grids)));
	for (size_t i = 0; i < parts.count; i++) {
		struct grid *grid = &(*grids)[i];

		grid->down = axes->at[0];
		grid->across = axes->at[axes->count - 1];
		grid->label = row_label(parts.at[i].first, &others);
		/* A heatmap's rows may be a sample, in any order. */
		grid_fill(grid, parts.at[i].rows, !matrix);
	}
	groups_free(&parts);
	return parts.count;
}

void grids_free(struct grid *grids, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		free(grids[i].label);
		groups_free(&grids[i].lines);
		groups_free(&grids[i].heads);
		json_decref(grids[i].places);
	}
	free(grids);
}

size_t grid_place(const struct grid *grid, const json_t *row)
{
	char *key = row_key(row, &(struct column_list){ { grid->across }, 1 });
	size_t place = json_integer_value(json_object_get(grid->places, key));

	free(key);
	return place;
}

const json_t **grid_line(const struct grid *grid, size_t line)
{
	const json_t **cells = must(calloc(grid->heads.count, sizeof(const json_t *)));
	const json_t *row;
	size_t i;

	json_array_foreach(grid->lines.at[line].rows, i, row)
		cells[grid_place(grid, row)] = row;
	return cells;
}
