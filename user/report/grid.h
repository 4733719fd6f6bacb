/* SPDX-License-Identifier: GPL-2.0 */
/* A result as matrices: its first axis down, its last across, one grid for each of the rest. */
#ifndef KALIPER_GRID_H
#define KALIPER_GRID_H

#include "report/table.h"

struct grid {
	const struct column *down, *across;
	char *label; /* the values of the other axes */
	struct group_list lines, heads;
	json_t *places; /* from a head's key to its index */
};

/* Returns how many grids the layout asks for; 0 for a plain table. */
size_t grids_make(const struct table *table, struct grid **grids);
void grids_free(struct grid *grids, size_t count);

/* The index of the head that @row lies under. */
size_t grid_place(const struct grid *grid, const json_t *row);

/* A new array with the row under each head, or NULL where there is none. */
const json_t **grid_line(const struct grid *grid, size_t line);

#endif
