/* SPDX-License-Identifier: GPL-2.0 */
/* A job is one probe with its arguments, CPUs and regions; a lane is one thread of it. */
#ifndef KALIPER_JOB_H
#define KALIPER_JOB_H

#include "barrier.h"
#include "clock.h"
#include "error.h"
#include "probe.h"
#include "region.h"

/* Far enough apart that no line, nor a pair fetched together, is shared. */
#define KALIPER_APART 128

struct kaliper_lane {
	struct kaliper_job *job;
	unsigned int index;
	u32 cpu;
	void *state; /* the probe's */
	struct kaliper_sample sample; /* of the window that is open */

	/* The rest is the engine's. */
	enum kaliper_quiet quiet;
	bool vector_held, relaxed;
	unsigned int polls; /* of a flag, between looks at the clock */
	u64 deadline, last_check, seen_progress;
	unsigned int phase;
	u64 phase_start, window_start;
	u64 counter_cost; /* ticks for one reading of the cycle counter */
	struct host_counter *cycles, *events[KALIPER_MAX_EVENTS];
	struct host_thread *thread;
	struct completion go, done;
} __aligned(KALIPER_APART);

struct kaliper_job {
	const struct kaliper_probe *probe;
	struct kaliper_setup request; /* with its defaults filled in */
	u64 arg[KALIPER_MAX_ARGS];
	char word[KALIPER_MAX_ARGS][KALIPER_NAME_LEN];
	u32 *cpus;
	unsigned int cpu_count, lane_count, need_count;
	struct kaliper_need *needs;
	struct kaliper_view *views; /* one for each need, from setup() on */
	struct kaliper_lane *lanes;
	void *state; /* the probe's */

	/* The job's shape, which the probe may change until prepare(). */
	enum kaliper_quiet quiet; /* at KALIPER_QUIET_NONE, interrupts do not disturb */
	unsigned int lanes_per_cpu; /* in plan() only */
	u32 unused; /* bits of parameters without effect; in plan() only */
	u64 steps_per_op;
	u64 min_steps, max_steps; /* in one window */
	u64 warm_steps; /* to run before any sample counts */
	bool vector; /* windows use vector registers */
	bool long_steps; /* one may exceed the budget: try it unmasked first */
	bool uneven_steps; /* they differ in length, so @piloting must be heeded */
	bool controlled;
	bool time_phases;

	bool piloting; /* this window decides whether to mask: take the longest step there is */
	u64 control_ticks; /* for one step, in the latest control window */

	/* The rest is the engine's. */
	struct kaliper_runner *runner;
	int (*task)(struct kaliper_lane *lane);
	void *memory; /* holds lanes, their states and the probe's */
	bool set_up, may_count;
	u64 *trips;
	unsigned int trip_count, trip_room;
	struct kaliper_value facts[KALIPER_MAX_FACTS];
	unsigned int fact_count;
	struct kaliper_error error;
	int status; /* the first error; once set, every wait ends */
	bool window_lost; /* a lane gave up on this window */
	u64 progress;
};

/* Ends the job. The first failure's text is kept; the value is @code. */
#define kaliper_fail(job, code, argument, ...) \
	(kaliper_job_stop(job, code, argument, __VA_ARGS__), (code))
__printf(4, 5) void kaliper_job_stop(struct kaliper_job *job, int code, const char *argument,
				     const char *format, ...);

/* Refuses two arguments that cannot go together; either may be -1. */
int kaliper_refuse(struct kaliper_job *job, int param, int other, const char *why);

/* A job may have a region for each CPU, and this many more. */
#define KALIPER_SHARED_NEEDS 4

/* In plan(): asks for the next region, near a lane. */
void kaliper_need(struct kaliper_job *job, const char *name, u64 size, unsigned int lane);

/* The same, for what must not be in device memory. */
void kaliper_need_ram(struct kaliper_job *job, const char *name, u64 size, unsigned int lane);

/* The same, unless the argument of the KALIPER_PLACE @param names a node or a device. */
void kaliper_need_at(struct kaliper_job *job, const char *name, u64 size, unsigned int lane,
		     unsigned int param);

/* States a fact for the result's row, replacing one of that name; from one thread only. */
void kaliper_fact(struct kaliper_job *job, const char *name, u64 number);
void kaliper_fact_word(struct kaliper_job *job, const char *name, const char *word);

static inline void kaliper_fact_bool(struct kaliper_job *job, const char *name, bool truth)
{
	kaliper_fact_word(job, name, truth ? "true" : "false");
}

/* Whether the probe should spoil its own work, to show that it is checked. */
static inline bool kaliper_sabotaged(const struct kaliper_job *job)
{
	return job->request.fault == KALIPER_FAULT_CORRUPT;
}

static inline void kaliper_count(struct kaliper_lane *lane, unsigned int counter, u64 amount)
{
	lane->sample.counters[counter] += amount;
	lane->sample.counted |= BIT(counter);
}

/* Records the time of one operation, for percentiles; on the first lane only. */
static inline void kaliper_trip(struct kaliper_lane *lane, u64 ticks)
{
	struct kaliper_job *job = lane->job;

	if (job->trip_count < job->trip_room)
		job->trips[job->trip_count++] = ticks;
}

#define KALIPER_NO_PHASE KALIPER_MAX_COUNTERS

/* Ends the lane's present phase and enters @phase. A parent's own time is its remainder. */
static inline void kaliper_phase(struct kaliper_lane *lane, unsigned int phase)
{
	u64 now;

	if (!lane->job->time_phases)
		return;
	now = arch_clock_unordered();
	if (lane->phase != KALIPER_NO_PHASE)
		kaliper_count(lane, lane->phase, now - lane->phase_start);
	lane->phase = phase;
	lane->phase_start = now;
}

/* For the session. After a failure, the job's error says why. */
int kaliper_job_plan(struct kaliper_job *job, const struct kaliper_setup *request);
int kaliper_job_start(struct kaliper_job *job);
int kaliper_job_verify(struct kaliper_job *job);
void kaliper_job_free(struct kaliper_job *job);

#endif
