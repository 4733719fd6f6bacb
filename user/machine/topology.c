// SPDX-License-Identifier: GPL-2.0
#include <limits.h>

#include "machine/topology.h"
#include "message.h"

/* Looked up once, since hwloc finds a CPU by searching and pairs are many. */
struct cpu {
	hwloc_obj_t pu, core, last_cache, node;
};

static hwloc_topology_t loaded;
static hwloc_cpuset_t allowed;
static struct cpu *cpus;
static u32 cpu_limit;

static hwloc_obj_t cache_above(hwloc_obj_t object, int level)
{
	hwloc_obj_t found = NULL;

	for (; object; object = object->parent) {
		if (hwloc_obj_type_is_dcache(object->type) && object->attr->cache.size &&
		    (!level || (int)object->attr->cache.depth == level))
			found = object;
	}
	return found;
}

/* A node without CPUs is given those near it, so the narrowest and then the first is the home. */
static hwloc_obj_t home_node(u32 cpu)
{
	hwloc_obj_t node = NULL, home = NULL;

	while ((node = hwloc_get_next_obj_by_type(loaded, HWLOC_OBJ_NUMANODE, node))) {
		int wider = home ? hwloc_bitmap_weight(node->cpuset) -
					    hwloc_bitmap_weight(home->cpuset) :
				   -1;

		if (hwloc_bitmap_isset(node->cpuset, cpu) &&
		    (wider < 0 || (!wider && node->os_index < home->os_index)))
			home = node;
	}
	return home ?: hwloc_get_obj_by_type(loaded, HWLOC_OBJ_NUMANODE, 0);
}

static void load(void)
{
	hwloc_obj_t pu = NULL;

	if (hwloc_topology_init(&loaded) ||
	    hwloc_topology_set_flags(loaded, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED) ||
	    hwloc_topology_load(loaded))
		exit(fail(STATUS_FAILED, "cannot read the machine's topology: %s",
			  strerror(errno)));

	allowed = must(hwloc_bitmap_alloc_full());
	hwloc_get_cpubind(loaded, allowed, HWLOC_CPUBIND_THREAD);
	hwloc_bitmap_and(allowed, allowed, hwloc_topology_get_allowed_cpuset(loaded));

	cpu_limit = hwloc_bitmap_last(hwloc_topology_get_topology_cpuset(loaded)) + 1;
	cpus = must(calloc(cpu_limit, sizeof(*cpus)));
	while ((pu = hwloc_get_next_obj_by_type(loaded, HWLOC_OBJ_PU, pu)))
		cpus[pu->os_index] =
			(struct cpu){ pu,
				      hwloc_get_ancestor_obj_by_type(loaded, HWLOC_OBJ_CORE, pu),
				      cache_above(pu, 0), home_node(pu->os_index) };
}

hwloc_topology_t topology(void)
{
	if (!loaded)
		load();
	return loaded;
}

static const struct cpu *cpu_at(u32 cpu)
{
	static const struct cpu absent;

	topology();
	return cpu < cpu_limit ? &cpus[cpu] : &absent;
}

hwloc_const_cpuset_t topology_allowed(void)
{
	topology();
	return allowed;
}

bool topology_cpu_online(u32 cpu)
{
	return cpu_at(cpu)->pu;
}

bool topology_cpu_allowed(u32 cpu)
{
	return topology_cpu_online(cpu) && hwloc_bitmap_isset(allowed, cpu);
}

bool topology_node_has_memory(long long node)
{
	hwloc_obj_t object = node >= 0 && node <= INT_MAX ?
				     hwloc_get_numanode_obj_by_os_index(topology(), node) :
				     NULL;

	return object && object->attr->numanode.local_memory &&
	       hwloc_bitmap_isset(hwloc_topology_get_allowed_nodeset(loaded), node);
}

int topology_cpu_node(u32 cpu)
{
	return (int)cpu_at(cpu)->node->os_index;
}

int topology_cpu_memory_node(u32 cpu)
{
	hwloc_obj_t home = cpu_at(cpu)->node, node = NULL, nearest = home;
	struct hwloc_distances_s *distances = NULL;
	hwloc_uint64_t least = UINT64_MAX;
	unsigned int count = 1;

	if (topology_node_has_memory(home->os_index))
		return (int)home->os_index;
	hwloc_distances_get_by_type(loaded, HWLOC_OBJ_NUMANODE, &count, &distances,
				    HWLOC_DISTANCES_KIND_MEANS_LATENCY, 0);
	while ((node = hwloc_get_next_obj_by_type(loaded, HWLOC_OBJ_NUMANODE, node))) {
		hwloc_uint64_t there = node->os_index, back;

		if (distances)
			hwloc_distances_obj_pair_values(distances, home, node, &there, &back);
		if (topology_node_has_memory(node->os_index) && there < least) {
			least = there;
			nearest = node;
		}
	}
	if (distances)
		hwloc_distances_release(loaded, distances);
	return (int)nearest->os_index;
}

hwloc_obj_t topology_cache(u32 cpu, int level)
{
	return cache_above(cpu_at(cpu)->pu, level);
}

u64 topology_last_cache_size(u32 cpu)
{
	return cpu_at(cpu)->last_cache ? cpu_at(cpu)->last_cache->attr->cache.size : 0;
}

u32 topology_line_size(u32 cpu)
{
	hwloc_obj_t cache = topology_cache(cpu, 1);
	u32 line = cache ? cache->attr->cache.linesize : 0;

	return line == 128 || line == 256 ? line : 64;
}

u64 topology_cache_total(const u32 *list, u32 count, int level)
{
	hwloc_bitmap_t counted = must(hwloc_bitmap_alloc());
	u64 total = 0;

	for (u32 i = 0; i < count; i++) {
		hwloc_obj_t cache = topology_cache(list[i], level);

		if (cache && !hwloc_bitmap_isset(counted, cache->logical_index)) {
			hwloc_bitmap_set(counted, cache->logical_index);
			total += cache->attr->cache.size;
		}
	}
	hwloc_bitmap_free(counted);
	return total;
}

int topology_core_rank(u32 cpu)
{
	return hwloc_cpukinds_get_by_cpuset(topology(), cpu_at(cpu)->pu->cpuset, 0);
}

const char *topology_core_kind(u32 cpu)
{
	int kinds = hwloc_cpukinds_get_nr(topology(), 0), rank = topology_core_rank(cpu);
	struct hwloc_info_s *infos;
	unsigned int count;

	if (kinds < 2 || hwloc_cpukinds_get_info(loaded, rank, NULL, NULL, &count, &infos, 0))
		return NULL;
	for (unsigned int i = 0; i < count; i++) {
		if (!strcmp(infos[i].name, "CoreType"))
			return infos[i].value;
	}
	return rank == kinds - 1 ? "fastest" : rank ? "middle" : "slowest";
}

enum relation topology_relation(u32 a, u32 b)
{
	const struct cpu *first = cpu_at(a), *second = cpu_at(b);

	if (first->core && first->core == second->core)
		return SMT_SIBLING;
	if (first->last_cache && first->last_cache == second->last_cache)
		return SHARED_CACHE;
	return first->node == second->node ? SAME_NODE : REMOTE;
}

const char *relation_name(enum relation relation)
{
	static const char *const names[] = { "SMT sibling", "shared cache", "same node", "remote" };

	return names[relation];
}
