/* SPDX-License-Identifier: GPL-2.0 */
/* Which CPUs a sweep's jobs run on. */
#ifndef KALIPER_CPUS_H
#define KALIPER_CPUS_H

#include <jansson.h>

#include "cli/command.h"
#include "probe.h"

/* In one sweep; every pair of 576 CPUs fits. */
#define MAX_POINTS 400000

/* The CPUs of one job, in the order of their roles. */
struct cpu_group {
	u32 *cpus;
	u32 count;
};

struct cpu_groups {
	struct cpu_group *at;
	size_t count;
	enum {
		GROUPS_ONE,
		GROUPS_BY_NODE,
		GROUPS_BY_PAIR
	} kind;
};

/* Reads the kernel's list syntax, and keeps its order. Returns NULL, or a new message. */
char *cpu_list_parse(const char *text, struct cpu_group *group);

/* A new string in that syntax. */
char *cpu_list_format(const struct cpu_group *group);

/* From --cpus, --reverse, --matrix and --all. Returns an enum status. */
int cpu_groups_plan(struct cpu_groups *groups, const struct invocation *call, u64 seed,
		    json_t *notices);
void cpu_groups_free(struct cpu_groups *groups);

#endif
