/* SPDX-License-Identifier: GPL-2.0 */
/* One command's plan: every point that it will measure, all checked beforehand. */
#ifndef KALIPER_SWEEP_H
#define KALIPER_SWEEP_H

#include "measure/axis.h"
#include "measure/cpus.h"
#include "measure/events.h"

/* The probe's parameters by their index, then the common ones. */
#define AXES (KALIPER_MAX_ARGS + COMMON_AXES)
#define COMMON(axis) (KALIPER_MAX_ARGS + (axis))

struct settings {
	u64 seed;
	double precision; /* as a fraction */
	u64 time_cap; /* ns for each point */
	bool time_given;
	u32 timeout_ms;
};

/* One way to run a point: its only one, or one of the rivals for "best". */
struct trial {
	const char *rival;
	struct tally *tally;
};

struct point {
	const struct cpu_group *group;
	u16 index[AXES];
	u32 unused; /* bits of parameters that do not apply */
	u32 lanes;
	u64 bytes, largest_region;
	u64 estimate, spent; /* ns */
	u64 setting_up; /* ns, besides @spent: warming the clock, the first visit and the race */
	struct trial *trials; /* those still in the running */
	u32 trial_count;
	u32 visits;
	bool done;
	char *error;
};

struct sweep {
	const struct kaliper_probe *probe;
	struct settings settings;
	struct events events;
	u32 fault, phases;
	bool run_phases; /* show where the whole run's time went, too */
	bool reversed;
	struct axis axes[AXES]; /* those that the probe lacks are empty */
	u8 nesting[AXES]; /* the axes that it has, outermost first */
	size_t depth;
	struct cpu_groups groups;
	struct point *points; /* in the order asked for */
	size_t count;
	json_t *notices;
};

extern const char *const fault_names[];

bool sweep_has_common(const struct kaliper_probe *probe, enum common_axis axis);

/* Bytes of RAM that the regions of one job may take. */
u64 usable_memory(const struct backend *backend);

/* Returns an enum status; sweep_free() is due either way. */
int sweep_plan(struct sweep **sweep, const struct invocation *call, const struct settings *settings,
	       struct backend *backend);
void sweep_free(struct sweep *sweep);

/* Fills the sweep's points from its axes and groups. Returns an enum status. */
int points_plan(struct sweep *sweep, u64 memory);

/*
 * Whether a point that the engine refused with @err is only left out, as a default
 * or as one corner of a matrix; if so, this adds the notice.
 */
bool sweep_leaves_out(const struct sweep *sweep, int err, const struct kaliper_error *error);

/* A new line for an engine's error, with its argument spelled as an option. */
char *error_line(int err, const struct kaliper_error *error);

static inline const struct kaliper_value *point_value(const struct sweep *sweep,
						      const struct point *point, int axis)
{
	return &sweep->axes[axis].values[point->index[axis]];
}

/* A point as the engine takes it. */
struct job {
	struct kaliper_setup setup;
	struct kaliper_value args[KALIPER_MAX_ARGS];
	struct kaliper_need *needs;
	struct kaliper_alloc *regions; /* what to ask for, for each need */
};

/* Returns 0 or a negative errno, with job->setup.error; job_free() is due either way. */
int job_plan(struct job *job, const struct sweep *sweep, const struct point *point,
	     const char *rival);
void job_free(struct job *job);

#endif
