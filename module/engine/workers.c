// SPDX-License-Identifier: GPL-2.0
#include "spin.h"
#include "workers.h"

/* How often the caller looks for signals, lost CPUs and lost devices while it sleeps. */
#define WATCH_MS 10
/* Lanes time each other out. This much later, it is taken that none of them is running. */
#define STARVED_MS(timeout_ms) (2 * (timeout_ms) + 1000)

static int went_offline(struct kaliper_job *job, u32 cpu)
{
	return kaliper_fail(job, -ENODEV, "cpus", "CPU %u went offline", cpu);
}

/* Unplugging a CPU moves its threads, and they do not come back. */
static int check_place(struct kaliper_lane *lane)
{
	return host_thread_is_on(lane->cpu) ? 0 : went_offline(lane->job, lane->cpu);
}

static void work(void *arg)
{
	struct kaliper_lane *lane = arg;
	struct kaliper_job *job = lane->job;

	for (;;) {
		int err;

		kaliper_wait_idle(&lane->go);
		if (!job->task) {
			complete(&lane->done);
			return;
		}
		err = check_place(lane)		  ?:
			      kaliper_pause(lane) ?:
			      job->task(lane)	  ?:
						    check_place(lane);
		if (err)
			kaliper_job_stop(job, err, NULL, "CPU %u failed with error %d", lane->cpu,
					 err);
		complete(&lane->done);
	}
}

int kaliper_workers_start(struct kaliper_job *job)
{
	for (unsigned int i = 0; i < job->lane_count; i++) {
		struct kaliper_lane *lane = &job->lanes[i];
		int err;

		init_completion(&lane->go);
		init_completion(&lane->done);
		err = host_thread_start(&lane->thread, lane->cpu, work, lane);
		if (err)
			return kaliper_fail(job, err, "cpus", "no thread could start on CPU %u",
					    lane->cpu);
	}
	return 0;
}

static void look_for_trouble(struct kaliper_job *job)
{
	if (host_interrupted())
		kaliper_job_stop(job, -EINTR, NULL, "interrupted");
	for (unsigned int i = 0; i < job->cpu_count; i++) {
		if (!host_cpu_online(job->cpus[i]))
			went_offline(job, job->cpus[i]);
	}
	for (unsigned int i = 0; i < job->need_count; i++) {
		const struct kaliper_region *region = job->views[i].region;

		if (region->device && READ_ONCE(region->lost))
			kaliper_job_stop(job, -ENODEV, NULL, "the device was unbound");
	}
}

/* A lane that a real-time task keeps from its CPU may hold a lock that @first is waiting for. */
static void unbind_from(struct kaliper_lane *first)
{
	const struct kaliper_job *job = first->job;

	for (unsigned int i = first->index; i < job->lane_count && job->lanes[i].thread; i++)
		host_thread_unbind(job->lanes[i].thread);
}

static void await_lane(struct kaliper_lane *lane)
{
	struct kaliper_job *job = lane->job;
	unsigned int still_ms = 0;
	u64 seen = 0;

	while (!wait_for_completion_timeout(&lane->done, msecs_to_jiffies(WATCH_MS))) {
		u64 progress = READ_ONCE(job->progress);

		if (READ_ONCE(job->status) || !job->task) {
			unbind_from(lane);
			continue;
		}
		look_for_trouble(job);
		still_ms = progress == seen ? still_ms + WATCH_MS : 0;
		seen = progress;
		if (still_ms > STARVED_MS(job->request.timeout_ms))
			kaliper_job_stop(job, -ETIMEDOUT, "cpus",
					 "timed out: another task keeps CPU %u to itself",
					 lane->cpu);
	}
}

static void dispatch(struct kaliper_job *job, int (*task)(struct kaliper_lane *lane))
{
	job->task = task;
	for (unsigned int i = 0; i < job->lane_count && job->lanes[i].thread; i++)
		complete(&job->lanes[i].go);
	for (unsigned int i = 0; i < job->lane_count && job->lanes[i].thread; i++)
		await_lane(&job->lanes[i]);
}

int kaliper_workers_run(struct kaliper_job *job, int (*task)(struct kaliper_lane *lane))
{
	look_for_trouble(job);
	if (!job->status)
		dispatch(job, task);
	return job->status;
}

void kaliper_workers_stop(struct kaliper_job *job)
{
	dispatch(job, NULL);
	for (unsigned int i = 0; i < job->lane_count && job->lanes[i].thread; i++)
		host_thread_join(job->lanes[i].thread);
}
