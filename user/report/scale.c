// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "message.h"
#include "report/scale.h"

#define LOG_RATIO 8
/* The least ratio of two values that the whole range of shades stands for. */
#define SHADE_RATIO 1.5
/* Keeps the arithmetic finite whatever a file holds. */
#define MAGNITUDE_MAX 1e30

struct scale scale_new(const char *unit)
{
	return (struct scale){ unit, INFINITY, -INFINITY, INFINITY, false };
}

void scale_include(struct scale *scale, double value)
{
	if (isnan(value))
		return;
	value = fmax(fmin(value, MAGNITUDE_MAX), -MAGNITUDE_MAX);
	scale->min = fmin(scale->min, value);
	scale->max = fmax(scale->max, value);
	if (value > 1 / MAGNITUDE_MAX)
		scale->least_positive = fmin(scale->least_positive, value);
	scale->logarithmic = strcmp(scale->unit, "%") && scale->min >= 0 &&
			     scale->max >= LOG_RATIO * scale->least_positive;
}

void scale_include_rows(struct scale *scale, const json_t *rows, const struct column *column)
{
	const json_t *row;
	size_t i;

	json_array_foreach(rows, i, row)
		scale_include(scale, member_number(row, column->name));
}

void scale_pad(struct scale *scale)
{
	if (!scale->logarithmic) {
		scale->min = fmin(scale->min * 1.1, 0);
		scale->max = fmax(scale->max * 1.1, 0);
		return;
	}
	scale->max *= 1.3;
	scale->min /= 1.3;
	scale->least_positive /= 1.3;
}

/* On a logarithmic scale, zero stands one doubling short of the least value. */
static double stretch(const struct scale *scale, double value)
{
	return scale->logarithmic ? log2(fmax(value, scale->least_positive / 2)) : value;
}

double scale_place(const struct scale *scale, double value)
{
	double start = stretch(scale, scale->min), span = stretch(scale, scale->max) - start;

	return span > 0 ? fmax(0, fmin(1, (stretch(scale, value) - start) / span)) : 0.5;
}

double scale_value(const struct scale *scale, double place)
{
	double start = stretch(scale, scale->min);
	double value = start + place * (stretch(scale, scale->max) - start);

	return scale->logarithmic ? exp2(value) : value;
}

int scale_shade(const struct scale *scale, double value, int shades)
{
	struct scale wide = *scale;

	wide.max = fmax(scale->max, scale->min * SHADE_RATIO);
	return (int)lround(scale_place(&wide, value) * (shades - 1));
}

/* The series 1, 2, 5, 10, 20, ..., which goes on below 1 too. */
static double round_number(int index)
{
	static const double leads[] = { 1, 2, 5 };
	int decade = (int)floor(index / 3.0);

	return leads[index - 3 * decade] * pow(10, decade);
}

static size_t ticks_logarithmic(const struct scale *scale, double *ticks, size_t most)
{
	bool binary = !strcmp(scale->unit, "B");
	double per_doubling = binary ? 1 : 3 * log10(2);
	int first = (int)floor(log2(scale->least_positive) * per_doubling) - 1;
	int last = (int)ceil(log2(scale->max) * per_doubling) + 1;
	int step = (int)ceil((last - first - 2.0) / (double)most);
	size_t count = 0;

	if (!binary && step > 1)
		step = (step + 2) / 3 * 3;
	if (scale->min == 0)
		ticks[count++] = 0;
	for (int i = first; i <= last && count < most; i++) {
		double tick = binary ? exp2(i) : round_number(i);

		if (i % step == 0 && tick >= scale->least_positive && tick <= scale->max)
			ticks[count++] = tick;
	}
	return count;
}

static size_t ticks_linear(const struct scale *scale, double *ticks, size_t most)
{
	double least_step = (scale->max - scale->min) / (double)(most - 1);
	int index = 3 * (int)floor(log10(least_step));
	double step, first;
	size_t count = 0;

	while (round_number(index) < least_step)
		index++;
	step = strcmp(scale->unit, "B") ? round_number(index) : exp2(ceil(log2(least_step)));
	first = ceil(scale->min / step);
	for (; count < most && (first + (double)count) * step <= scale->max; count++)
		ticks[count] = (first + (double)count) * step;
	return count;
}

size_t scale_ticks(const struct scale *scale, double *ticks, size_t most)
{
	if (scale->max - scale->min < 1 / MAGNITUDE_MAX) {
		ticks[0] = scale->min;
		return isfinite(scale->min) ? 1 : 0;
	}
	most = most < TICKS_MAX ? most : TICKS_MAX;
	return (scale->logarithmic ? ticks_logarithmic : ticks_linear)(scale, ticks, most);
}

char *tick_format(char *buffer, const struct scale *scale, double tick)
{
	double power = floor(log10(fabs(tick)));

	if (fabs(tick) < 1e4 || !strcmp(scale->unit, "B"))
		return setting_format(buffer, tick, scale->unit);
	if (power < 6)
		snprintf(buffer, VALUE_MAX, "%.3gk", tick / 1000);
	else
		snprintf(buffer, VALUE_MAX, "%.3ge%d", tick / pow(10, power), (int)power);
	return buffer;
}

void scale_marks(const struct scale *scale, const struct table *table, const struct column *x,
		 void (*mark)(void *context, double place, const char *label), void *context)
{
	const json_t *summaries = member(table->json, "summaries"), *summary, *row;
	size_t s, r;

	json_array_foreach(summaries, s, summary) {
		const json_t *first = json_array_get(member(summary, "columns"), 0);
		const char *name = member_text(first, "name"), *unit = member_text(first, "unit");
		bool ambiguous = json_array_size(summaries) > 1 || !strcmp(name, x->name);

		json_array_foreach(member(summary, "rows"), r, row) {
			double value = member_number(row, x->name);
			char *label = text_format("%s%s%s", value_text(member(row, name), unit),
						  ambiguous ? ": " : "",
						  ambiguous ? member_text(summary, "name") : "");

			if (value >= scale->min && value <= scale->max)
				mark(context, scale_place(scale, value), label);
			free(label);
		}
	}
}
