// SPDX-License-Identifier: GPL-2.0
/* A job's life from its regions being there to its end. */
#include "runner.h"
#include "spin.h"
#include "workers.h"

/* A microsecond or two of polling either way; an uncached read takes that long itself. */
#define CACHED_POLLS 4096
#define UNCACHED_POLLS 16

void kaliper_job_stop(struct kaliper_job *job, int code, const char *argument, const char *format,
		      ...)
{
	va_list args;

	if (cmpxchg(&job->status, 0, code))
		return;
	va_start(args, format);
	kaliper_error_vset(&job->error, argument, format, args);
	va_end(args);
}

static struct kaliper_value *fact_named(struct kaliper_job *job, const char *name)
{
	struct kaliper_value *fact = job->facts;

	while (fact->name[0] && strcmp(fact->name, name) &&
	       fact < job->facts + KALIPER_MAX_FACTS - 1)
		fact++;
	if (!fact->name[0])
		job->fact_count++;
	memset(fact, 0, sizeof(*fact));
	kaliper_set_text(fact->name, name);
	return fact;
}

void kaliper_fact(struct kaliper_job *job, const char *name, u64 number)
{
	fact_named(job, name)->number = number;
}

void kaliper_fact_word(struct kaliper_job *job, const char *name, const char *word)
{
	struct kaliper_value *fact = fact_named(job, name);

	kaliper_set_text(fact->word, word);
}

static int check_cpus(struct kaliper_job *job)
{
	for (unsigned int i = 0; i < job->cpu_count; i++) {
		u32 cpu = job->cpus[i];

		if (!host_cpu_online(cpu))
			return kaliper_fail(job, -EINVAL, "cpus", "CPU %u is not online", cpu);
		if (!host_cpu_allowed(cpu))
			return kaliper_fail(job, -EPERM, "cpus",
					    "CPU %u is outside the caller's affinity", cpu);
	}
	return 0;
}

static int make_lanes(struct kaliper_job *job)
{
	size_t lane_state = round_up(job->probe->lane_state_size, KALIPER_APART);
	size_t each = sizeof(*job->lanes) + lane_state;
	unsigned int polls = CACHED_POLLS;
	void *states;

	job->memory = kvzalloc(KALIPER_APART + job->lane_count * each + job->probe->state_size,
			       GFP_KERNEL);
	if (!job->memory)
		return -ENOMEM;
	job->lanes = PTR_ALIGN(job->memory, KALIPER_APART);
	states = job->lanes + job->lane_count;
	job->state = states + job->lane_count * lane_state;

	for (unsigned int i = 0; i < job->need_count; i++) {
		if (job->views[i].region->uncached)
			polls = UNCACHED_POLLS;
	}
	for (unsigned int i = 0; i < job->lane_count; i++) {
		struct kaliper_lane *lane = &job->lanes[i];

		lane->job = job;
		lane->index = i;
		lane->cpu = job->cpus[i / job->lanes_per_cpu];
		lane->state = states + i * lane_state;
		lane->quiet = KALIPER_QUIET_NONE;
		lane->phase = KALIPER_NO_PHASE;
		lane->polls = polls;
	}
	return 0;
}

static u64 counter_cost(struct host_counter *counter)
{
	u64 least = U64_MAX, value;

	for (int i = 0; i < 4; i++) {
		u64 start = arch_clock();

		host_counter_read(counter, &value);
		least = min(least, arch_clock() - start);
	}
	return least;
}

static int prepare_lane(struct kaliper_lane *lane)
{
	static const struct kaliper_event cycles = { .type = PERF_TYPE_HARDWARE,
						     .config = PERF_COUNT_HW_CPU_CYCLES };
	const struct kaliper_job *job = lane->job;

	/* The first lane's counts stand for the job, which leaves the other PMUs alone. */
	if (!lane->index && job->may_count) {
		lane->cycles = host_counter_open(lane->cpu, &cycles);
		if (lane->cycles)
			lane->counter_cost = counter_cost(lane->cycles);
		for (u32 i = 0; i < job->request.event_count; i++)
			lane->events[i] = host_counter_open(lane->cpu, &job->request.events[i]);
	}
	return job->probe->prepare ? job->probe->prepare(lane) : 0;
}

int kaliper_job_start(struct kaliper_job *job)
{
	int err;

	job->may_count = host_may_count();
	if (job->request.event_count && !job->may_count)
		return kaliper_fail(job, -EPERM, "events", "counting takes CAP_PERFMON");

	err = check_cpus(job) ?: make_lanes(job);
	if (err)
		return err;
	job->set_up = true;
	if (job->probe->setup)
		err = job->probe->setup(job);
	return err				  ?:
		       kaliper_runner_create(job) ?:
		       kaliper_workers_start(job) ?:
						    kaliper_workers_run(job, prepare_lane);
}

int kaliper_job_verify(struct kaliper_job *job)
{
	int err = job->status;

	if (!err && job->probe->verify)
		err = kaliper_workers_run(job, job->probe->verify);
	for (unsigned int i = 0; !err && i < job->need_count; i++) {
		const struct kaliper_view *view = &job->views[i];

		if (view->keep_contents && !view->region->device)
			view->region->contents = view->contents;
	}
	return err;
}

void kaliper_job_free(struct kaliper_job *job)
{
	if (job->lanes) {
		kaliper_workers_stop(job);
		host_counter_close(job->lanes->cycles);
		for (unsigned int i = 0; i < KALIPER_MAX_EVENTS; i++)
			host_counter_close(job->lanes->events[i]);
	}
	if (job->set_up && job->probe->teardown)
		job->probe->teardown(job);
	for (unsigned int i = 0; job->views && i < job->need_count; i++) {
		if (job->views[i].region)
			job->views[i].region->in_use = false;
	}
	kvfree(job->runner);
	kvfree(job->memory);
	kvfree(job->views);
	kvfree(job->needs);
	kvfree(job->cpus);
	kvfree(job);
}
