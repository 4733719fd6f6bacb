/* SPDX-License-Identifier: GPL-2.0 */
/* A result or a summary, read through the roles of its columns. */
#ifndef KALIPER_TABLE_H
#define KALIPER_TABLE_H

#include <stdbool.h>

#include "report/value.h"

#define COLUMNS_MAX 256

/* In the order in which a table shows them. */
enum role {
	ROLE_AXIS,
	ROLE_PARAMETER,
	ROLE_FIGURE,
	ROLE_BOUND,
	ROLE_DETAIL,
	ROLE_EVIDENCE,
};

extern const char *const role_names[];

struct column {
	const char *name;
	const char *unit;
	char *heading;
	char *low_name, *high_name;
	enum role role;
	bool higher_is_better;
	/* What the rows hold. */
	const json_t *sample; /* a row with a value; NULL if there is none */
	bool varies;
	bool numeric; /* in at least one row */
};

struct column_list {
	const struct column *at[COLUMNS_MAX];
	size_t count;
};

struct table {
	const json_t *json;
	json_t *rows;
	struct column *columns; /* ended by one with no name */
	struct column_list axes; /* those that vary */
	struct column_list figures; /* those that have a value */
	size_t leads; /* how many of them charts draw: one, or both sides of a comparison */
	bool trimmed;
};

/* A figure in one row. Without an interval, the bounds equal the value. */
struct estimate {
	double value, low, high;
	bool bounded;
};

/* Rows that agree in some columns. */
struct group {
	char *key;
	json_t *rows;
	const json_t *first;
};

struct group_list {
	struct group *at;
	size_t count;
};

/* Borrows from @json, which must outlive the table. */
struct table *table_scan(const json_t *json);

/* Drops the axes that merely follow from others, as a count may from a size. */
void table_trim_axes(struct table *table);

/* Both of the above. */
struct table *table_open(const json_t *json);
void table_close(struct table *table);
bool table_has_layout(const struct table *table, const char *layout);
const struct column *table_column(const struct table *table, const char *name);

/* The columns that a table shows row by row, rather than once or never; axes first. */
void table_shown_columns(const struct table *table, struct column_list *shown);

/* "name=value ..." for the columns of @role that are the same in all rows. */
char *table_constants(const struct table *table, enum role role);

/* The axis with the most numbers, or NULL. */
const struct column *table_sweep(const struct table *table);

enum role role_parse(const json_t *column);
void columns_add(struct column_list *list, const struct column *column);
void columns_remove(struct column_list *list, const struct column *column);

const char *cell_format(char *buffer, const json_t *row, const struct column *column);
#define cell_text(row, column) cell_format(VALUE_BUFFER, row, column)

struct estimate row_estimate(const json_t *row, const struct column *figure);

/* The wider side of the interval as a percentage of the value, or NAN. */
double row_margin(const json_t *row, const struct column *figure);
bool row_unstable(const json_t *row);
bool row_failed(const json_t *row);

/* In a comparison, one side of an unstable row may still be stable. */
bool figure_unstable(const json_t *row, const struct column *figure);

/* "failed", "worse" or "better" (in a comparison), "unstable", or "". */
const char *row_state(const json_t *row);

/* "name=value ..." for people, and a string that only equal values share. Both are new. */
char *row_label(const json_t *row, const struct column_list *columns);
char *row_key(const json_t *row, const struct column_list *columns);

/* The rows that have a number in @column, or those that have none, as a new array. */
json_t *rows_select(const struct table *table, const struct column *column, bool numbered);

/* Groups come in the order of their first rows. */
struct group_list rows_group(const json_t *rows, const struct column_list *by);
struct group_list rows_group_by(const json_t *rows, const struct column *column);
void groups_free(struct group_list *groups);

#endif
