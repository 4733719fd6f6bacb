// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "message.h"
#include "report/table.h"

const char *const role_names[] = {
	[ROLE_AXIS] = "axis",	[ROLE_PARAMETER] = "parameter", [ROLE_FIGURE] = "figure",
	[ROLE_BOUND] = "bound", [ROLE_DETAIL] = "detail",	[ROLE_EVIDENCE] = "evidence",
};

enum role role_parse(const json_t *column)
{
	for (enum role role = ROLE_AXIS; role <= ROLE_EVIDENCE; role++)
		if (!strcmp(role_names[role], member_text(column, "role")))
			return role;
	return ROLE_DETAIL;
}

/* The name, and the unit unless the name or the values already tell it. */
static char *heading_make(const char *name, const char *unit)
{
	char *word = must(strdup(unit));
	char *heading;

	for (char *c = word; *c; c++)
		*c = *c == '/' ? '_' : (char)tolower((unsigned char)*c);
	if (!strcmp(name, word))
		heading = must(strdup(unit));
	else if (strlen(unit) <= 1 || strstr(name, strrchr(word, '_') ?: word))
		heading = must(strdup(name));
	else
		heading = text_format("%s (%s)", name, unit);
	free(word);
	return heading;
}

static bool values_equal(const json_t *a, const json_t *b)
{
	if (json_is_number(a) && json_is_number(b))
		return json_number_value(a) == json_number_value(b);
	return a == b || json_equal(a, b);
}

static void column_scan(struct column *column, const json_t *rows)
{
	const json_t *first = NULL, *row;
	bool seen = false;
	size_t i;

	json_array_foreach(rows, i, row) {
		const json_t *value = member(row, column->name);

		if (!value && column->role == ROLE_EVIDENCE && row_failed(row))
			continue;
		if (!seen)
			first = value;
		seen = true;
		column->varies |= !values_equal(first, value);
		column->numeric |= json_is_number(value);
		if (value)
			column->sample = row;
		if (column->varies && column->numeric)
			break;
	}
}

struct table *table_scan(const json_t *json)
{
	const json_t *columns = member(json, "columns");
	struct table *table = must(calloc(1, sizeof(*table)));

	table->json = json;
	table->rows = member(json, "rows");
	table->columns = must(calloc(json_array_size(columns) + 1, sizeof(*table->columns)));
	for (size_t i = 0; i < json_array_size(columns); i++) {
		const json_t *spec = json_array_get(columns, i);
		struct column *column = &table->columns[i];

		column->name = member_text(spec, "name");
		column->unit = member_text(spec, "unit");
		column->heading = heading_make(column->name, column->unit);
		column->low_name = text_format("%s_low", column->name);
		column->high_name = text_format("%s_high", column->name);
		column->role = role_parse(spec);
		column->higher_is_better = !strcmp(member_text(spec, "better"), "higher");
		column_scan(column, table->rows);
		if (column->role <= ROLE_PARAMETER && column->varies)
			columns_add(&table->axes, column);
		if (column->role == ROLE_FIGURE && column->sample)
			columns_add(&table->figures, column);
	}
	table->leads = json_is_true(member(json, "overlay")) ? 2 : 1;
	if (table->leads > table->figures.count)
		table->leads = table->figures.count;
	return table;
}

static size_t distinct_rows(const struct table *table, const struct column_list *axes)
{
	struct group_list groups = rows_group(table->rows, axes);

	groups_free(&groups);
	return groups.count;
}

bool table_has_layout(const struct table *table, const char *layout)
{
	return !strcmp(member_text(table->json, "layout"), layout);
}

void table_trim_axes(struct table *table)
{
	size_t least = table_has_layout(table, "matrix") || table_has_layout(table, "heatmap") ? 2 :
												 1;
	size_t distinct;

	if (table->trimmed || table->axes.count <= least)
		return;
	table->trimmed = true;
	distinct = distinct_rows(table, &table->axes);
	for (size_t i = table->axes.count; i-- && table->axes.count > least;) {
		struct column_list fewer = table->axes;

		columns_remove(&fewer, table->axes.at[i]);
		if (distinct_rows(table, &fewer) == distinct)
			table->axes = fewer;
	}
}

struct table *table_open(const json_t *json)
{
	struct table *table = table_scan(json);

	table_trim_axes(table);
	return table;
}

void table_close(struct table *table)
{
	for (const struct column *column = table->columns; column->name; column++) {
		free(column->heading);
		free(column->low_name);
		free(column->high_name);
	}
	free(table->columns);
	free(table);
}

const struct column *table_column(const struct table *table, const char *name)
{
	for (const struct column *column = table->columns; column->name; column++)
		if (!strcmp(column->name, name))
			return column;
	return NULL;
}

/* "stable" and "error" mark a row instead of filling a column. */
static bool column_has_content(const struct column *column)
{
	return column->sample && strcmp(column->name, "stable") != 0 &&
	       strcmp(column->name, "error") != 0;
}

static bool column_is_shown(const struct column *column)
{
	if (column->role == ROLE_BOUND || !column_has_content(column))
		return false;
	if (column->role == ROLE_EVIDENCE)
		return column->varies && !column->numeric;
	return column->role != ROLE_PARAMETER || column->varies;
}

void table_shown_columns(const struct table *table, struct column_list *shown)
{
	struct column_list rest = {};

	for (enum role role = ROLE_AXIS; role <= ROLE_EVIDENCE; role++)
		for (const struct column *column = table->columns; column->name; column++)
			if (column->role == role && column_is_shown(column))
				columns_add(&rest, column);
	*shown = table->axes;
	for (size_t i = 0; i < table->axes.count; i++)
		columns_remove(&rest, table->axes.at[i]);
	for (size_t i = 0; i < rest.count; i++)
		columns_add(shown, rest.at[i]);
}

char *table_constants(const struct table *table, enum role role)
{
	struct column_list constants = {};
	json_t *values = must(json_object());
	char *text;

	for (const struct column *column = table->columns; column->name; column++) {
		if (column->role != role || column->varies || !column_has_content(column))
			continue;
		columns_add(&constants, column);
		json_object_set(values, column->name, member(column->sample, column->name));
	}
	text = row_label(values, &constants);
	json_decref(values);
	return text;
}

const struct column *table_sweep(const struct table *table)
{
	const struct column *sweep = NULL;
	size_t most = 0;

	for (size_t i = 0; i < table->axes.count; i++) {
		const struct column *axis = table->axes.at[i];
		struct group_list values = rows_group_by(table->rows, axis);
		size_t count = 0;

		for (size_t v = 0; v < values.count; v++)
			count += json_is_number(member(values.at[v].first, axis->name));
		if (count > 1 && count > most) {
			most = count;
			sweep = axis;
		}
		groups_free(&values);
	}
	return sweep;
}

void columns_add(struct column_list *list, const struct column *column)
{
	if (list->count < COLUMNS_MAX)
		list->at[list->count++] = column;
}

void columns_remove(struct column_list *list, const struct column *column)
{
	size_t kept = 0;

	for (size_t i = 0; i < list->count; i++)
		if (list->at[i] != column)
			list->at[kept++] = list->at[i];
	list->count = kept;
}
