// SPDX-License-Identifier: GPL-2.0
/* Many runs: which hosts stand apart from the rest? Only the figures stay in memory. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "compare/compare.h"
#include "measure/stats.h"
#include "message.h"

#define HOSTS_MIN 3
#define NAMES_SHOWN 8
/* From a median absolute deviation to a normal distribution's standard deviation. */
#define MAD_TO_SIGMA 1.4826
/* A fleet of like hosts should raise a false alarm about once in this many comparisons. */
#define FALSE_ALARM_ODDS 20

struct host {
	json_t *name;
	size_t counts[VERDICT_COUNT];
	size_t common_rows;
	double worst; /* the largest distance from a median, in percent */
};

struct reading {
	struct estimate estimate;
	size_t host;
	bool unstable, failed;
};

/* One row, as every host measured it. */
struct series {
	json_t *about; /* its probe, title, label and unit */
	bool higher_is_better;
	struct reading *readings;
	size_t count;
};

struct fleet {
	struct comparison *comparison;
	struct host *hosts;
	struct series *series;
	size_t series_count, reading_count;
	size_t common_count, judged_count;
	json_t *index; /* from a join key to a place in @series */
	json_t *facts; /* from a fact to each of its values, and the hosts that have it */
	json_t *results; /* of the comparison, by probe and title */
};

static struct series *series_find(struct fleet *fleet, const char *key, struct table *table,
				  const json_t *row, const struct column *figure)
{
	const json_t *place = json_object_get(fleet->index, key);
	char *label;

	if (place)
		return &fleet->series[json_integer_value(place)];
	table_trim_axes(table);
	label = row_label(row, &table->axes);
	json_object_set_new_nocheck(fleet->index, key, json_integer(fleet->series_count));
	fleet->series = array_grow(fleet->series, fleet->series_count, sizeof(*fleet->series));
	fleet->series[fleet->series_count] = (struct series){
		.about = must(json_pack("{ssssssss}", "probe", member_text(table->json, "probe"),
					"title", member_text(table->json, "title"), "label", label,
					"unit", figure->unit)),
		.higher_is_better = figure->higher_is_better,
	};
	free(label);
	return &fleet->series[fleet->series_count++];
}

static void result_collect(struct fleet *fleet, size_t host, const json_t *result, json_t *seen)
{
	struct table *table = table_scan(result);
	const struct column *figure = lead_figure(table);
	struct column_list columns;
	const json_t *row;
	size_t i;

	join_columns(fleet->comparison, table, &columns);
	json_array_foreach(figure ? table->rows : NULL, i, row) {
		char *key = join_key(table, &columns, row, seen);
		struct series *series = series_find(fleet, key, table, row, figure);

		series->readings = array_grow(series->readings, series->count,
					      sizeof(struct reading));
		series->readings[series->count++] = (struct reading){
			row_estimate(row, figure),
			host,
			row_unstable(row),
			row_failed(row),
		};
		fleet->reading_count++;
		free(key);
	}
	table_close(table);
}

/* @object's member @name, which @make supplies if it is not there yet. */
static json_t *member_ensure(json_t *object, const char *name, json_t *(*make)(void))
{
	if (!json_object_get(object, name))
		json_object_set_new(object, name, must(make()));
	return json_object_get(object, name);
}

static void host_collect(void *context, size_t index, json_t *document)
{
	struct fleet *fleet = context;
	const char *name = member_text(member(document, "machine"), "host"), *label;
	json_t *facts = run_facts(document), *seen = must(json_object());
	struct host *host = &fleet->hosts[index];
	const json_t *item;
	size_t i;

	host->name = text_value(*name ? name : fleet->comparison->paths[index]);
	json_object_del(facts, "host");
	json_object_foreach(facts, label, item)
		json_array_append(member_ensure(member_ensure(fleet->facts, label, json_object),
						json_string_value(item), json_array),
				  host->name);
	json_array_foreach(member(document, "results"), i, item)
		result_collect(fleet, index, item, seen);
	json_decref(seen);
	json_decref(facts);
}

static bool reading_decides(const struct reading *reading)
{
	return !reading->unstable && !reading->failed && !isnan(reading->estimate.value);
}

/* The median, within the range that like hosts scatter over. False if too few hosts decide. */
static bool series_norm(const struct fleet *fleet, const struct series *series,
			struct estimate *norm)
{
	/* The more readings there are, the further out chance alone puts one of them. */
	double sigmas = sqrt(2 * log((double)fleet->reading_count * FALSE_ALARM_ODDS));
	double *values = must(calloc(series->count, sizeof(*values)));
	size_t count = 0;

	for (size_t i = 0; i < series->count; i++)
		if (reading_decides(&series->readings[i]))
			values[count++] = series->readings[i].estimate.value;
	if (count) {
		double middle = stats_median(values, count), reach;

		for (size_t i = 0; i < count; i++)
			values[i] = fabs(values[i] - middle);
		reach = sigmas * MAD_TO_SIGMA * stats_median(values, count);
		*norm = (struct estimate){ middle, middle - reach, middle + reach, true };
	}
	free(values);
	return count >= HOSTS_MIN;
}

static json_t *outliers_result(struct fleet *fleet, const json_t *about)
{
	const char *probe = member_text(about, "probe"), *title = member_text(about, "title");
	const char *unit = member_text(about, "unit");
	char *key = text_format("%s\n%s\n%s", probe, title, unit);
	json_t *result = member(fleet->results, key);

	if (!result) {
		result = result_add(fleet->comparison, probe, title);
		result_column_add(result, "host", "", ROLE_AXIS);
		result_column_add(result, "row", "", ROLE_AXIS);
		result_column_add(result, "value", unit, ROLE_DETAIL);
		result_column_add(result, "median", unit, ROLE_DETAIL);
		result_column_add(result, "change", "%", ROLE_DETAIL);
		result_column_add(result, "verdict", "", ROLE_DETAIL);
		json_object_set(fleet->results, key, result);
	}
	free(key);
	return result;
}

static void outlier_add(struct fleet *fleet, const struct series *series,
			const struct reading *reading, double middle, enum verdict verdict)
{
	double change = percent_change(middle, reading->estimate.value);
	const char *label = member_text(series->about, "label");
	struct host *host = &fleet->hosts[reading->host];

	host->counts[verdict]++;
	host->worst = fmax(host->worst, fabs(change));
	result_row_add(outliers_result(fleet, series->about),
		       json_pack("{sOss?sosososs}", "host", host->name, "row",
				 *label ? label : NULL, "value",
				 number_or_null(reading->estimate.value), "median",
				 number_or_null(middle), "change", number_or_null(change),
				 "verdict", verdict_names[verdict]));
}

static void series_judge(struct fleet *fleet, const struct series *series)
{
	bool common = 2 * series->count > fleet->comparison->path_count;
	struct estimate norm = { NAN, NAN, NAN, false };
	bool judged = series_norm(fleet, series, &norm);

	fleet->common_count += common;
	fleet->judged_count += judged;
	for (size_t i = 0; i < series->count; i++) {
		const struct reading *reading = &series->readings[i];
		enum verdict verdict = VERDICT_SAME;

		fleet->hosts[reading->host].common_rows += common;
		fleet->hosts[reading->host].counts[VERDICT_UNSTABLE] += reading->unstable;
		if (reading->failed && norm.bounded)
			verdict = VERDICT_FAILED;
		else if (judged && reading_decides(reading))
			verdict = change_judge(fleet->comparison, &norm, &reading->estimate,
					       series->higher_is_better);
		if (verdict != VERDICT_SAME)
			outlier_add(fleet, series, reading, norm.value, verdict);
	}
}

/* "a, b and 3 more", as a new string. */
static char *names_join(const json_t *names)
{
	size_t count = json_array_size(names), size;
	char *text;
	FILE *out = must(open_memstream(&text, &size));

	for (size_t i = 0; i < count && i < NAMES_SHOWN; i++)
		fprintf(out, "%s%s", i ? ", " : "", json_string_value(json_array_get(names, i)));
	if (count > NAMES_SHOWN)
		fprintf(out, " and %zu more", count - NAMES_SHOWN);
	fclose(out);
	return must(text);
}

static void minorities_add(json_t *result, const char *fact, json_t *values)
{
	const char *value, *usual = "";
	const json_t *hosts;
	size_t most = 0;

	json_object_foreach(values, value, hosts) {
		if (json_array_size(hosts) > most) {
			most = json_array_size(hosts);
			usual = value;
		}
	}
	json_object_foreach(values, value, hosts) {
		char *names = names_join(hosts);

		if (value != usual)
			result_row_add(result, json_pack("{ssssssss}", "fact", fact, "usual", usual,
							 "instead", value, "hosts", names));
		free(names);
	}
}

static void differences_add(struct fleet *fleet)
{
	static const char *const columns[] = { "fact", "usual", "instead", "hosts", NULL };
	json_t *result = result_add(fleet->comparison, "runs", "what differs between them"),
	       *values;
	const char *fact;

	for (const char *const *name = columns; *name; name++)
		result_column_add(result, *name, "", ROLE_DETAIL);
	json_object_foreach(fleet->facts, fact, values)
		minorities_add(result, fact, values);
}

/* Lists the hosts that stand out, and adds their names to @names. */
static void hosts_list(struct fleet *fleet, json_t *result, json_t *names)
{
	static const enum verdict counted[] = { VERDICT_WORSE, VERDICT_FAILED, VERDICT_BETTER,
						VERDICT_UNSTABLE };

	result_column_add(result, "host", "", ROLE_AXIS);
	result_column_add(result, "file", "", ROLE_DETAIL);
	json_object_set_new(result_column_add(result, "deviation", "%", ROLE_FIGURE), "better",
			    json_string("lower"));
	for (size_t k = 0; k < ARRAY_SIZE(counted); k++)
		result_column_add(result, verdict_names[counted[k]], "", ROLE_DETAIL);
	result_column_add(result, "missing", "", ROLE_DETAIL);

	for (size_t i = 0; i < fleet->comparison->path_count; i++) {
		const struct host *host = &fleet->hosts[i];
		bool worse = host->counts[VERDICT_WORSE] || host->counts[VERDICT_FAILED];
		json_int_t missing = fleet->common_count - host->common_rows;
		json_t *row;

		if (!worse && !host->counts[VERDICT_BETTER] && !missing)
			continue;
		row = json_pack("{sOsososI}", "host", host->name, "file",
				text_value(fleet->comparison->paths[i]), "deviation",
				number_or_null(host->worst > 0 ? host->worst : NAN), "missing",
				missing);
		for (size_t k = 0; k < ARRAY_SIZE(counted); k++)
			json_object_set_new(row, verdict_names[counted[k]],
					    json_integer(host->counts[counted[k]]));
		result_row_add(result, row);
		json_array_append(names, host->name);
		fleet->comparison->regressed |= worse;
	}
}

static void fleet_judge(struct fleet *fleet)
{
	struct comparison *comparison = fleet->comparison;
	json_t *hosts = result_add(comparison, "fleet",
				   "hosts that stand out, and in how many rows");
	json_t *names = must(json_array());
	char *list;

	differences_add(fleet);
	for (size_t i = 0; i < fleet->series_count; i++)
		series_judge(fleet, &fleet->series[i]);
	hosts_list(fleet, hosts, names);
	list = names_join(names);
	comparison->conclusion = text_format(
		"%zu runs compared in %zu of %zu rows at a threshold of %g%%. Standing out: %s.",
		comparison->path_count, fleet->judged_count, fleet->series_count,
		comparison->threshold, *list ? list : "none");
	if (!fleet->common_count && !fleet->judged_count)
		comparison->unjoined =
			text_format("compare two of them to see which parameter differs");
	free(list);
	json_decref(names);
}

int fleet_compare(struct comparison *comparison)
{
	struct fleet fleet = {
		.comparison = comparison,
		.hosts = must(calloc(comparison->path_count, sizeof(*fleet.hosts))),
		.index = must(json_object()),
		.facts = must(json_object()),
		.results = must(json_object()),
	};
	int status = runs_read(comparison, host_collect, &fleet);

	if (!status)
		fleet_judge(&fleet);

	for (size_t i = 0; i < fleet.series_count; i++) {
		json_decref(fleet.series[i].about);
		free(fleet.series[i].readings);
	}
	for (size_t i = 0; i < comparison->path_count; i++)
		json_decref(fleet.hosts[i].name);
	free(fleet.series);
	free(fleet.hosts);
	json_decref(fleet.index);
	json_decref(fleet.facts);
	json_decref(fleet.results);
	return status;
}
