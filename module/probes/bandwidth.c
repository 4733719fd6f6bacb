// SPDX-License-Identifier: GPL-2.0
/* Every CPU streams over its own part of the working set, all at once. */
#include "list.h"
#include "streamer.h"

enum {
	OP,
	SIZE,
	METHOD
};
enum {
	PAYLOAD,
	TRAFFIC
};

static const struct kaliper_param params[] = {
	[OP] = {
		.name = "op",
		.help = "gb_s counts a copied byte once, and all three arrays of a triad",
		.kind = KALIPER_CHOICE,
		.words = KALIPER_WORDS("read", "write", "copy", "triad"),
		.sweep = "read,write,copy",
	},
	[SIZE] = {
		.name = "size",
		.help = "the whole working set, over all buffers and CPUs",
		.kind = KALIPER_SIZE,
		.min = 64,
		.max = KALIPER_MAX_REGION_SIZE,
		.fallback = 16 << 10,
		.sweep = "L1,L2,L3,memory",
	},
	[METHOD] = {
		.name = "method",
		.help = "the loop; best tries them and names the winner",
		.kind = KALIPER_CHOICE,
		.words = KALIPER_WORDS("best", KALIPER_METHODS),
		.rivals = kaliper_method_rivals,
	},
	{},
};

static const struct kaliper_counter counters[] = {
	[PAYLOAD] = { .name = "payload", .kind = KALIPER_BYTES },
	[TRAFFIC] = { .name = "traffic", .kind = KALIPER_BYTES },
	{},
};

static const struct kaliper_figure figures[] = {
	KALIPER_GB_S(PAYLOAD),
	{
		.name = "traffic_gb_s",
		.unit = "GB/s",
		.plus = TERM_COUNTER(TRAFFIC),
		.over = TERM_TIME,
	},
	{
		.name = "spread",
		.unit = "%",
		.plus = TERM_TIME,
		.minus = TERM_FASTEST,
		.over = TERM_TIME,
	},
	{},
};

static u64 buffer_steps(const struct kaliper_job *job)
{
	return job->arg[SIZE] / job->cpu_count / kaliper_op_buffers(job->arg[OP]) / LOOP_LINE;
}

static int bandwidth_plan(struct kaliper_job *job)
{
	const struct loop_stream *stream;

	if (!buffer_steps(job))
		return kaliper_refuse(job, SIZE, OP, "each CPU needs 64 bytes for each buffer");
	for (unsigned int i = 0; i < job->cpu_count; i++)
		kaliper_need(job, "", kaliper_streamer_size(job->arg[OP], buffer_steps(job)), i);
	return kaliper_stream_plan(job, METHOD, job->arg[OP], OP, &stream);
}

static int bandwidth_setup(struct kaliper_job *job)
{
	u64 buffers = kaliper_op_buffers(job->arg[OP]), steps = buffer_steps(job);
	u64 in_cache = job->request.cache_size / buffers / LOOP_LINE;

	/* Until the cache is full of dirty lines, writing costs no write-backs. */
	if (!job->views->region->uncached)
		job->warm_steps = min(4 * steps, 2 * in_cache);
	kaliper_fact(job, "streamed_bytes", steps * LOOP_LINE * buffers * job->cpu_count);
	return kaliper_stream_setup(job, METHOD, job->arg[OP], job->state);
}

static int bandwidth_prepare(struct kaliper_lane *lane)
{
	struct kaliper_streamer *streamer = lane->state;
	struct kaliper_job *job = lane->job;

	streamer->stream = *(const struct loop_stream **)job->state;
	streamer->op = job->arg[OP];
	return kaliper_streamer_prepare(lane, streamer, &job->views[lane->index], 0,
					buffer_steps(job));
}

static int bandwidth_window(struct kaliper_lane *lane, u64 steps)
{
	struct kaliper_streamer *streamer = lane->state;
	u64 traffic;

	lane->sample.steps = kaliper_streamer_run(lane, streamer, steps);
	traffic = lane->sample.steps * LOOP_LINE * kaliper_op_buffers(streamer->op);
	kaliper_count(lane, PAYLOAD, streamer->op == LOOP_COPY ? traffic / 2 : traffic);
	kaliper_count(lane, TRAFFIC, traffic);
	return 0;
}

static int bandwidth_verify(struct kaliper_lane *lane)
{
	return kaliper_streamer_verify(lane, lane->state);
}

const struct kaliper_probe kaliper_probe_bandwidth = {
	.name = "bandwidth",
	.help = "streaming reads, writes and copies; ns is for 64 bytes on one CPU",
	.params = params,
	.counters = counters,
	.figures = figures,
	.min_cpus = 1,
	.max_cpus = KALIPER_MAX_LANES,
	.flags = KALIPER_VERIFIES | KALIPER_DEVICE_SAFE | KALIPER_MEMORY_TYPES |
		 KALIPER_NODE_MATRIX | KALIPER_RATE_FIRST,
	.state_size = sizeof(const struct loop_stream *),
	.lane_state_size = sizeof(struct kaliper_streamer),
	.plan = bandwidth_plan,
	.setup = bandwidth_setup,
	.prepare = bandwidth_prepare,
	.window = bandwidth_window,
	.verify = bandwidth_verify,
};
