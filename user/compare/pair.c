// SPDX-License-Identifier: GPL-2.0
/* Two runs, row by row. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "compare/compare.h"
#include "message.h"

enum {
	BEFORE,
	AFTER,
	SIDES
};

static const char *const side_names[SIDES] = { "before", "after" };

/* One result of a run. */
struct source {
	struct table *table;
	struct section *section; /* the first that one of its rows went to */
};

struct entry {
	struct source *source;
	json_t *row;
	struct entry *partner;
};

struct side {
	json_t *document;
	struct source *sources;
	struct entry *entries;
	size_t source_count, entry_count;
	json_t *index; /* from a join key to a place in @entries */
};

/* One result of the comparison. */
struct section {
	json_t *result;
	json_t *settings; /* its axis and parameter columns, by name */
	const struct column *figure;
};

struct pair {
	struct comparison *comparison;
	struct side sides[SIDES];
	struct section *sections;
	size_t section_count;
	size_t counts[VERDICT_COUNT];
};

static void side_index(struct side *side, const struct comparison *comparison)
{
	const json_t *results = member(side->document, "results"), *result;
	json_t *seen = must(json_object()), *row;
	size_t rows = 0, r, i;

	json_array_foreach(results, r, result)
		rows += json_array_size(member(result, "rows"));
	side->source_count = json_array_size(results);
	side->sources = must(calloc(side->source_count + 1, sizeof(*side->sources)));
	side->entries = must(calloc(rows + 1, sizeof(*side->entries)));
	side->index = must(json_object());
	json_array_foreach(results, r, result) {
		struct table *table = table_scan(result);
		struct column_list columns;

		side->sources[r].table = table;
		join_columns(comparison, table, &columns);
		json_array_foreach(table->rows, i, row) {
			char *key = join_key(table, &columns, row, seen);

			json_object_set_new_nocheck(side->index, key,
						    json_integer(side->entry_count));
			side->entries[side->entry_count++] = (struct entry){ &side->sources[r], row,
									     NULL };
			free(key);
		}
	}
	json_decref(seen);
}

static void side_free(struct side *side)
{
	for (size_t i = 0; i < side->source_count; i++)
		table_close(side->sources[i].table);
	free(side->sources);
	free(side->entries);
	json_decref(side->index);
	json_decref(side->document);
}

static void sides_join(struct side *before, struct side *after)
{
	const json_t *place;
	const char *key;

	json_object_foreach(before->index, key, place) {
		struct entry *entry = &before->entries[json_integer_value(place)];
		const json_t *other = json_object_get(after->index, key);

		if (other) {
			entry->partner = &after->entries[json_integer_value(other)];
			entry->partner->partner = entry;
		}
	}
}

static struct section *section_open(struct pair *pair, const struct table *table)
{
	struct section *section = &pair->sections[pair->section_count++];

	section->result = result_add(pair->comparison, member_text(table->json, "probe"),
				     member_text(table->json, "title"));
	json_object_set(section->result, "layout", member(table->json, "layout"));
	json_object_set_new(section->result, "overlay", json_true());
	section->settings = must(json_object());
	section->figure = lead_figure(table);
	return section;
}

static void section_close(struct section *section)
{
	const char *unit = section->figure ? section->figure->unit : "", *name;
	bool higher = section->figure && section->figure->higher_is_better;
	json_t *column;

	json_object_foreach(section->settings, name, column)
		json_array_append(member(section->result, "columns"), column);
	json_decref(section->settings);
	result_column_add(section->result, "figure", "", ROLE_PARAMETER);
	for (int side = BEFORE; side < SIDES; side++) {
		column = result_column_add(section->result, side_names[side], unit, ROLE_FIGURE);
		json_object_set_new(column, "better", json_string(higher ? "higher" : "lower"));
		result_column_add(section->result, side ? "after_low" : "before_low", unit,
				  ROLE_BOUND);
		result_column_add(section->result, side ? "after_high" : "before_high", unit,
				  ROLE_BOUND);
	}
	result_column_add(section->result, "change", "%", ROLE_DETAIL);
	result_column_add(section->result, "verdict", "", ROLE_DETAIL);
	result_column_add(section->result, "note", "", ROLE_DETAIL);
}

static void settings_copy(struct section *section, json_t *row, const struct entry *entry)
{
	const struct table *table = entry->source->table;

	for (size_t i = 0; table->columns[i].name; i++) {
		const char *name = table->columns[i].name;

		if (table->columns[i].role > ROLE_PARAMETER)
			continue;
		if (!member(section->settings, name))
			json_object_set(section->settings, name,
					json_array_get(member(table->json, "columns"), i));
		json_object_set(row, name, member(entry->row, name) ?: json_null());
	}
}

static struct estimate estimate_copy(json_t *row, int side, const struct entry *entry,
				     const struct column *figure)
{
	struct estimate e = { NAN, NAN, NAN, false };

	if (entry && figure)
		e = row_estimate(entry->row, figure);
	json_object_set_new(row, side_names[side], number_or_null(e.value));
	json_object_set_new(row, side ? "after_low" : "before_low",
			    number_or_null(e.bounded ? e.low : NAN));
	json_object_set_new(row, side ? "after_high" : "before_high",
			    number_or_null(e.bounded ? e.high : NAN));
	return e;
}

/* The worst verdict of any figure. One other than @lead counts only with intervals. */
static enum verdict figures_judge(const struct pair *pair, const struct entry *before,
				  const struct column *lead, json_t *row)
{
	const struct column_list *figures = &before->source->table->figures;
	enum verdict verdict = VERDICT_NO_FIGURE;

	for (size_t i = 0; i < figures->count; i++) {
		const struct column *figure = figures->at[i];
		struct estimate from = row_estimate(before->row, figure);
		struct estimate to = row_estimate(before->partner->row, figure);
		enum verdict own;

		if (isnan(from.value) || isnan(to.value) ||
		    (figure != lead && !(from.bounded && to.bounded)))
			continue;
		own = change_judge(pair->comparison, &from, &to, figure->higher_is_better);
		if (own >= verdict)
			continue;
		verdict = own;
		if (figure != lead && own != VERDICT_SAME)
			json_object_set_new(row, "note",
					    json_sprintf("%s %+.1f%%", figure->name,
							 percent_change(from.value, to.value)));
	}
	return verdict;
}

static enum verdict row_judge(const struct pair *pair, const struct entry *before,
			      const struct entry *after, json_t *row)
{
	if (!before || !after)
		return before ? VERDICT_ONLY_BEFORE : VERDICT_ONLY_AFTER;
	if (row_failed(before->row)) {
		json_object_set_new(row, "note",
				    json_string(row_failed(after->row) ? "both failed" :
									 "failed before"));
		return VERDICT_NO_FIGURE;
	}
	if (row_failed(after->row)) {
		json_object_set(row, "note", member(after->row, "error"));
		return VERDICT_FAILED;
	}
	if (row_unstable(before->row) || row_unstable(after->row)) {
		json_object_set_new(row, "stable", json_false());
		if (row_unstable(before->row) != row_unstable(after->row))
			json_object_set_new(row, "stable_side",
					    json_string(side_names[row_unstable(before->row)]));
		return VERDICT_UNSTABLE;
	}
	return figures_judge(pair, before, before->source->section->figure, row);
}

static void row_compare(struct pair *pair, const struct entry *before, const struct entry *after)
{
	const struct entry *entry = before ?: after;
	json_t *row = must(json_object());
	struct estimate from, to;
	enum verdict verdict;
	struct section *section;

	if (!entry->source->section)
		entry->source->section = section_open(pair, entry->source->table);
	section = entry->source->section;
	if (after && !after->source->section)
		after->source->section = section;

	settings_copy(section, row, entry);
	json_object_set_new(row, "figure",
			    section->figure ? json_string(section->figure->name) : json_null());
	from = estimate_copy(row, BEFORE, before, section->figure);
	to = estimate_copy(row, AFTER, after, section->figure);
	json_object_set_new(row, "change", number_or_null(percent_change(from.value, to.value)));
	json_object_set_new(row, "note", json_null());
	json_object_set_new(row, "stable", json_boolean(!row_unstable(entry->row)));
	verdict = row_judge(pair, before, after, row);
	json_object_set_new(row, "verdict", json_string(verdict_names[verdict]));
	pair->counts[verdict]++;
	result_row_add(section->result, row);
}

static void differences_add(struct pair *pair)
{
	json_t *result = result_add(pair->comparison, "runs", "what differs between them");
	json_t *before = run_facts(pair->sides[BEFORE].document);
	json_t *after = run_facts(pair->sides[AFTER].document);
	const char *label;
	json_t *value;

	result_column_add(result, "fact", "", ROLE_AXIS);
	result_column_add(result, "before", "", ROLE_DETAIL);
	result_column_add(result, "after", "", ROLE_DETAIL);
	result_row_add(result, json_pack("{sssoso}", "fact", "file", "before",
					 text_value(pair->comparison->paths[BEFORE]), "after",
					 text_value(pair->comparison->paths[AFTER])));
	json_object_foreach(before, label, value)
		if (member(after, label) && !json_equal(value, member(after, label)))
			result_row_add(result, json_pack("{sssOsO}", "fact", label, "before", value,
							 "after", member(after, label)));
	json_decref(before);
	json_decref(after);
}

/* A parameter of @own's that is fixed at another value than @other has, or NULL. */
static const struct column *parameter_apart(const struct pair *pair, const struct entry *own,
					    const struct entry *other)
{
	const struct table *table = own->source->table;
	struct column_list columns;

	if (!json_equal(member(table->json, "probe"), member(other->source->table->json, "probe")))
		return NULL;
	join_columns(pair->comparison, table, &columns);
	for (size_t i = 0; i < columns.count; i++) {
		const struct column *column = columns.at[i];
		const struct column *twin = table_column(other->source->table, column->name);

		if (!column->varies &&
		    ((twin && twin->role > ROLE_PARAMETER) ||
		     strcmp(cell_text(own->row, column), cell_text(other->row, column))))
			return column;
	}
	return NULL;
}

static char *unjoined_explain(const struct pair *pair)
{
	const struct entry *a = pair->sides[BEFORE].entries, *b = pair->sides[AFTER].entries;
	const struct column *column = NULL;

	if (a->row && b->row)
		column = parameter_apart(pair, a, b) ?: parameter_apart(pair, b, a);
	if (!column)
		return text_format("no probe ran with the same parameters in both");
	if (!strcmp(cell_text(a->row, column), cell_text(b->row, column)))
		return text_format("only one was given %s (--ignore %s joins them)", column->name,
				   column->name);
	return text_format("%s is %s in one and %s in the other (--ignore %s joins them)",
			   column->name, cell_text(a->row, column), cell_text(b->row, column),
			   column->name);
}

static void conclude(struct pair *pair)
{
	struct comparison *comparison = pair->comparison;
	const size_t *counts = pair->counts;
	size_t regressions = counts[VERDICT_WORSE] + counts[VERDICT_FAILED], size;
	size_t judged = regressions + counts[VERDICT_BETTER] + counts[VERDICT_SAME];
	FILE *out = must(open_memstream(&comparison->conclusion, &size));
	const char *separator = ": ";

	comparison->regressed = regressions;
	if (!judged && !counts[VERDICT_UNSTABLE] && !counts[VERDICT_NO_FIGURE])
		comparison->unjoined = unjoined_explain(pair);
	fprintf(out, "%s at a threshold of %g%%",
		regressions ? "Regression" :
		judged	    ? "No regression" :
			      "Nothing decided",
		comparison->threshold);
	for (int verdict = 0; verdict < VERDICT_COUNT; verdict++) {
		if (!counts[verdict])
			continue;
		fprintf(out, "%s%zu %s", separator, counts[verdict], verdict_names[verdict]);
		separator = ", ";
	}
	fputc('.', out);
	fclose(out);
}

static void sides_compare(struct pair *pair)
{
	struct side *before = &pair->sides[BEFORE], *after = &pair->sides[AFTER];

	side_index(before, pair->comparison);
	side_index(after, pair->comparison);
	sides_join(before, after);
	differences_add(pair);
	pair->sections = must(
		calloc(before->source_count + after->source_count + 1, sizeof(*pair->sections)));
	for (size_t i = 0; i < before->entry_count; i++)
		row_compare(pair, &before->entries[i], before->entries[i].partner);
	for (size_t i = 0; i < after->entry_count; i++)
		if (!after->entries[i].partner)
			row_compare(pair, NULL, &after->entries[i]);
	for (size_t i = 0; i < pair->section_count; i++)
		section_close(&pair->sections[i]);
	free(pair->sections);
	conclude(pair);
}

static void side_keep(void *context, size_t side, json_t *document)
{
	((struct pair *)context)->sides[side].document = json_incref(document);
}

int pair_compare(struct comparison *comparison)
{
	struct pair pair = { .comparison = comparison };
	int status = runs_read(comparison, side_keep, &pair);

	if (!status)
		sides_compare(&pair);
	for (int side = BEFORE; side < SIDES; side++)
		side_free(&pair.sides[side]);
	return status;
}
