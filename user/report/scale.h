/* SPDX-License-Identifier: GPL-2.0 */
/* From values to places on a chart's axis, or to shades. */
#ifndef KALIPER_SCALE_H
#define KALIPER_SCALE_H

#include "report/table.h"

#define TICKS_MAX 16

struct scale {
	const char *unit;
	double min, max;
	double least_positive;
	bool logarithmic;
};

/* An empty scale; it turns logarithmic by itself once its values span a wide range. */
struct scale scale_new(const char *unit);
void scale_include(struct scale *scale, double value);
void scale_include_rows(struct scale *scale, const json_t *rows, const struct column *column);

/* Widens the scale for a chart's height: to zero if it is linear, and with some room. */
void scale_pad(struct scale *scale);

/* From 0 to 1. */
double scale_place(const struct scale *scale, double value);
double scale_value(const struct scale *scale, double place);

/* From 0 to @shades - 1. Values that barely differ get shades that barely differ. */
int scale_shade(const struct scale *scale, double value, int shades);

/* Round values within the scale; returns how many, at most @most and TICKS_MAX. */
size_t scale_ticks(const struct scale *scale, double *ticks, size_t most);

/* A tick's label, in five characters or so. */
char *tick_format(char *buffer, const struct scale *scale, double tick);
#define tick_text(scale, tick) tick_format(VALUE_BUFFER, scale, tick)

/* Calls @mark for each summary row of @table that has a place on the axis @x. */
void scale_marks(const struct scale *scale, const struct table *table, const struct column *x,
		 void (*mark)(void *context, double place, const char *label), void *context);

#endif
