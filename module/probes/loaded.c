// SPDX-License-Identifier: GPL-2.0
/* The first CPU chases pointers; the others stream for exactly as long. */
#include "chain.h"
#include "list.h"
#include "spin.h"
#include "streamer.h"

enum {
	DELAY,
	READS,
	SIZE
};
enum {
	STREAMED
};

#define BURST_BYTES 4096
#define BURST_STEPS (BURST_BYTES / LOOP_LINE)

static const struct kaliper_param params[] = {
	[DELAY] = {
		.name = "delay",
		.help = "each streaming CPU's rest after every 4 KiB",
		.kind = KALIPER_TIME,
		.max = 100 * NSEC_PER_USEC,
		.words = KALIPER_WORDS("idle"),
		.sweep = "idle,20000,5000,2500,1200,800,500,300,200,100,50,0",
	},
	[READS] = {
		.name = "reads",
		.help = "the share of the traffic that reads; the rest writes",
		.kind = KALIPER_PERCENT,
		.max = 100,
		.fallback = 100,
	},
	[SIZE] = {
		.name = "size",
		.help = "bytes for the chase, and as many for the streams together",
		.kind = KALIPER_SIZE,
		.min = 64 << 10,
		.max = KALIPER_MAX_REGION_SIZE,
		.fallback = 256 << 20,
		.sweep = "memory",
	},
	{},
};

static const struct kaliper_counter counters[] = {
	[STREAMED] = { .name = "streamed", .kind = KALIPER_BYTES },
	{},
};
static const struct kaliper_figure figures[] = {
	KALIPER_GB_S(STREAMED),
	{},
};

struct loaded {
	u64 windows_chased __aligned(KALIPER_APART);
	struct kaliper_chain chain __aligned(KALIPER_APART);
};

struct load {
	struct kaliper_streamer reader, writer;
	u64 windows, reads_owed;
};

static u64 load_steps(const struct kaliper_job *job)
{
	return round_down(job->arg[SIZE] / (job->cpu_count - 1), 2 * BURST_BYTES) / LOOP_LINE;
}

static int loaded_plan(struct kaliper_job *job)
{
	if (!load_steps(job))
		return kaliper_refuse(job, SIZE, -1, "each streaming CPU needs 8 KiB");
	kaliper_need(job, "", job->arg[SIZE], 0);
	for (unsigned int i = 1; i < job->cpu_count; i++)
		kaliper_need(job, "load", load_steps(job) * LOOP_LINE, i);
	job->min_steps = LOOP_CHASE_BLOCK;
	job->vector = kaliper_stream_widest()->isa;
	return 0;
}

static void burst(struct kaliper_lane *lane, struct load *load)
{
	bool reads;

	load->reads_owed += lane->job->arg[READS];
	reads = load->reads_owed >= 100;
	load->reads_owed -= reads ? 100 : 0;
	kaliper_streamer_run(lane, reads ? &load->reader : &load->writer, BURST_STEPS);
}

static int prepare_load(struct kaliper_lane *lane)
{
	struct kaliper_job *job = lane->job;
	struct kaliper_view *view = &job->views[lane->index];
	u64 steps = load_steps(job), warm_bytes = min(view->size, 2 * job->request.cache_size);
	/* Each side's part is in proportion to its traffic, so neither fits a cache the sooner. */
	u64 read_steps = clamp_t(u64, round_down(steps * job->arg[READS] / 100, BURST_STEPS),
				 BURST_STEPS, steps - BURST_STEPS);
	struct load *load = lane->state;
	int err;

	load->reader = (struct kaliper_streamer){ .stream = kaliper_stream_widest(),
						  .op = LOOP_READ };
	load->writer = (struct kaliper_streamer){ .stream = kaliper_stream_widest(),
						  .op = LOOP_WRITE };
	err = kaliper_streamer_prepare(lane, &load->reader, view, 0, read_steps) ?:
		      kaliper_streamer_prepare(lane, &load->writer, view, read_steps * LOOP_LINE,
					       steps - read_steps);
	for (u64 i = 0; !err && i < warm_bytes / BURST_BYTES; i++) {
		burst(lane, load);
		err = kaliper_pause(lane);
	}
	return err;
}

static int loaded_prepare(struct kaliper_lane *lane)
{
	struct kaliper_job *job = lane->job;
	struct kaliper_chain *chain = &((struct loaded *)job->state)->chain;

	if (lane->index)
		return prepare_load(lane);
	chain->view = job->views;
	chain->stride = job->request.line_size;
	chain->cursor_count = 1;
	return kaliper_chain_prepare(lane, chain);
}

static void loaded_reset(struct kaliper_job *job)
{
	((struct loaded *)job->state)->windows_chased = 0;
	for (unsigned int i = 1; i < job->lane_count; i++)
		((struct load *)job->lanes[i].state)->windows = 0;
}

static int stream_meanwhile(struct kaliper_lane *lane, const u64 *chased)
{
	struct load *load = lane->state;
	u64 window = ++load->windows, delay = lane->job->arg[DELAY], rest;
	int err = 0;

	kaliper_count(lane, STREAMED, 0);
	if (delay == KALIPER_OTHER)
		return kaliper_spin_until(lane, chased, window);

	rest = kaliper_ns_to_ticks(delay);
	for (u64 bursts = 1; !err && READ_ONCE(*chased) < window; bursts++) {
		burst(lane, load);
		kaliper_count(lane, STREAMED, BURST_BYTES);
		/* An ordered reading would drain the loads in flight, a delay of its own. */
		for (u64 start = rest ? arch_clock_unordered() : 0;
		     rest && arch_clock_unordered() - start < rest && READ_ONCE(*chased) < window;)
			barrier();
		if (bursts % 256 == 0 || delay > NSEC_PER_USEC)
			err = kaliper_spin_again(lane);
	}
	return err;
}

static int loaded_window(struct kaliper_lane *lane, u64 steps)
{
	struct loaded *loaded = lane->job->state;

	if (lane->index)
		return stream_meanwhile(lane, &loaded->windows_chased);
	lane->sample.steps = kaliper_chain_chase(&loaded->chain, steps);
	WRITE_ONCE(loaded->windows_chased, loaded->windows_chased + 1);
	return 0;
}

static int loaded_verify(struct kaliper_lane *lane)
{
	struct load *load = lane->state;

	if (!lane->index)
		return 0;
	return kaliper_streamer_verify(lane, &load->writer) ?:
		       kaliper_streamer_verify(lane, &load->reader);
}

const struct kaliper_probe kaliper_probe_loaded = {
	.name = "loaded",
	.help = "memory latency while the other CPUs stream, from idle to saturation",
	.params = params,
	.counters = counters,
	.figures = figures,
	.chart_x = "gb_s",
	.min_cpus = 2,
	.max_cpus = KALIPER_MAX_LANES,
	.flags = KALIPER_VERIFIES | KALIPER_ALL_CPUS,
	.state_size = sizeof(struct loaded),
	.lane_state_size = sizeof(struct load),
	.plan = loaded_plan,
	.prepare = loaded_prepare,
	.reset = loaded_reset,
	.window = loaded_window,
	.verify = loaded_verify,
};
