// SPDX-License-Identifier: GPL-2.0
/* Rows that differ only along a summary's axis make one curve, and each curve is read by itself. */
#include <math.h>

#include "machine/topology.h"
#include "measure/ledger.h"
#include "measure/stats.h"
#include "message.h"
#include "summary/curve.h"
#include "summary/summary.h"

/* Levels take a sweep over at least this range of sizes. */
#define LEVELS_RANGE 8
/* From this many times the last cache's size, a point is memory's even without a plateau. */
#define BEYOND_CACHES 4

struct reading {
	const struct kaliper_summary *summary;
	const struct kaliper_probe *probe;
	const struct table *table;
	const struct column *axis, *column, *series;
	struct column_list keys; /* what tells the curves apart */
	u32 cpu;
	struct ledger ledger;

	/* The curve at hand. */
	const json_t *first;
	struct curve_point *points;
	size_t count;
};

static void set_keys(struct reading *reading)
{
	for (size_t i = 0; i < reading->keys.count; i++) {
		const struct column *key = reading->keys.at[i];

		ledger_set(&reading->ledger, key->name, key->unit, ROLE_AXIS,
			   json_incref(json_object_get(reading->first, key->name)));
	}
}

static void set_detail(struct reading *reading, const char *name, const char *unit, double value)
{
	ledger_set(&reading->ledger, name, unit, ROLE_DETAIL, ledger_number(value));
}

/* The first cache that could hold the curve's start is the first level that it shows. */
static void read_levels(struct reading *reading)
{
	const struct curve_point *points = reading->points;
	double last_cache = (double)topology_last_cache_size(reading->cpu);
	struct level levels[MAX_LEVELS];
	size_t count = curve_levels(points, reading->count, levels);
	hwloc_obj_t cache;
	int depth = 1;

	/* A chain that skips lines fills less cache than its size, and steps at the TLBs too. */
	if (points[reading->count - 1].x < LEVELS_RANGE * points->x ||
	    member_number(reading->first, "stride") > topology_line_size(reading->cpu))
		return;
	for (size_t i = 0; i < count; i++, depth++) {
		const struct curve_point *typical = &points[levels[i].typical];
		bool in_memory = last_cache && typical->x > last_cache && i + 1 == count;

		if (levels[i].climbing && !(in_memory && typical->x >= BEYOND_CACHES * last_cache))
			break;
		while (!i && (cache = topology_cache(reading->cpu, depth)) &&
		       (double)cache->attr->cache.size < typical->x)
			depth++;
		cache = in_memory ? NULL : topology_cache(reading->cpu, depth);
		if (in_memory)
			typical = &points[reading->count - 1];

		ledger_add_row(&reading->ledger);
		ledger_set(&reading->ledger, "level", "", ROLE_AXIS,
			   in_memory ? json_string("memory") : json_sprintf("L%d", depth));
		set_keys(reading);
		set_detail(reading, reading->axis->name, "B",
			   i + 1 < count ? points[levels[i].last].x : NAN);
		set_detail(reading, "ns", "ns", typical->y);
		set_detail(reading, "cycles", "cycles", member_number(typical->row, "cycles"));
		set_detail(reading, "os_size", "B", cache ? (double)cache->attr->cache.size : NAN);
	}
}

static void read_knee(struct reading *reading)
{
	size_t knee = curve_knee(reading->points, reading->count);
	hwloc_obj_t cache = topology_cache(reading->cpu, 1);

	if (knee == reading->count)
		return;
	ledger_add_row(&reading->ledger);
	ledger_set(&reading->ledger, "level", "", ROLE_AXIS, json_string("L1"));
	set_detail(reading, reading->axis->name, reading->axis->unit, reading->points[knee].x);
	set_detail(reading, "os_ways", "",
		   cache && cache->attr->cache.associativity > 0 ?
			   (double)cache->attr->cache.associativity :
			   NAN);
}

static void read_reach(struct reading *reading, double limit)
{
	double x = curve_reach(reading->points, reading->count, limit);

	ledger_add_row(&reading->ledger);
	set_keys(reading);
	set_detail(reading, reading->axis->name, reading->axis->unit, round(x));
	ledger_set(&reading->ledger, "found", "", ROLE_DETAIL,
		   json_string(isnan(x)		       ? "never" :
			       x == reading->points->x ? "at every value" :
							 "between two values"));
}

/* A null in the reference's row is a parameter that does not apply to it, and matches any. */
static bool is_reference(const struct reading *reading, const json_t *row, const char *word,
			 double x)
{
	for (size_t i = 0; i < reading->keys.count; i++) {
		const char *name = reading->keys.at[i]->name;

		if (reading->keys.at[i] != reading->series && member(row, name) &&
		    !json_equal(member(row, name), member(reading->first, name)))
			return false;
	}
	return !strcmp(member_text(row, reading->summary->series), word) &&
	       member_number(row, reading->axis->name) == x && member(row, reading->column->name);
}

/* Both times grow in a line with the size, so their difference is what to interpolate. */
static void read_crossover(struct reading *reading)
{
	const struct kaliper_param *param = reading->probe->params;
	size_t kept = 0, index;
	json_t *row;

	while (strcmp(param->name, reading->summary->series))
		param++;
	if (!strcmp(member_text(reading->first, param->name), param->words[0]))
		return;
	for (size_t i = 0; i < reading->count; i++) {
		json_array_foreach(reading->table->rows, index, row) {
			if (!is_reference(reading, row, param->words[0], reading->points[i].x))
				continue;
			reading->points[kept] = reading->points[i];
			reading->points[kept++].y = member_number(row, reading->column->name) -
						    reading->points[i].y;
			break;
		}
	}
	reading->count = kept;
	if (kept > 1)
		read_reach(reading, 0);
}

static void read_spread(struct reading *reading)
{
	double least = INFINITY, greatest = -INFINITY, sum = 0;

	for (size_t i = 0; i < reading->count; i++) {
		least = fmin(least, reading->points[i].y);
		greatest = fmax(greatest, reading->points[i].y);
		sum += reading->points[i].y;
	}
	ledger_add_row(&reading->ledger);
	set_keys(reading);
	set_detail(reading, "count", "", (double)reading->count);
	set_detail(reading, "min", reading->column->unit, least);
	set_detail(reading, "mean", reading->column->unit, sum / (double)reading->count);
	set_detail(reading, "max", reading->column->unit, greatest);
}

static int by_x(const void *a, const void *b)
{
	return number_order(((const struct curve_point *)a)->x, ((const struct curve_point *)b)->x);
}

static void read_curve(struct reading *reading, const struct group *group)
{
	size_t index;
	json_t *row;

	reading->first = group->first;
	reading->count = 0;
	json_array_foreach(group->rows, index, row) {
		struct curve_point point = { reading->axis ?
						     member_number(row, reading->axis->name) :
						     0,
					     member_number(row, reading->column->name), row };

		if (!isnan(point.x) && !isnan(point.y))
			reading->points[reading->count++] = point;
	}
	if (reading->count < 2)
		return;
	qsort(reading->points, reading->count, sizeof(*reading->points), by_x);

	switch (reading->summary->kind) {
	case KALIPER_LEVELS:
		return read_levels(reading);
	case KALIPER_KNEE:
		return read_knee(reading);
	case KALIPER_REACH:
		return read_reach(reading, reading->summary->limit);
	case KALIPER_CROSSOVER:
		return read_crossover(reading);
	case KALIPER_SPREAD:
		return read_spread(reading);
	}
}

/* Without an axis, rows are told apart by the series alone. */
static void find_keys(struct reading *reading)
{
	const struct column_list *axes = &reading->table->axes;

	if (reading->series)
		columns_add(&reading->keys, reading->series);
	for (size_t i = 0; reading->axis && i < axes->count; i++) {
		if (axes->at[i] != reading->axis && axes->at[i] != reading->series)
			columns_add(&reading->keys, axes->at[i]);
	}
}

static json_t *read_table(struct reading *reading)
{
	const struct kaliper_summary *summary = reading->summary;
	struct group_list groups;

	reading->column = table_column(reading->table, summary->column);
	reading->axis = summary->axis ? table_column(reading->table, summary->axis) : NULL;
	reading->series = summary->series ? table_column(reading->table, summary->series) : NULL;
	reading->points =
		must(calloc(json_array_size(reading->table->rows), sizeof(*reading->points)));
	reading->ledger = ledger_new();
	find_keys(reading);

	groups = rows_group(reading->table->rows, &reading->keys);
	for (size_t i = 0; i < groups.count; i++)
		read_curve(reading, &groups.at[i]);
	groups_free(&groups);
	free(reading->points);
	return ledger_finish(&reading->ledger,
			     json_pack("{ss ss}", "name", summary->name, "title", summary->title));
}

void summaries_add(json_t *result, const struct kaliper_probe *probe, u32 cpu)
{
	struct table *table = table_open(result);
	json_t *list = json_array();

	for (const struct kaliper_summary *summary = probe->summaries; summary && summary->name;
	     summary++) {
		json_t *read = read_table(&(struct reading){
			.summary = summary, .probe = probe, .table = table, .cpu = cpu });

		if (json_array_size(json_object_get(read, "rows")))
			json_array_append(list, read);
		json_decref(read);
	}
	table_close(table);
	if (json_array_size(list))
		json_object_set(result, "summaries", list);
	json_decref(list);
}
