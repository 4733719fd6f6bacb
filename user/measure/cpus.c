// SPDX-License-Identifier: GPL-2.0
#include "machine/topology.h"
#include "measure/cpus.h"
#include "measure/notices.h"
#include "random.h"

/* Past this many ordered pairs, each relation gets a sample. */
#define ALL_PAIRS_UP_TO 256
#define SAMPLED_PAIRS 32

/* The fastest kind of core first, and a core's second thread after all first ones. */
static int by_preference(const void *a, const void *b)
{
	u32 cpus[] = { *(const u32 *)a, *(const u32 *)b };
	long long keys[2];

	for (int i = 0; i < 2; i++) {
		hwloc_obj_t pu = hwloc_get_pu_obj_by_os_index(topology(), cpus[i]);
		bool sibling = pu->parent->type == HWLOC_OBJ_CORE && pu->sibling_rank;

		keys[i] = ((long long)sibling << 48) - topology_core_rank(cpus[i]) * (1LL << 32) +
			  cpus[i];
	}
	return (keys[0] > keys[1]) - (keys[0] < keys[1]);
}

static void add_group(struct cpu_groups *groups, const u32 *cpus, u32 count)
{
	groups->at = array_grow(groups->at, groups->count, sizeof(*groups->at));
	groups->at[groups->count++] = (struct cpu_group){
		memcpy(must(calloc(count, sizeof(u32))), cpus, count * sizeof(u32)), count
	};
}

static void group_by_node(struct cpu_groups *groups, const struct cpu_group *pool, u32 most)
{
	hwloc_const_nodeset_t nodes = hwloc_topology_get_topology_nodeset(topology());
	u32 *members = must(calloc(pool->count, sizeof(u32)));

	groups->kind = GROUPS_BY_NODE;
	for (int node = -1; (node = hwloc_bitmap_next(nodes, node)) >= 0;) {
		u32 count = 0;

		for (u32 i = 0; i < pool->count && count < most; i++) {
			if (topology_cpu_node(pool->cpus[i]) == node)
				members[count++] = pool->cpus[i];
		}
		if (count)
			add_group(groups, members, count);
	}
	free(members);
}

static int by_cpus(const void *a, const void *b)
{
	const u32 *first = ((const struct cpu_group *)a)->cpus,
		  *second = ((const struct cpu_group *)b)->cpus;

	return first[0] != second[0] ? (int)(first[0] - second[0]) : (int)(first[1] - second[1]);
}

static void add_both_ways(struct cpu_groups *groups, const u32 pair[2])
{
	add_group(groups, pair, 2);
	add_group(groups, (const u32[]){ pair[1], pair[0] }, 2);
}

/* A reservoir for each relation, so that memory does not grow with the pairs. */
static void group_by_pair(struct cpu_groups *groups, const struct cpu_group *pool, bool all,
			  u64 seed)
{
	u32 kept[RELATIONS][SAMPLED_PAIRS][2];
	u64 seen[RELATIONS] = {};

	groups->kind = GROUPS_BY_PAIR;
	for (u32 i = 0; i < pool->count; i++) {
		for (u32 j = i + 1; j < pool->count; j++) {
			const u32 pair[] = { pool->cpus[i], pool->cpus[j] };
			enum relation relation = topology_relation(pair[0], pair[1]);
			u64 slot = seen[relation]++;

			if (slot >= SAMPLED_PAIRS)
				slot = kaliper_below(kaliper_random(seed + relation, slot),
						     slot + 1);
			if (all)
				add_both_ways(groups, pair);
			else if (slot < SAMPLED_PAIRS)
				memcpy(kept[relation][slot], pair, sizeof(pair));
		}
	}
	for (int relation = 0; !all && relation < RELATIONS; relation++) {
		for (u64 slot = 0; slot < min_t(u64, seen[relation], SAMPLED_PAIRS); slot++)
			add_both_ways(groups, kept[relation][slot]);
	}
	qsort(groups->at, groups->count, sizeof(*groups->at), by_cpus);
}

static int make_groups(struct cpu_groups *groups, const struct invocation *call,
		       struct cpu_group *pool, u64 seed, json_t *notices)
{
	const struct kaliper_probe *probe = call->command->probe;
	u64 pairs = (u64)pool->count * (pool->count - 1);
	bool given = option_given(call, "cpus");

	if (pool->count < probe->min_cpus)
		return fail(STATUS_USAGE, "%s needs %u CPUs, and %s only %u", probe->name,
			    probe->min_cpus, given ? "--cpus names" : "this process may use",
			    pool->count);

	if (probe->flags & KALIPER_EVERY_PAIR) {
		bool all = option_given(call, "all") || pairs <= ALL_PAIRS_UP_TO;

		if (all && pairs > MAX_POINTS)
			return fail(STATUS_USAGE, "--all: %llu pairs are more than %d", pairs,
				    MAX_POINTS);
		group_by_pair(groups, pool, all, seed);
		if (!all)
			notices_add(notices,
				    "sampling %zu of %llu pairs by relation; --all takes every one",
				    groups->count, pairs);
		return STATUS_OK;
	}
	if (option_given(call, "matrix")) {
		group_by_node(groups, pool, probe->max_cpus);
		return STATUS_OK;
	}

	if (!given && !(probe->flags & KALIPER_ALL_CPUS)) {
		qsort(pool->cpus, pool->count, sizeof(u32), by_preference);
		pool->count = probe->min_cpus;
	}
	if (pool->count > probe->max_cpus)
		return fail(STATUS_USAGE, "--cpus: %s takes %u, not %u", probe->name,
			    probe->max_cpus, pool->count);
	add_group(groups,
		  option_given(call, "reverse") ? (const u32[]){ pool->cpus[1], pool->cpus[0] } :
						  pool->cpus,
		  pool->count);
	return STATUS_OK;
}

int cpu_groups_plan(struct cpu_groups *groups, const struct invocation *call, u64 seed,
		    json_t *notices)
{
	struct cpu_group pool;
	char *problem = cpu_list_parse(option_given(call, "cpus") ?: "all", &pool);
	int status = problem ? fail(STATUS_USAGE, "--cpus: %s", problem) :
			       make_groups(groups, call, &pool, seed, notices);

	free(problem);
	free(pool.cpus);
	return status;
}

void cpu_groups_free(struct cpu_groups *groups)
{
	for (size_t i = 0; i < groups->count; i++)
		free(groups->at[i].cpus);
	free(groups->at);
}
