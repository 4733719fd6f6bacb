// SPDX-License-Identifier: GPL-2.0
/* Two CPUs take turns to write one line, each when it sees the other's write. */
#include "list.h"
#include "spin.h"

enum {
	LINES
};

/* Lines differ in the cache slice that is their home; this walks over pages and sets. */
#define LINE_GAP (4096 + 3 * KALIPER_APART)

static const struct kaliper_param params[] = {
	[LINES] = {
		.name = "lines",
		.help = "cache lines to average over",
		.kind = KALIPER_NUMBER,
		.min = 1,
		.max = 256,
		.fallback = 16,
	},
	{},
};

static const struct kaliper_summary summaries[] = {
	{
		.name = "relations",
		.title = "One-way latency by relation",
		.kind = KALIPER_SPREAD,
		.column = "ns",
		.series = "relation",
	},
	{},
};

static u64 *line_at(const struct kaliper_job *job, u64 line)
{
	return job->views->memory + line * LINE_GAP;
}

static int c2c_plan(struct kaliper_job *job)
{
	kaliper_need(job, "", job->arg[LINES] * LINE_GAP, 0);
	job->min_steps = 2;
	return 0;
}

static int c2c_before(struct kaliper_lane *lane, u64 steps)
{
	for (u64 line = 0; !lane->index && line < lane->job->arg[LINES]; line++)
		WRITE_ONCE(*line_at(lane->job, line), 0);
	return 0;
}

static int c2c_window(struct kaliper_lane *lane, u64 steps)
{
	u64 lines = min(lane->job->arg[LINES], steps / 2), turns = steps / lines / 2 * 2;

	for (u64 line = 0; line < lines; line++) {
		u64 *flag = line_at(lane->job, line);

		for (u64 turn = lane->index; turn <= turns; turn += 2) {
			int err = kaliper_spin_until(lane, flag, turn);

			if (err)
				return err;
			WRITE_ONCE(*flag, turn + 1);
		}
	}
	lane->sample.steps = lines * turns;
	return 0;
}

const struct kaliper_probe kaliper_probe_c2c = {
	.name = "c2c",
	.help = "one-way latency of a cache line between each pair of CPUs",
	.params = params,
	.summaries = summaries,
	.min_cpus = 2,
	.max_cpus = 2,
	.flags = KALIPER_EVERY_PAIR | KALIPER_ALL_CPUS,
	.plan = c2c_plan,
	.before = c2c_before,
	.window = c2c_window,
};
