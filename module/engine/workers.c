// SPDX-License-Identifier: GPL-2.0
#include "spin.h"
#include "workers.h"

/* How often the caller looks for signals and lost devices while it sleeps. */
#define WATCH_MS 10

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
		WRITE_ONCE(lane->started, true);
		/* Unplugging a CPU moves its threads, and they do not come back. */
		if (host_thread_is_on(lane->cpu))
			err = kaliper_pause(lane) ?: job->task(lane);
		else
			err = kaliper_fail(job, -ENODEV, "cpus", "CPU %u went offline", lane->cpu);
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
	for (unsigned int i = 0; i < job->need_count; i++) {
		const struct kaliper_region *region = job->views[i].region;

		if (region->device && READ_ONCE(region->lost))
			kaliper_job_stop(job, -ENODEV, NULL, "the device was unbound");
	}
}

static void await_lane(struct kaliper_lane *lane)
{
	struct kaliper_job *job = lane->job;
	unsigned int waited_ms = 0;

	while (!wait_for_completion_timeout(&lane->done, msecs_to_jiffies(WATCH_MS))) {
		/* If a real-time task holds its CPU, it must finish elsewhere. */
		if (READ_ONCE(job->status) || !job->task)
			host_thread_unbind(lane->thread);
		if (!job->task)
			continue;
		look_for_trouble(job);
		waited_ms += WATCH_MS;
		if (waited_ms > job->request.timeout_ms && !READ_ONCE(lane->started))
			kaliper_job_stop(job, -ETIMEDOUT, "cpus",
					 "timed out: another task keeps CPU %u to itself",
					 lane->cpu);
	}
}

static void dispatch(struct kaliper_job *job, int (*task)(struct kaliper_lane *lane))
{
	job->task = task;
	for (unsigned int i = 0; i < job->lane_count && job->lanes[i].thread; i++) {
		WRITE_ONCE(job->lanes[i].started, false);
		complete(&job->lanes[i].go);
	}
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
