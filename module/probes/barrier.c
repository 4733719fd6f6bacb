// SPDX-License-Identifier: GPL-2.0
/* The cost of a barrier, and how much of it a late CPU hides or adds. */
#include "list.h"
#include "spin.h"

enum {
	ALGO,
	LATE,
	LATE_CPU,
	DELAY,
	POLLS,
	SPIN
};
enum late {
	ON_TIME,
	LATE_NOTIFY,
	LATE_WAIT
};
enum {
	DELAYED
};

#define AUDIT_ROUNDS 4
#define AUDIT_DELAY_NS (5 * NSEC_PER_USEC)

static const struct kaliper_param params[] = {
	[ALGO] = {
		.name = "algo",
		.help = "the algorithm",
		.kind = KALIPER_CHOICE,
		.words = KALIPER_WORDS("central", "dissemination", "tree"),
		.sweep = "all",
	},
	[LATE] = {
		.name = "late",
		.help = "the call before which one CPU is delayed",
		.kind = KALIPER_CHOICE,
		.words = KALIPER_WORDS("none", "notify", "wait"),
	},
	[LATE_CPU] = {
		.name = "late-cpu",
		.help = "the late CPU, by its position in --cpus",
		.kind = KALIPER_LANE,
		.max = KALIPER_MAX_LANES - 1,
		.sweep = "all",
	},
	[DELAY] = {
		.name = "delay",
		.help = "how late it is; auto is twice the baseline",
		.kind = KALIPER_TIME,
		.min = 1,
		.max = KALIPER_MAX_DELAY_NS,
		.fallback = KALIPER_OTHER,
		.words = KALIPER_WORDS("auto"),
	},
	[POLLS] = {
		.name = "polls",
		.help = "times that it makes progress during a late wait",
		.kind = KALIPER_NUMBER,
		.max = 1024,
	},
	[SPIN] = KALIPER_SPIN_PARAM,
	{},
};

static const struct kaliper_counter counters[] = {
	[DELAYED] = { .name = "delayed", .kind = KALIPER_TICKS },
	{},
};

static const struct kaliper_figure figures[] = {
	{ .name = "baseline_ns", .unit = "ns", .plus = TERM_CONTROL },
	{ .name = "delay_ns", .unit = "ns", .plus = TERM_COUNTER(DELAYED) },
	{ .name = "net_ns", .unit = "ns", .plus = TERM_TIME, .minus = TERM_COUNTER(DELAYED) },
	{
		.name = "net_share",
		.unit = "%",
		.plus = TERM_TIME,
		.minus = TERM_COUNTER(DELAYED),
		.over = TERM_CONTROL,
	},
	{},
};

static const struct kaliper_summary summaries[] = {
	{
		.name = "late",
		.title = "Cost net of the delay, over the late CPUs",
		.kind = KALIPER_SPREAD,
		.column = "net_ns",
		.axis = "late-cpu",
	},
	{
		.name = "late_share",
		.title = "The same, as a share of the baseline",
		.kind = KALIPER_SPREAD,
		.column = "net_share",
		.axis = "late-cpu",
	},
	{},
};

/* Rounds that this lane has come to while it was audited. */
struct attendance {
	u64 round;
};

static int barrier_plan(struct kaliper_job *job)
{
	enum late late = job->arg[LATE];

	kaliper_need(job, "", kaliper_barrier_size(job->arg[ALGO], job->cpu_count), 0);
	if (late != LATE_WAIT) {
		job->unused = BIT(POLLS) | (late == ON_TIME ? BIT(LATE_CPU) | BIT(DELAY) : 0);
		job->arg[POLLS] = 0;
	}
	job->controlled = late != ON_TIME;
	job->long_steps = job->controlled && job->arg[DELAY] != KALIPER_OTHER;
	return 0;
}

static int barrier_prepare(struct kaliper_lane *lane)
{
	kaliper_spin_style(lane, SPIN);
	return 0;
}

static void barrier_reset(struct kaliper_job *job)
{
	kaliper_barrier_init(job->state, job->arg[ALGO], job->lane_count, job->views->memory);
}

static int barrier_control(struct kaliper_lane *lane, u64 steps)
{
	const struct kaliper_barrier barrier = *(struct kaliper_barrier *)lane->job->state;
	int err = 0;

	while (!err && steps--)
		err = kaliper_barrier_meet(&barrier, lane);
	return err;
}

static int come_late(struct kaliper_lane *lane, u64 piece, u64 *spent)
{
	const struct kaliper_job *job = lane->job;
	const struct kaliper_barrier *barrier = job->state;
	int err;

	if (job->arg[LATE] == LATE_NOTIFY)
		return kaliper_delay(lane, piece, spent) ?: kaliper_barrier_meet(barrier, lane);

	kaliper_barrier_notify(barrier, lane);
	err = kaliper_delay(lane, piece, spent);
	for (u64 poll = 0; !err && poll < job->arg[POLLS]; poll++) {
		kaliper_barrier_poll(barrier, lane);
		err = kaliper_delay(lane, piece, spent);
	}
	return err ?: kaliper_barrier_wait(barrier, lane);
}

static int barrier_window(struct kaliper_lane *lane, u64 steps)
{
	const struct kaliper_job *job = lane->job;
	u64 delay, spent = 0;
	int err = 0;

	if (job->arg[LATE] == ON_TIME || lane->index != job->arg[LATE_CPU])
		return barrier_control(lane, steps);

	/* A baseline that something disturbed must not stretch a masked window. */
	if (job->arg[DELAY] == KALIPER_OTHER)
		delay = min(2 * job->control_ticks, kaliper_ns_to_ticks(100 * NSEC_PER_USEC));
	else
		delay = kaliper_ns_to_ticks(job->arg[DELAY]);
	while (!err && steps--)
		err = come_late(lane, delay / (job->arg[POLLS] + 1), &spent);
	kaliper_count(lane, DELAYED, spent);
	return err;
}

static int check_attendance(struct kaliper_lane *lane, u64 round)
{
	struct kaliper_job *job = lane->job;

	for (unsigned int i = 0; i < job->lane_count; i++) {
		const struct attendance *other = job->lanes[i].state;

		if (READ_ONCE(other->round) < round)
			return kaliper_fail(
				job, -EIO, NULL,
				"verification failed: CPU %u left a round before CPU %u came",
				lane->cpu, job->lanes[i].cpu);
	}
	return 0;
}

/*
 * Looking at the others would cost the timed rounds a line transfer each. So
 * after every window the same barrier runs on, audited, with each CPU late in turn.
 */
static int barrier_after(struct kaliper_lane *lane)
{
	const struct kaliper_barrier *barrier = lane->job->state;
	struct attendance *own = lane->state;
	u64 spent = 0;
	int err = 0;

	for (int i = 0; !err && i < AUDIT_ROUNDS; i++) {
		u64 round = own->round + 1;

		if (round % barrier->lanes == lane->index)
			err = kaliper_delay(lane, kaliper_ns_to_ticks(AUDIT_DELAY_NS), &spent);
		WRITE_ONCE(own->round, round);
		kaliper_barrier_notify(barrier, lane);
		if (kaliper_sabotaged(lane->job))
			err = err ?: check_attendance(lane, round);
		err = err ?: kaliper_barrier_wait(barrier, lane) ?: check_attendance(lane, round);
	}
	return err;
}

const struct kaliper_probe kaliper_probe_barrier = {
	.name = "barrier",
	.help = "split-phase barriers, on time and with one CPU late",
	.params = params,
	.counters = counters,
	.figures = figures,
	.summaries = summaries,
	.min_cpus = 2,
	.max_cpus = KALIPER_MAX_LANES,
	.flags = KALIPER_VERIFIES | KALIPER_ALL_CPUS,
	.state_size = sizeof(struct kaliper_barrier),
	.lane_state_size = sizeof(struct attendance),
	.plan = barrier_plan,
	.prepare = barrier_prepare,
	.reset = barrier_reset,
	.window = barrier_window,
	.control = barrier_control,
	.after = barrier_after,
};
