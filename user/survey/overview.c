// SPDX-License-Identifier: GPL-2.0
/* One line for each finding. A writer that finds nothing writes nothing, and gets no line. */
#include <math.h>

#include "machine/topology.h"
#include "summary/curve.h"
#include "survey/rows.h"

#define TLB_LEVELS 2

static const char *after(FILE *out, const char *separator)
{
	return ftell(out) ? separator : "";
}

static double step_largest(const struct step *step)
{
	const struct sweep *sweep = step->sweep;
	u64 largest = 0;

	for (size_t i = 0; sweep && i < KALIPER_MAX_ARGS && sweep->axes[i].count; i++) {
		if (!strcmp(sweep->axes[i].param->name, "size"))
			largest = sweep->axes[i].values[sweep->axes[i].count - 1].number;
	}
	return (double)largest;
}

/* "read 23, write 21, copy 14 GB/s", for the size above @above and up to @most. */
static void rates_write(FILE *out, const struct step *step, double above, double most)
{
	const char *separator = after(out, "; ");
	bool any = false;
	json_t *row;
	size_t i;

	json_array_foreach(step_rows(step), i, row) {
		double size = member_number(row, "size");

		if (size <= above || size > most || !member(row, "gb_s") ||
		    !strcmp(member_text(row, "op"), "triad"))
			continue;
		fprintf(out, "%s%s %s", any ? ", " : separator, member_text(row, "op"),
			figure_text(row, "gb_s"));
		/* The others of this line are of the same size. */
		above = size - 1;
		most = size;
		any = true;
	}
	fputs(any ? " GB/s" : "", out);
}

static void load_write(FILE *out, const json_t *row)
{
	fprintf(out, "%s%s ns a load", after(out, ", "), figure_text(row, "ns"));
	if (member(row, "cycles"))
		fprintf(out, " (%.0f cycles)", member_number(row, "cycles"));
}

/* Of the cache above the CPU that the curve was taken on, or 0. */
static double reported_size(const struct survey *survey, int depth)
{
	const struct sweep *sweep = survey->steps[STEP_LATENCY].sweep;
	hwloc_obj_t cache = sweep && depth ? topology_cache(sweep->groups.at->cpus[0], depth) :
					     NULL;

	return cache ? (double)cache->attr->cache.size : 0;
}

static void cache_write(FILE *out, const struct survey *survey, int depth)
{
	const struct step *latency = &survey->steps[STEP_LATENCY];
	const char name[] = { 'L', (char)('0' + depth), '\0' };
	const json_t *level = row_with(step_summary(latency, "levels"), "level", name);
	double found = member_number(level, "size"), reported = reported_size(survey, depth);

	/* The curve's last level has no end. Unless the system knows of it, it is memory. */
	if (!reported && isnan(found))
		return;
	if (found < reported / 2)
		fprintf(out, "%s of ", setting_text(found, "B"));
	fputs(setting_text(reported ?: found, "B"), out);
	if (level)
		load_write(out, row_nearest(step_rows(latency), "ns", member_number(level, "ns")));
	else
		fputs(", not seen in the curve", out);
	rates_write(out, &survey->steps[STEP_BANDWIDTH], reported_size(survey, depth - 1),
		    fmin(reported, step_largest(&survey->steps[STEP_BANDWIDTH]) - 1));
}

static void memory_write(FILE *out, const struct survey *survey, int unused)
{
	const struct step *latency = &survey->steps[STEP_LATENCY];
	const struct step *bandwidth = &survey->steps[STEP_BANDWIDTH];
	const json_t *row = row_nearest(step_rows(latency), "size", step_largest(latency));

	if (member_number(row, "size") == step_largest(latency))
		load_write(out, row);
	rates_write(out, bandwidth, step_largest(bandwidth) - 1, INFINITY);
}

static void all_cpus_write(FILE *out, const struct survey *survey, int id)
{
	rates_write(out, &survey->steps[id], step_largest(&survey->steps[id]) - 1, INFINITY);
	if (ftell(out))
		fprintf(out, " in memory, by %u CPUs together", survey->cpus.count);
}

static void loaded_write(FILE *out, const struct survey *survey, int id)
{
	const json_t *rows = step_rows(&survey->steps[id]), *idle = row_with(rows, "delay", "idle");
	const json_t *busiest = json_array_get(rows, json_array_size(rows) - 1);

	if (idle && busiest != idle)
		fprintf(out, "%s ns a load while other CPUs stream %s GB/s; %s ns if idle",
			figure_text(busiest, "ns"), figure_text(busiest, "gb_s"),
			figure_text(idle, "ns"));
}

static void chains_write(FILE *out, const struct survey *survey, int id)
{
	const json_t *rows = step_rows(&survey->steps[id]);
	const json_t *one = json_array_get(rows, 0), *best = row_least(rows, "ns");

	if (json_array_size(rows) > 1 && member(one, "ns"))
		fprintf(out,
			"independent loads from memory overlap, and go %.1f times as fast (%s ns)",
			member_number(one, "ns") / member_number(best, "ns"),
			figure_text(best, "ns"));
}

/*
 * One line in each of N pages misses the caches as often as N lines side by side do,
 * which the latency curve has timed. What it takes beyond that is translation.
 */
static void tlb_write(FILE *out, const struct survey *survey, int id)
{
	const json_t *rows = step_rows(&survey->steps[id]), *dense = step_rows(survey->steps);
	struct curve_point *points = must(calloc(json_array_size(rows) + 1, sizeof(*points)));
	double hit = member_number(row_least(dense, "ns"), "ns");
	struct level levels[MAX_LEVELS];
	size_t count = 0, found, i;
	json_t *row;

	json_array_foreach(rows, i, row) {
		double size = member_number(row, "size");
		double lines = size / member_number(row, "stride");
		const json_t *twin =
			row_nearest(dense, "size",
				    lines * member_number(json_array_get(dense, 0), "stride"));
		double extra = member_number(row, "ns") - member_number(twin, "ns");

		if (!isnan(extra))
			points[count++] = (struct curve_point){ size, hit + fmax(extra, 0), row };
	}
	found = count ? curve_levels(points, count, levels) : 0;
	for (i = 0; i + 1 < found && i < TLB_LEVELS; i++) {
		if (!i)
			fprintf(out, "%s pages add",
				value_text(member(points->row, "stride"), "B"));
		fprintf(out, "%s %s ns%s beyond %s", i ? ", and" : "",
			rough_text(points[levels[i + 1].typical].y - hit), i ? "" : " to a load",
			setting_text(points[levels[i].last].x, "B"));
	}
	if (count && found < 2)
		fprintf(out, "no limit seen up to %s", setting_text(points[count - 1].x, "B"));
	free(points);
}

static void span_write(FILE *out, double least, double most, const char *unit)
{
	fprintf(out, "%s%s", after(out, ", "), rough_text(least));
	if (most > 1.05 * least)
		fprintf(out, "-%s", rough_text(most));
	fprintf(out, " %s", unit);
}

static void node_figure_write(FILE *out, const struct step *step, bool local, const char *column,
			      const char *unit)
{
	double least = INFINITY, most = 0;
	json_t *row;
	size_t i;

	json_array_foreach(step_rows(step), i, row) {
		if ((member_number(row, "cpu_node") == member_number(row, "node")) != local ||
		    !strcmp(member_text(row, "op"), "write"))
			continue;
		least = fmin(least, member_number(row, column));
		most = fmax(most, member_number(row, column));
	}
	if (most)
		span_write(out, least, most, unit);
}

static void nodes_write(FILE *out, const struct survey *survey, int local)
{
	node_figure_write(out, &survey->steps[STEP_NODE_LATENCY], local, "ns", "ns a load");
	node_figure_write(out, &survey->steps[STEP_NODE_BANDWIDTH], local, "gb_s",
			  "GB/s read by one node's CPUs");
}

static void c2c_write(FILE *out, const struct survey *survey, int id)
{
	json_t *row;
	size_t i;

	json_array_foreach(step_summary(&survey->steps[id], "relations"), i, row)
		fprintf(out, "%s%s ns (%s)", i ? ", " : "a cache line moves in ",
			rough_text(member_number(row, "mean")), member_text(row, "relation"));
}

static void ring_write(FILE *out, const struct survey *survey, int id)
{
	const json_t *rows = step_rows(&survey->steps[id]);
	const json_t *trip = row_with(rows, "test", "rtt"),
		     *stream = row_with(rows, "test", "stream");

	if (trip)
		fprintf(out, "%s ns there and back", figure_text(trip, "ns"));
	if (stream)
		fprintf(out, "%s%s million a second one way", after(out, "; "),
			rough_format(VALUE_BUFFER, 1e3 / member_number(stream, "ns"), stream));
}

static void barrier_write(FILE *out, const struct survey *survey, int id)
{
	const json_t *best = row_least(step_rows(&survey->steps[id]), "ns");

	if (best)
		fprintf(out, "%u CPUs meet in %s ns (%s)", survey->cpus.count,
			figure_text(best, "ns"), member_text(best, "algo"));
}

/* The CPU's best copy and each channel, at the largest size. */
static void dma_write(FILE *out, const struct survey *survey, int id)
{
	double size = step_largest(&survey->steps[id]);
	json_t *row;
	size_t i;

	json_array_foreach(step_rows(&survey->steps[id]), i, row) {
		const char *engine = member_text(row, "engine");

		if (member_number(row, "size") != size || !member(row, "gb_s") ||
		    (strcmp(engine, "cpu") && strncmp(engine, "dma", 3)))
			continue;
		if (!ftell(out))
			fprintf(out, "GB/s in copies of %s: ", setting_text(size, "B"));
		else
			fputs(", ", out);
		fprintf(out, "%s %s", engine, figure_text(row, "gb_s"));
	}
}

static const struct finding {
	const char *label;
	void (*write)(FILE *out, const struct survey *survey, int argument);
	int argument;
} findings[] = {
	{ "L1 cache", cache_write, 1 },
	{ "L2 cache", cache_write, 2 },
	{ "L3 cache", cache_write, 3 },
	{ "L4 cache", cache_write, 4 },
	{ "Memory", memory_write, 0 },
	{ "All CPUs", all_cpus_write, STEP_ALL_CPUS },
	{ "Under load", loaded_write, STEP_LOADED },
	{ "Parallelism", chains_write, STEP_CHAINS },
	{ "TLB reach", tlb_write, STEP_TLB },
	{ "Local node", nodes_write, true },
	{ "Remote node", nodes_write, false },
	{ "Core to core", c2c_write, STEP_C2C },
	{ "Messages", ring_write, STEP_RING },
	{ "Barrier", barrier_write, STEP_BARRIER },
	{ "DMA engines", dma_write, STEP_DMA },
};

json_t *survey_overview(const struct survey *survey)
{
	json_t *overview = json_array();

	for (const struct finding *finding = findings; finding < findings + ARRAY_SIZE(findings);
	     finding++) {
		char *text;
		size_t size;
		FILE *out = must(open_memstream(&text, &size));

		finding->write(out, survey, finding->argument);
		fclose(out);
		if (size)
			json_array_append_new(overview, json_pack("{ss ss}", "label",
								  finding->label, "text", text));
		free(text);
	}
	return overview;
}
