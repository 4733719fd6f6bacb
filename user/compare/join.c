// SPDX-License-Identifier: GPL-2.0
/* What both kinds of comparison share: which rows meet, and what counts as a change. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "compare/compare.h"
#include "report/render.h"

const char *const verdict_names[VERDICT_COUNT] = {
	[VERDICT_WORSE] = "worse",
	[VERDICT_FAILED] = "failed",
	[VERDICT_BETTER] = "better",
	[VERDICT_SAME] = "same",
	[VERDICT_UNSTABLE] = "unstable",
	[VERDICT_NO_FIGURE] = "no figure",
	[VERDICT_ONLY_BEFORE] = "only before",
	[VERDICT_ONLY_AFTER] = "only after",
};

static int name_order(const void *a, const void *b)
{
	return strcmp((*(const struct column *const *)a)->name,
		      (*(const struct column *const *)b)->name);
}

void join_columns(const struct comparison *comparison, const struct table *table,
		  struct column_list *columns)
{
	columns->count = 0;
	for (const struct column *column = table->columns; column->name; column++) {
		if (column->role > ROLE_PARAMETER)
			continue;
		if (json_object_get(comparison->ignored, column->name))
			json_object_set_new(comparison->ignored, column->name, json_true());
		else
			columns_add(columns, column);
	}
	qsort(columns->at, columns->count, sizeof(*columns->at), name_order);
}

char *join_key(const struct table *table, const struct column_list *columns, const json_t *row,
	       json_t *seen)
{
	char *values = row_key(row, columns);
	char *first = text_format("%s\n%s", member_text(table->json, "probe"), values);
	json_int_t repeats = json_integer_value(json_object_get(seen, first));
	char *key;

	free(values);
	json_object_set_new_nocheck(seen, first, json_integer(repeats + 1));
	if (!repeats)
		return first;
	key = text_format("%s%" JSON_INTEGER_FORMAT, first, repeats);
	free(first);
	return key;
}

const struct column *lead_figure(const struct table *table)
{
	for (const struct column *column = table->columns; column->name; column++)
		if (column->role == ROLE_FIGURE && (column->sample || !table->figures.count))
			return column;
	return NULL;
}

double percent_change(double from, double to)
{
	return from == to ? 0 : 100 * (to - from) / fabs(from);
}

enum verdict change_judge(const struct comparison *comparison, const struct estimate *from,
			  const struct estimate *to, bool higher_is_better)
{
	bool apart = to->low > from->high || to->high < from->low;

	if (!apart || fabs(percent_change(from->value, to->value)) <= comparison->threshold)
		return VERDICT_SAME;
	return (to->value > from->value) == higher_is_better ? VERDICT_BETTER : VERDICT_WORSE;
}

static void fact_add(json_t *facts, const char *probe, const char *name, const char *text)
{
	char *label = text_format("%s of %s", name, probe);

	if (!member(facts, label))
		json_object_set_new(facts, label, json_string(text));
	free(label);
}

/* Evidence of a kind, such as "quiet" or "page_size"; counts differ in any two runs. */
static void evidence_add(json_t *facts, const json_t *result)
{
	const json_t *row = json_array_get(member(result, "rows"), 0), *column;
	size_t i;

	json_array_foreach(member(result, "columns"), i, column) {
		const char *name = member_text(column, "name"), *unit = member_text(column, "unit");
		const json_t *value = member(row, name);

		if (value && role_parse(column) == ROLE_EVIDENCE && strcmp(name, "stable") &&
		    (!json_is_number(value) || !strcmp(unit, "B")))
			fact_add(facts, member_text(result, "probe"), name,
				 value_text(value, unit));
	}
}

json_t *run_facts(const json_t *document)
{
	json_t *facts = machine_facts(member(document, "machine"));
	const json_t *result;
	size_t i;

	json_object_set_new(facts, "kaliper",
			    json_string(value_text(member(document, "version"), "")));
	json_object_set_new(facts, "interrupted",
			    json_string(json_is_true(member(document, "interrupted")) ? "yes" :
											"no"));
	json_array_foreach(member(document, "results"), i, result) {
		fact_add(facts, member_text(result, "probe"), "mode", member_text(result, "mode"));
		evidence_add(facts, result);
	}
	return facts;
}

json_t *result_add(struct comparison *comparison, const char *probe, const char *title)
{
	json_t *result =
		must(json_pack("{sssss[]s[]}", "probe", probe, "title", title, "columns", "rows"));

	json_array_append_new(comparison->results, result);
	return result;
}

json_t *result_column_add(json_t *result, const char *name, const char *unit, enum role role)
{
	json_t *column =
		must(json_pack("{ssssss}", "name", name, "unit", unit, "role", role_names[role]));

	json_array_append_new(member(result, "columns"), column);
	return column;
}

void result_row_add(json_t *result, json_t *row)
{
	json_array_append_new(member(result, "rows"), must(row));
}

json_t *number_or_null(double number)
{
	return isfinite(number) ? json_real(number) : json_null();
}
