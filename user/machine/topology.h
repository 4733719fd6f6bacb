/* SPDX-License-Identifier: GPL-2.0 */
/* CPUs, caches and nodes, by the numbers that the operating system gives them. */
#ifndef KALIPER_TOPOLOGY_H
#define KALIPER_TOPOLOGY_H

#include <hwloc.h>

#include "platform.h"

#define CACHE_LEVELS 4

/* Loaded on first use; HWLOC_SYNTHETIC and HWLOC_XMLFILE describe another machine. */
hwloc_topology_t topology(void);

/* The CPUs of this process's affinity mask and cpuset. */
hwloc_const_cpuset_t topology_allowed(void);

bool topology_cpu_online(u32 cpu);
bool topology_cpu_allowed(u32 cpu);

/* Whether it has any that this process may use. */
bool topology_node_has_memory(long long node);

int topology_cpu_node(u32 cpu);

/* The CPU's own node, or the nearest one if that has no memory. */
int topology_cpu_memory_node(u32 cpu);

/* The data cache of @level above @cpu, or NULL. */
hwloc_obj_t topology_cache(u32 cpu, int level);

/* The size of the last cache above @cpu, or 0 if it is unknown. */
u64 topology_last_cache_size(u32 cpu);
u32 topology_line_size(u32 cpu);

/* The size of all caches of @level that @cpus reach. */
u64 topology_cache_total(const u32 *cpus, u32 count, int level);

/* Greater for faster kinds of core. */
int topology_core_rank(u32 cpu);

/* The kind of core, or NULL if all are alike. */
const char *topology_core_kind(u32 cpu);

enum relation {
	SMT_SIBLING,
	SHARED_CACHE,
	SAME_NODE,
	REMOTE,
	RELATIONS
};

enum relation topology_relation(u32 a, u32 b);
const char *relation_name(enum relation relation);

#endif
