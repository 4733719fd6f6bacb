// SPDX-License-Identifier: GPL-2.0
/*
 * Between windows all lanes wait at the gate, preemptible, while the first one
 * judges the last window and plans the next. Only it writes to the runner.
 */
#include "pace.h"
#include "runner.h"
#include "spin.h"
#include "window.h"
#include "workers.h"

#define MAX_SAMPLES 65536
#define START_SKEW_SHARE 8
#define MAX_LIMIT_US USEC_PER_SEC
/* Patience grows only while windows are lost, as when a hypervisor holds a CPU back. */
#define MAX_PATIENCE_NS (64 * NSEC_PER_MSEC)

enum turn {
	TURN_MAIN,
	TURN_CONTROL,
	TURNS
};

struct kaliper_runner {
	struct kaliper_barrier gate;
	struct kaliper_window window;
	void *start_memory;
	struct kaliper_pace pace[TURNS];
	enum turn turn;
	u64 warmed_steps;
	u64 last_whole; /* when a window last ran to its end */
	bool needs_reset, done;

	/* Of the call in progress. */
	struct kaliper_run *request;
	struct kaliper_sample *samples;
	unsigned int kept_trips;
	u64 window_began, sampled_ticks, limit;
};

int kaliper_runner_create(struct kaliper_job *job)
{
	size_t barrier_size = kaliper_barrier_size(KALIPER_CENTRAL, job->lane_count);
	struct kaliper_runner *runner;
	void *barriers;

	runner = kvzalloc(sizeof(*runner) + KALIPER_APART + 2 * barrier_size, GFP_KERNEL);
	if (!runner)
		return -ENOMEM;
	barriers = PTR_ALIGN((void *)(runner + 1), KALIPER_APART);
	kaliper_barrier_init(&runner->gate, KALIPER_CENTRAL, job->lane_count, barriers);
	runner->start_memory = barriers + barrier_size;
	runner->window.patience = kaliper_ns_to_ticks(KALIPER_BUDGET_NS);
	runner->needs_reset = true;
	for (int turn = 0; turn < TURNS; turn++)
		kaliper_pace_init(&runner->pace[turn], job);
	/* The main loop may depend on control_ticks. */
	runner->turn = job->controlled ? TURN_CONTROL : TURN_MAIN;
	job->runner = runner;
	return 0;
}

static void plan_window(struct kaliper_job *job)
{
	struct kaliper_runner *runner = job->runner;
	const struct kaliper_run *request = runner->request;
	struct kaliper_window *window = &runner->window;
	bool mid_pair = job->controlled && runner->turn == TURN_MAIN;

	runner->done = request->windows_done == request->windows ||
		       (runner->sampled_ticks >= runner->limit && !mid_pair);
	if (runner->done)
		return;

	if (runner->needs_reset && job->probe->reset)
		job->probe->reset(job);
	runner->needs_reset = false;
	WRITE_ONCE(job->window_lost, false);
	window->loop = runner->turn == TURN_MAIN ? job->probe->window : job->probe->control;
	window->steps = runner->pace[runner->turn].steps;
	window->quiet = runner->pace[runner->turn].quiet;
	job->piloting = runner->pace[runner->turn].pilots;
	kaliper_barrier_init(&window->start, KALIPER_CENTRAL, job->lane_count,
			     runner->start_memory);
	runner->window_began = arch_clock();
}

/* Lanes that share a CPU share its clock, and take from the first start to the last end. */
static u64 window_span(const struct kaliper_job *job)
{
	u64 span = 0;

	for (unsigned int first = 0; first < job->lane_count; first += job->lanes_per_cpu) {
		u64 start = U64_MAX, end = 0;

		for (unsigned int i = first; i < first + job->lanes_per_cpu; i++) {
			const struct kaliper_lane *lane = &job->lanes[i];

			start = min(start, lane->window_start);
			end = max(end, lane->window_start + lane->sample.ticks);
		}
		span = max(span, end - start);
	}
	return span;
}

static bool seen(u32 count)
{
	return count && count != KALIPER_UNKNOWN;
}

static bool disturbed(const struct kaliper_job *job, const struct kaliper_sample *sample)
{
	/* A job that sleeps, or whose steps outlast a tick, cannot do without these. */
	bool expected = job->quiet == KALIPER_QUIET_NONE ||
			job->runner->window.quiet != job->runner->pace[job->runner->turn].wanted;

	return seen(sample->nmis) || seen(sample->smis) ||
	       (!expected && (seen(sample->irqs) || seen(sample->switches)));
}

/* A CPU that was held back at the start has missed the others' traffic, or they have missed its. */
static bool started_apart(const struct kaliper_job *job, u64 span)
{
	u64 first = U64_MAX, last = 0;

	for (unsigned int i = 0; i < job->lane_count; i++) {
		first = min(first, job->lanes[i].window_start);
		last = max(last, job->lanes[i].window_start);
	}
	return job->lanes_per_cpu == 1 && last - first > span / START_SKEW_SHARE;
}

static u32 window_flags(const struct kaliper_job *job, u64 span)
{
	const struct kaliper_runner *runner = job->runner;
	u32 flags = runner->turn == TURN_CONTROL ? KALIPER_SAMPLE_CONTROL : 0;

	if (runner->window.quiet != KALIPER_QUIET_NONE &&
	    span > kaliper_ns_to_ticks(KALIPER_BUDGET_NS))
		flags |= KALIPER_SAMPLE_OVERRUN | KALIPER_SAMPLE_DISTURBED;
	if (started_apart(job, span))
		flags |= KALIPER_SAMPLE_DISTURBED;
	for (unsigned int i = 0; i < job->lane_count; i++) {
		if (disturbed(job, &job->lanes[i].sample))
			flags |= KALIPER_SAMPLE_DISTURBED;
	}
	return flags;
}

static void keep_window(struct kaliper_job *job, u64 span, u32 flags)
{
	struct kaliper_runner *runner = job->runner;
	struct kaliper_sample *samples = runner->samples +
					 (size_t)runner->request->windows_done++ * job->lane_count;

	for (unsigned int i = 0; i < job->lane_count; i++) {
		samples[i] = job->lanes[i].sample;
		samples[i].span = span;
		samples[i].flags |= flags;
	}
	if (!(flags & KALIPER_SAMPLE_DISTURBED))
		runner->kept_trips = job->trip_count;
	if (runner->turn == TURN_CONTROL)
		job->control_ticks = span / samples->steps;
	if (job->controlled)
		runner->turn = runner->turn == TURN_MAIN ? TURN_CONTROL : TURN_MAIN;
}

static int retry_window(struct kaliper_job *job, u64 now)
{
	struct kaliper_runner *runner = job->runner;
	u64 patience = runner->window.patience;

	runner->request->timeouts++;
	runner->needs_reset = true;
	runner->window.patience = min(2 * patience, kaliper_ns_to_ticks(MAX_PATIENCE_NS));
	kaliper_pace_back_off(&runner->pace[runner->turn]);
	if (now - runner->last_whole < kaliper_ns_to_ticks(job->request.timeout_ms * NSEC_PER_MSEC))
		return 0;
	return kaliper_fail(job, -ETIMEDOUT, NULL,
			    "timed out: for %u ms a CPU was missing from every window",
			    job->request.timeout_ms);
}

static int judge_window(struct kaliper_job *job)
{
	struct kaliper_runner *runner = job->runner;
	u64 now = arch_clock(), steps = job->lanes->sample.steps, span;
	bool counts = false;
	int err = 0;

	if (READ_ONCE(job->window_lost)) {
		err = retry_window(job, now);
	} else {
		u32 flags;

		span = window_span(job);
		flags = window_flags(job, span);
		runner->last_whole = now;
		runner->request->overruns += !!(flags & KALIPER_SAMPLE_OVERRUN);
		counts = kaliper_pace_learn(&runner->pace[runner->turn], steps, span);
		if (runner->turn == TURN_MAIN) {
			counts &= runner->warmed_steps >= job->warm_steps;
			runner->warmed_steps += steps;
		}
		if (counts)
			keep_window(job, span, flags);
	}

	job->trip_count = runner->kept_trips;
	if (counts)
		runner->sampled_ticks += now - runner->window_began;
	else
		runner->request->warm_ticks += now - runner->window_began;
	return err;
}

static int gather(struct kaliper_lane *lane)
{
	return kaliper_pause(lane) ?: kaliper_barrier_meet(&lane->job->runner->gate, lane);
}

static int run_window(struct kaliper_lane *lane)
{
	struct kaliper_job *job = lane->job;
	const struct kaliper_window *window = &job->runner->window;
	const struct kaliper_probe *probe = job->probe;
	int err = 0;

	if (probe->before)
		err = probe->before(lane, window->steps) ?: gather(lane);
	if (err)
		return err;

	if (job->request.fault != KALIPER_FAULT_ABSENT || lane->index + 1 < job->lane_count)
		err = kaliper_window_time(lane, window);
	if (err && err != KALIPER_WINDOW_LOST)
		return err;

	err = gather(lane);
	if (err || !probe->after)
		return err;
	if (!READ_ONCE(job->window_lost))
		err = probe->after(lane);
	return err ?: gather(lane);
}

static int sample_lane(struct kaliper_lane *lane)
{
	struct kaliper_job *job = lane->job;
	int err;

	do {
		if (!lane->index)
			plan_window(job);
		err = gather(lane);
		if (err || job->runner->done)
			break;
		err = run_window(lane);
		if (!err && !lane->index)
			err = judge_window(job);
	} while (!err);
	return err;
}

static int check_request(const struct kaliper_job *job, struct kaliper_run *request)
{
	u32 most = min_t(u32, KALIPER_MAX_WINDOWS, MAX_SAMPLES / job->lane_count);

	if (request->reserved)
		return kaliper_error(&request->error, -EINVAL, "reserved", "is not zero");
	if (!request->windows || request->windows > most)
		return kaliper_error(&request->error, -EINVAL, "windows", "%u is outside 1 to %u",
				     request->windows, most);
	if (request->trip_room > KALIPER_MAX_TRIPS)
		return kaliper_error(&request->error, -EINVAL, "trip_room", "is more than %d",
				     KALIPER_MAX_TRIPS);
	if (request->limit_us > MAX_LIMIT_US)
		return kaliper_error(&request->error, -EINVAL, "limit_us", "is more than a second");
	return 0;
}

static int sample(struct kaliper_job *job, struct kaliper_run *request)
{
	struct kaliper_runner *runner = job->runner;
	int err;

	runner->request = request;
	runner->limit = kaliper_ns_to_ticks((request->limit_us ?: MAX_LIMIT_US) * NSEC_PER_USEC);
	runner->sampled_ticks = 0;
	runner->kept_trips = 0;
	runner->last_whole = arch_clock();
	job->trip_count = 0;
	job->trip_room = request->trip_room;

	err = kaliper_workers_run(job, sample_lane);

	job->trip_room = 0;
	if (err) {
		request->windows_done = 0;
		request->error = job->error;
		return err;
	}
	request->trip_count = job->trip_count;
	request->steps_per_op = job->steps_per_op;
	return 0;
}

int kaliper_runner_run(struct kaliper_job *job, struct kaliper_run *request)
{
	size_t window_size = job->lane_count * sizeof(struct kaliper_sample);
	struct kaliper_sample *samples;
	int err = check_request(job, request);

	if (err)
		return err;
	samples = kvmalloc(request->windows * window_size + request->trip_room * sizeof(u64),
			   GFP_KERNEL);
	if (!samples)
		return -ENOMEM;
	job->runner->samples = samples;
	job->trips = (void *)samples + request->windows * window_size;

	err = sample(job, request);
	if (!err && (copy_to_user(u64_to_user_ptr(request->samples), samples,
				  request->windows_done * window_size) ||
		     copy_to_user(u64_to_user_ptr(request->trips), job->trips,
				  request->trip_count * sizeof(u64))))
		err = -EFAULT;
	kvfree(samples);
	return err;
}
