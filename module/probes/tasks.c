// SPDX-License-Identifier: GPL-2.0
/*
 * Rounds of arithmetic, each followed by one synchronisation. The control loop
 * does the arithmetic alone, so the difference is what synchronising costs.
 */
#include "list.h"
#include "loops.h"
#include "spin.h"

enum {
	SYNC,
	WORK,
	ROUNDS,
	TASKS,
	SHARED,
	HOLD
};
enum sync {
	NONE,
	SPINLOCK,
	MUTEX,
	YIELD
};

#define PAUSE_WORK (1 << 18)

static const struct kaliper_param params[] = {
	[SYNC] = {
		.name = "sync",
		.help = "what follows each round's work",
		.kind = KALIPER_CHOICE,
		.words = KALIPER_WORDS("none", "spinlock", "mutex", "yield"),
		.sweep = "spinlock,mutex,yield",
	},
	[WORK] = {
		.name = "work",
		.help = "dependent multiply-adds in a round",
		.kind = KALIPER_NUMBER,
		.min = 1,
		.max = 1 << 26,
		.fallback = 256,
		.sweep = "1,4,16,64,256,1K,4K,16K",
	},
	[ROUNDS] = {
		.name = "rounds",
		.help = "rounds before all tasks meet at a barrier",
		.kind = KALIPER_NUMBER,
		.min = 1,
		.max = 1 << 30,
		.fallback = 1000,
	},
	[TASKS] = {
		.name = "tasks",
		.help = "tasks on each CPU",
		.kind = KALIPER_NUMBER,
		.min = 1,
		.max = 64,
		.fallback = 1,
	},
	[SHARED] = {
		.name = "shared",
		.help = "all tasks take one lock, not each its own",
		.kind = KALIPER_SWITCH,
		.words = KALIPER_WORDS("no", "yes"),
	},
	[HOLD] = {
		.name = "hold",
		.help = "time spent inside each synchronisation",
		.kind = KALIPER_TIME,
		.max = KALIPER_MAX_DELAY_NS,
	},
	{},
};

static const struct kaliper_figure figures[] = {
	{ .name = "work_ns", .unit = "ns", .plus = TERM_CONTROL },
	{ .name = "overhead_ns", .unit = "ns", .plus = TERM_TIME, .minus = TERM_CONTROL },
	{
		.name = "task_overhead_ns",
		.unit = "ns",
		.plus = TERM_LANE_MEAN,
		.minus = TERM_CONTROL_LANE_MEAN,
	},
	{
		.name = "summed_overhead_ns",
		.unit = "ns",
		.plus = TERM_LANE_SUM,
		.minus = TERM_CONTROL_LANE_SUM,
	},
	{
		.name = "efficiency",
		.unit = "%",
		.plus = TERM_CONTROL,
		.over = TERM_TIME,
		.headline = true,
	},
	{},
};

static const struct kaliper_summary summaries[] = {
	{
		.name = "half",
		.title = "Smallest task that is 50% efficient",
		.kind = KALIPER_REACH,
		.column = "efficiency",
		.axis = "work",
		.limit = 50,
	},
	{
		.name = "most",
		.title = "Smallest task that is 90% efficient",
		.kind = KALIPER_REACH,
		.column = "efficiency",
		.axis = "work",
		.limit = 90,
	},
	{},
};

struct lock {
	u64 tickets, serving;
	struct mutex mutex;
	u64 entries; /* a plain count, which loses some unless the lock excludes */
} __aligned(KALIPER_APART);

struct task {
	struct lock lock;
	u64 x, round, entries;
};

static bool locks(const struct kaliper_job *job)
{
	return job->arg[SYNC] == SPINLOCK || job->arg[SYNC] == MUTEX;
}

static int tasks_plan(struct kaliper_job *job)
{
	job->lanes_per_cpu = job->arg[TASKS];
	if (job->arg[SYNC] >= MUTEX || job->arg[TASKS] > 1)
		job->quiet = KALIPER_QUIET_NONE;
	job->unused = locks(job) ? 0 : BIT(SHARED);
	job->controlled = true;
	job->long_steps = true;
	kaliper_need(job, "",
		     kaliper_barrier_size(KALIPER_CENTRAL, job->cpu_count * job->lanes_per_cpu), 0);
	return 0;
}

static void tasks_reset(struct kaliper_job *job)
{
	kaliper_barrier_init(job->state, KALIPER_CENTRAL, job->lane_count, job->views->memory);
	for (unsigned int i = 0; i < job->lane_count; i++) {
		struct task *task = job->lanes[i].state;

		*task = (struct task){ .x = job->request.seed };
		mutex_init(&task->lock.mutex);
	}
}

static __always_inline int work(struct kaliper_lane *lane, struct task *task, u64 steps)
{
	int err = 0;

	for (; unlikely(steps > PAUSE_WORK) && !err; steps -= PAUSE_WORK) {
		task->x = loop_work(PAUSE_WORK, task->x);
		err = kaliper_pause(lane);
	}
	if (!err)
		task->x = loop_work(steps, task->x);
	return err;
}

static __always_inline int hold(struct kaliper_lane *lane, u64 ticks)
{
	u64 spent = 0;

	return ticks ? kaliper_delay(lane, ticks, &spent) : 0;
}

static int synchronise(struct kaliper_lane *lane, struct lock *lock, enum sync sync, u64 ticks)
{
	u64 ticket;
	int err;

	switch (sync) {
	case SPINLOCK:
		/* A ticket lock of our own, as the kernel's has no deadline. */
		ticket = kaliper_increment_release(&lock->tickets);
		err = kaliper_spin_until(lane, &lock->serving, ticket);
		if (err)
			return err;
		lock->entries++;
		err = hold(lane, ticks);
		/* Release: the next holder sees the count. */
		smp_store_release(&lock->serving, ticket + 1);
		return err;
	case MUTEX:
		mutex_lock(&lock->mutex);
		lock->entries++;
		err = READ_ONCE(lane->job->status) ?: hold(lane, ticks);
		mutex_unlock(&lock->mutex);
		return err;
	case YIELD:
		yield();
		return READ_ONCE(lane->job->status) ?: hold(lane, ticks);
	default:
		return hold(lane, ticks);
	}
}

static int tasks_window(struct kaliper_lane *lane, u64 steps)
{
	const struct kaliper_job *job = lane->job;
	struct task *task = lane->state, *owner = job->arg[SHARED] ? job->lanes->state : task;
	u64 ticks = kaliper_ns_to_ticks(job->arg[HOLD]);
	int err = 0;

	task->entries += locks(job) ? steps : 0;
	while (!err && steps--) {
		err = work(lane, task, job->arg[WORK]) ?:
			      synchronise(lane, &owner->lock, job->arg[SYNC], ticks);
		if (!err && ++task->round == job->arg[ROUNDS]) {
			task->round = 0;
			err = kaliper_barrier_meet(job->state, lane);
		}
	}
	return err;
}

static int tasks_control(struct kaliper_lane *lane, u64 steps)
{
	int err = 0;

	while (!err && steps--)
		err = work(lane, lane->state, lane->job->arg[WORK]);
	return err;
}

static int tasks_verify(struct kaliper_lane *lane)
{
	struct kaliper_job *job = lane->job;
	u64 missing = kaliper_sabotaged(job);

	for (unsigned int i = 0; !lane->index && i < job->lane_count; i++) {
		const struct task *task = job->lanes[i].state;

		missing += task->entries - task->lock.entries;
	}
	if (missing)
		return kaliper_fail(job, -EIO, NULL,
				    "verification failed: a lock let two tasks in");
	return 0;
}

const struct kaliper_probe kaliper_probe_tasks = {
	.name = "tasks",
	.help = "work against the cost of synchronising; ns is for one round",
	.params = params,
	.figures = figures,
	.summaries = summaries,
	.events = "instructions",
	.min_cpus = 1,
	.max_cpus = KALIPER_MAX_LANES,
	.flags = KALIPER_VERIFIES | KALIPER_ALL_CPUS | KALIPER_RATE_FIRST,
	.state_size = sizeof(struct kaliper_barrier),
	.lane_state_size = sizeof(struct task),
	.plan = tasks_plan,
	.reset = tasks_reset,
	.window = tasks_window,
	.control = tasks_control,
	.verify = tasks_verify,
};
