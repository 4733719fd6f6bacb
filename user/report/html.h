/* SPDX-License-Identifier: GPL-2.0 */
/* The parts of the HTML page, which has no script and refers to no other file. */
#ifndef KALIPER_HTML_H
#define KALIPER_HTML_H

#include <stdio.h>

#include "message.h"
#include "report/table.h"

/* The style sheet defines the classes s0 and up for series, and h0 and up for shades. */
#define SERIES_COLOURS 8
#define HTML_SHADES 9

extern const char html_style[];

/* Knows %s, which it escapes, %d, %.2f and %%. */
__printf(2, 3) void html_printf(FILE *out, const char *format, ...);

/* What a pointer resting on a row's point shows: new text. */
char *html_tip(const struct table *table, const json_t *row, const struct column *figure);

/* These two draw nothing, and return false, where the result does not call for them. */
bool html_grids(FILE *out, const struct table *table);
bool html_bars(FILE *out, const struct table *table);

/* Returns whether every row had a place on the curves. */
bool html_curves(FILE *out, const struct table *table, const struct column *sweep);
void html_phases(FILE *out, const struct table *table);

void html_table(FILE *out, const struct table *table);

#endif
