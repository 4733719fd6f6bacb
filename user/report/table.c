// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "message.h"
#include "report/table.h"

enum role role_parse(const json_t *column)
{
	static const char *const names[] = { "axis", "parameter", "figure", "bound", "evidence" };
	enum role role = ROLE_AXIS;

	while (role < ROLE_DETAIL && strcmp(names[role], member_text(column, "role")) != 0)
		role++;
	return role;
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

	column->numeric = true;
	json_array_foreach(rows, i, row) {
		const json_t *value = member(row, column->name);

		if (!value && column->role == ROLE_EVIDENCE && row_failed(row))
			continue;
		if (!seen)
			first = value;
		seen = true;
		column->varies |= !values_equal(first, value);
		column->numeric &= !value || json_is_number(value);
		if (value)
			column->sample = row;
	}
}

struct table *table_open(const json_t *json)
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

void table_shown_columns(const struct table *table, struct column_list *shown)
{
	shown->count = 0;
	for (const struct column *column = table->columns; column->name; column++)
		if (column->sample && (column->role == ROLE_AXIS ||
				       (column->role == ROLE_PARAMETER && column->varies)))
			columns_add(shown, column);
	for (const struct column *column = table->columns; column->name; column++)
		if (column_has_content(column) &&
		    (column->role == ROLE_FIGURE || column->role == ROLE_DETAIL ||
		     (column->role == ROLE_EVIDENCE && column->varies && !column->numeric)))
			columns_add(shown, column);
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
		if (axis->numeric && count > 1 && count > most) {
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

const char *cell_format(char *buffer, const json_t *row, const struct column *column)
{
	const json_t *value = member(row, column->name);

	if (!json_is_number(value) || column->role == ROLE_DETAIL)
		return value_format(buffer, value, column->unit);
	if (column->role == ROLE_FIGURE || column->role == ROLE_BOUND)
		return number_format(buffer, json_number_value(value), column->unit);
	return setting_format(buffer, json_number_value(value), column->unit);
}

struct estimate row_estimate(const json_t *row, const struct column *figure)
{
	double value = member_number(row, figure->name);
	double low = member_number(row, figure->low_name);
	double high = member_number(row, figure->high_name);

	if (isnan(value) || isnan(low) || isnan(high))
		return (struct estimate){ value, value, value, false };
	return (struct estimate){ value, fmin(low, high), fmax(low, high), true };
}

double row_margin(const json_t *row, const struct column *figure)
{
	struct estimate e = row_estimate(row, figure);

	if (!e.bounded || e.value == 0)
		return NAN;
	return 100 * fmax(e.high - e.value, e.value - e.low) / fabs(e.value);
}

bool row_unstable(const json_t *row)
{
	return json_is_false(member(row, "stable")) && !row_failed(row);
}

bool figure_unstable(const json_t *row, const struct column *figure)
{
	return row_unstable(row) && member(row, figure->name) &&
	       strcmp(member_text(row, "stable_side"), figure->name) != 0;
}

bool row_failed(const json_t *row)
{
	return member(row, "error");
}

const char *row_state(const json_t *row)
{
	const char *verdict = member_text(row, "verdict");

	if (row_failed(row))
		return "failed";
	if (!strcmp(verdict, "worse") || !strcmp(verdict, "better") || !strcmp(verdict, "failed"))
		return verdict;
	return row_unstable(row) ? "unstable" : "";
}

char *row_label(const json_t *row, const struct column_list *columns)
{
	char *label;
	size_t size;
	FILE *out = must(open_memstream(&label, &size));

	for (size_t i = 0; i < columns->count; i++) {
		const struct column *column = columns->at[i];
		bool unit_unsaid = strchr(column->heading, '(');

		if (member(row, column->name))
			fprintf(out, "%s%s=%s%s", ftell(out) ? " " : "", column->name,
				cell_text(row, column), unit_unsaid ? column->unit : "");
	}
	fclose(out);
	return must(label);
}

char *row_key(const json_t *row, const struct column_list *columns)
{
	char *key;
	size_t size;
	FILE *out = must(open_memstream(&key, &size));

	for (size_t i = 0; i < columns->count; i++) {
		const char *name = columns->at[i]->name;
		const json_t *value = member(row, name);

		if (json_is_number(value))
			fprintf(out, "%s=%.17g\n", name, json_number_value(value));
		else if (value)
			fprintf(out, "%s=%s\n", name, value_text(value, ""));
	}
	fclose(out);
	return must(key);
}

struct group_list rows_group(const json_t *rows, const struct column_list *by)
{
	struct group_list groups = { must(calloc(json_array_size(rows) + 1, sizeof(*groups.at))),
				     0 };
	json_t *known = must(json_object()), *row;
	size_t i;

	json_array_foreach(rows, i, row) {
		char *key = row_key(row, by);
		json_t *members = json_object_get(known, key);

		if (members) {
			free(key);
		} else {
			members = must(json_array());
			json_object_set_nocheck(known, key, members);
			groups.at[groups.count++] = (struct group){ key, members, row };
		}
		json_array_append(members, row);
	}
	json_decref(known);
	return groups;
}

struct group_list rows_group_by(const json_t *rows, const struct column *column)
{
	return rows_group(rows, &(struct column_list){ { column }, 1 });
}

void groups_free(struct group_list *groups)
{
	for (size_t i = 0; i < groups->count; i++) {
		free(groups->at[i].key);
		json_decref(groups->at[i].rows);
	}
	free(groups->at);
}
