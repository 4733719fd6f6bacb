// SPDX-License-Identifier: GPL-2.0
#include "lanes.h"
#include "message.h"
#include "spin.h"

static void *zeroed(size_t size)
{
	size = round_up(size, 4096);
	return memset(must(aligned_alloc(4096, size)), 0, size);
}

struct kaliper_job *lanes_new(unsigned int count, u64 bytes)
{
	struct kaliper_job *job = zeroed(sizeof(*job));
	struct kaliper_region *region = zeroed(sizeof(*region));

	if (!kaliper_clock.hz)
		kaliper_clock_measure();
	job->request = (struct kaliper_setup){
		.seed = 1, .cache_size = 1 << 20, .line_size = 64, .timeout_ms = 30000
	};
	job->lane_count = count;
	job->lanes_per_cpu = count;
	job->lanes = zeroed(count * sizeof(*job->lanes));
	for (unsigned int i = 0; i < count; i++)
		job->lanes[i] = (struct kaliper_lane){
			.job = job, .index = i, .quiet = KALIPER_QUIET_NONE, .polls = 16
		};

	*region = (struct kaliper_region){ .memory = zeroed(bytes), .size = bytes };
	job->need_count = 1;
	job->views = zeroed(sizeof(*job->views));
	*job->views =
		(struct kaliper_view){ .region = region, .memory = region->memory, .size = bytes };
	return job;
}

static void *run_task(void *arg)
{
	struct kaliper_lane *lane = arg;
	int err = kaliper_pause(lane) ?: lane->job->task(lane);

	if (err)
		kaliper_job_stop(lane->job, err, NULL, "lane %u failed", lane->index);
	return NULL;
}

int lanes_run(struct kaliper_job *job, int (*task)(struct kaliper_lane *lane))
{
	pthread_t *threads = must(calloc(job->lane_count, sizeof(*threads)));

	job->task = task;
	for (unsigned int i = 0; i < job->lane_count; i++) {
		if (pthread_create(&threads[i], NULL, run_task, &job->lanes[i]))
			abort();
	}
	for (unsigned int i = 0; i < job->lane_count; i++)
		pthread_join(threads[i], NULL);
	free(threads);
	return job->status;
}
