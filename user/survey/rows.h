/* SPDX-License-Identifier: GPL-2.0 */
/* Finds rows in a step's result, and words their figures. A step without a result has no rows. */
#ifndef KALIPER_ROWS_H
#define KALIPER_ROWS_H

#include "report/value.h"
#include "survey/survey.h"

json_t *step_rows(const struct step *step);

/* The rows of the summary @name. */
json_t *step_summary(const struct step *step, const char *name);

/* The first row with a figure whose @column is @text, or NULL. */
json_t *row_with(const json_t *rows, const char *column, const char *text);

/* The row whose @column is the least, or the nearest in ratio to @value; NULL if none has one. */
json_t *row_least(const json_t *rows, const char *column);
json_t *row_nearest(const json_t *rows, const char *column, double value);

/* Three digits, after a ~ if @row is unstable. @row may be NULL. */
char *rough_format(char *buffer, double value, const json_t *row);
#define rough_text(value) rough_format(VALUE_BUFFER, value, NULL)
#define figure_text(row, column) rough_format(VALUE_BUFFER, member_number(row, column), row)

#endif
