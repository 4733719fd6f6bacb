// SPDX-License-Identifier: GPL-2.0
/*
 * Trees of where time went: a probe's phases for one operation, and the stages of
 * the whole run. Level 1 shows each root and its children, 2 adds bytes, 3 all.
 */
#include <math.h>

#include "measure/result.h"

static json_t *node_new(const struct sweep *sweep, const char *name, double ns, double bytes)
{
	json_t *node = json_pack("{ss sf}", "name", name, "ns", ns);

	if (sweep->phases >= 2 && bytes > 0)
		json_object_set_new(node, "bytes", json_integer(llround(bytes)));
	return node;
}

/* Takes @children, and gives @parent's remainder a node of its own. */
static json_t *adopt(const struct sweep *sweep, json_t *parent, json_t *children, bool is_root)
{
	double rest = json_real_value(json_object_get(parent, "ns"));

	for (size_t i = 0; i < json_array_size(children); i++)
		rest -= json_real_value(json_object_get(json_array_get(children, i), "ns"));
	if (json_array_size(children) && (is_root || sweep->phases == 3)) {
		json_array_append_new(children, node_new(sweep, "other", fmax(rest, 0), 0));
		json_object_set(parent, "children", children);
	}
	json_decref(children);
	return parent;
}

/* Children follow their parents in the descriptor, so going backwards finishes them first. */
static void add_probe_trees(json_t *trees, const struct sweep *sweep, const struct tally *tally)
{
	const struct kaliper_counter *counters = sweep->probe->counters;
	double inner[KALIPER_MAX_COUNTERS] = {};
	json_t *children[KALIPER_MAX_COUNTERS];
	int count = 0;

	for (; counters && counters[count].name; count++)
		children[count] = json_array();
	for (int i = count - 1; i >= 0; i--) {
		const struct kaliper_counter *counter = &counters[i];
		bool is_root = counter->kind == KALIPER_PHASE_ROOT;
		double ns = tally->counters[i] / tally->operations + (is_root ? 0 : inner[i]);
		double bytes = counter->bytes ?
				       tally->counters[counter->bytes - TERM_COUNTER_FIRST] :
				       0;

		if (counter->kind < KALIPER_PHASE_ROOT || (is_root && !(tally->counted & BIT(i)))) {
			json_decref(children[i]);
			continue;
		}
		inner[counter->parent] += is_root ? 0 : ns;
		json_array_insert_new(is_root ? trees : children[counter->parent], 0,
				      adopt(sweep,
					    node_new(sweep, counter->name, ns,
						     bytes / tally->operations),
					    children[i], is_root));
	}
}

static json_t *run_tree(const struct sweep *sweep, const struct point *point,
			const struct tally *tally)
{
	static const char *const names[STAGES] = { "allocate", "prepare", "sample", "verify",
						   "rivals" };
	json_t *stages = json_array();
	double total = 0;

	for (int i = 0; i < STAGES; i++) {
		double bytes = i == STAGE_SAMPLE ? tally->bytes :
			       i >= STAGE_VERIFY ? 0 :
						   (double)point->bytes;
		json_t *stage;

		if (i == STAGE_RIVALS && !tally->stages[i])
			continue;
		stage = node_new(sweep, names[i], tally->stages[i], bytes);

		if (i == STAGE_SAMPLE)
			adopt(sweep, stage,
			      json_pack("[oo]",
					node_new(sweep, "calibrate and warm", tally->warm_ns, 0),
					node_new(sweep, "windows", tally->windows_ns,
						 tally->bytes)),
			      false);
		json_array_append_new(stages, stage);
		total += tally->stages[i];
	}
	return adopt(sweep, node_new(sweep, "run", total, tally->bytes), stages, true);
}

json_t *phases_build(const struct sweep *sweep, const struct point *point,
		     const struct tally *tally)
{
	json_t *trees = json_array();

	add_probe_trees(trees, sweep, tally);
	if (sweep->run_phases)
		json_array_append_new(trees, run_tree(sweep, point, tally));
	return trees;
}
