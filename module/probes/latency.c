// SPDX-License-Identifier: GPL-2.0
/* Each load's address is the last load's result, so only one per chain is in flight. */
#include "chain.h"
#include "list.h"

enum {
	SIZE,
	STRIDE,
	ORDER,
	CHAINS
};

static const struct kaliper_param params[] = {
	[SIZE] = {
		.name = "size",
		.help = "bytes that the chain covers",
		.kind = KALIPER_SIZE,
		.min = 64,
		.max = KALIPER_MAX_REGION_SIZE,
		.fallback = 16 << 10,
		.sweep = "4K..memory/2",
	},
	[STRIDE] = {
		.name = "stride",
		.help = "bytes for each link",
		.kind = KALIPER_SIZE,
		.min = 8,
		.max = 1 << 30,
		.multiple = 8,
		.fallback = 64,
		.sweep = "line",
	},
	[ORDER] = {
		.name = "order",
		.help = "one random cycle, random within each page, or ascending",
		.kind = KALIPER_CHOICE,
		.words = KALIPER_WORDS("random", "page", "linear"),
	},
	[CHAINS] = {
		.name = "chains",
		.help = "independent chases in one loop",
		.kind = KALIPER_NUMBER,
		.min = 1,
		.max = LOOP_MAX_CHAINS,
		.fallback = 1,
	},
	{},
};

static const struct kaliper_summary summaries[] = {
	{
		.name = "levels",
		.title = "Levels found",
		.kind = KALIPER_LEVELS,
		.column = "ns",
		.axis = "size",
	},
	{},
};

static int latency_plan(struct kaliper_job *job)
{
	u64 links = job->arg[SIZE] / job->arg[STRIDE];

	if (!links)
		return kaliper_refuse(job, STRIDE, SIZE, "the stride is larger than the size");
	if (links < job->arg[CHAINS])
		return kaliper_refuse(job, CHAINS, SIZE, "there are more chains than links");
	kaliper_need(job, "", job->arg[SIZE], 0);
	job->min_steps = LOOP_CHASE_BLOCK * job->arg[CHAINS];
	return 0;
}

static int latency_prepare(struct kaliper_lane *lane)
{
	struct kaliper_job *job = lane->job;
	struct kaliper_chain *chain = job->state;

	chain->view = job->views;
	chain->stride = job->arg[STRIDE];
	chain->order = job->arg[ORDER];
	chain->cursor_count = job->arg[CHAINS];
	return kaliper_chain_prepare(lane, chain);
}

static int latency_window(struct kaliper_lane *lane, u64 steps)
{
	lane->sample.steps = kaliper_chain_chase(lane->job->state, steps);
	return 0;
}

static int latency_verify(struct kaliper_lane *lane)
{
	return kaliper_chain_verify(lane, lane->job->state);
}

const struct kaliper_probe kaliper_probe_latency = {
	.name = "latency",
	.help = "time for a load that depends on the last one (pointer chase)",
	.params = params,
	.summaries = summaries,
	.min_cpus = 1,
	.max_cpus = 1,
	.flags = KALIPER_DEVICE_SAFE | KALIPER_MEMORY_TYPES | KALIPER_NODE_MATRIX,
	.state_size = sizeof(struct kaliper_chain),
	.plan = latency_plan,
	.prepare = latency_prepare,
	.window = latency_window,
	.verify = latency_verify,
};
