// SPDX-License-Identifier: GPL-2.0
#include <float.h>
#include <math.h>

#include "survey/rows.h"

json_t *step_rows(const struct step *step)
{
	return member(step->result, "rows");
}

json_t *step_summary(const struct step *step, const char *name)
{
	json_t *summary;
	size_t i;

	json_array_foreach(member(step->result, "summaries"), i, summary) {
		if (!strcmp(member_text(summary, "name"), name))
			return member(summary, "rows");
	}
	return NULL;
}

json_t *row_with(const json_t *rows, const char *column, const char *text)
{
	json_t *row;
	size_t i;

	json_array_foreach(rows, i, row) {
		if (member(row, "ns") && !strcmp(member_text(row, column), text))
			return row;
	}
	return NULL;
}

json_t *row_nearest(const json_t *rows, const char *column, double value)
{
	double least = INFINITY;
	json_t *row, *found = NULL;
	size_t i;

	json_array_foreach(rows, i, row) {
		double distance = fabs(log(member_number(row, column)) - log(value));

		if (distance < least && member(row, "ns")) {
			least = distance;
			found = row;
		}
	}
	return found;
}

json_t *row_least(const json_t *rows, const char *column)
{
	return row_nearest(rows, column, DBL_MIN);
}

char *rough_format(char *buffer, double value, const json_t *row)
{
	snprintf(buffer, VALUE_MAX, value < 999.5 ? "%s%.3g" : "%s%.0f",
		 row_unstable(row) ? "~" : "", value);
	return buffer;
}
