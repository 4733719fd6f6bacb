// SPDX-License-Identifier: GPL-2.0
/* What a row says, and rows grouped by it. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "message.h"
#include "report/table.h"

const char *cell_format(char *buffer, const json_t *row, const struct column *column)
{
	const json_t *value = member(row, column->name);

	if (!json_is_number(value) || column->role == ROLE_DETAIL)
		return value_format(buffer, value, column->unit);
	if (column->role == ROLE_FIGURE || column->role == ROLE_BOUND ||
	    (column->role == ROLE_EVIDENCE && !strcmp(column->unit, "%")))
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
		bool unit_unsaid = strchr(column->heading, '(') &&
				   json_is_number(member(row, column->name));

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

		if (json_is_real(value))
			fprintf(out, "%s=%.17g\n", name, json_real_value(value));
		else if (value)
			fprintf(out, "%s=%s\n", name, value_text(value, ""));
	}
	fclose(out);
	return must(key);
}

json_t *rows_select(const struct table *table, const struct column *column, bool numbered)
{
	json_t *rows = must(json_array()), *row;
	size_t i;

	json_array_foreach(table->rows, i, row)
		if (numbered == json_is_number(member(row, column->name)))
			json_array_append(rows, row);
	return rows;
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
