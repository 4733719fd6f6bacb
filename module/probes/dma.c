// SPDX-License-Identifier: GPL-2.0
/* The same copy by a CPU's loops and by DMA channels. A channel's step is one transfer. */
#include "copier.h"
#include "list.h"
#include "mover.h"
#include "slots.h"

enum {
	OP,
	ENGINE,
	WAIT,
	CHANNELS,
	DEPTH,
	SRC_AT,
	DST_AT,
	SRC_OFFSET,
	DST_OFFSET,
	SIZE
};
enum {
	COPY,
	MEMSET
};
enum {
	PAYLOAD = KALIPER_DMA_COUNTERS,
	LANDED,
	LEFT_FREE
};

#define MAX_IN_FLIGHT 4096
/* A window fills its queue this often, or moves this much, so that its two ends do not show. */
#define LAPS 32
#define LAPS_BYTES (16 << 20)

#define OFFSET_PARAM(option, text)                                      \
	{                                                               \
		.name = (option), .help = (text), .kind = KALIPER_SIZE, \
		.max = KALIPER_SLOT_ALIGN - 1                           \
	}
#define PLACE_PARAM(option, text)                                        \
	{                                                                \
		.name = (option), .help = (text), .kind = KALIPER_PLACE, \
		.words = KALIPER_WORDS("local")                          \
	}
#define PHASE(text) KALIPER_PHASE_OF(KALIPER_DMA_TRANSFER, text, TERM_NONE)

static const struct kaliper_param params[] = {
	[OP] = {
		.name = "op",
		.help = "what the engines do",
		.kind = KALIPER_CHOICE,
		.words = KALIPER_WORDS("copy", "memset"),
	},
	[ENGINE] = KALIPER_ENGINE_PARAM("cpu, a CPU method, a DMA channel, or all", .sweep = "all"),
	[WAIT] = {
		.name = "wait",
		.help = "watch the data land with interrupts off, poll the driver, or sleep",
		.kind = KALIPER_CHOICE,
		.words = KALIPER_WORDS("watch", "poll", "sleep"),
	},
	[CHANNELS] = {
		.name = "channels",
		.help = "channels at once: the one named, and others of its driver",
		.kind = KALIPER_NUMBER,
		.min = 1,
		.max = KALIPER_DMA_MAX_CHANNELS,
		.fallback = 1,
	},
	[DEPTH] = {
		.name = "depth",
		.help = "transfers in flight on each channel",
		.kind = KALIPER_NUMBER,
		.min = 1,
		.max = MAX_IN_FLIGHT,
		.fallback = 1,
	},
	[SRC_AT] = PLACE_PARAM("src-at", "where the source lies"),
	[DST_AT] = PLACE_PARAM("dst-at", "where the destinations lie"),
	[SRC_OFFSET] = OFFSET_PARAM("src-offset", "bytes from a page's start to the source"),
	[DST_OFFSET] = OFFSET_PARAM("dst-offset", "bytes from a page's start to each destination"),
	[SIZE] = {
		.name = "size",
		.help = "bytes in a transfer",
		.kind = KALIPER_SIZE,
		.min = 1,
		.max = 16ULL << 30,
		.fallback = 4096,
		.sweep = "256,4K,64K,1M",
	},
	{},
};

static const struct kaliper_counter counters[] = {
	[KALIPER_DMA_TRANSFER] = {
		.name = "transfer",
		.kind = KALIPER_PHASE_ROOT,
		.bytes = TERM_COUNTER(PAYLOAD),
	},
	[KALIPER_DMA_MAP] = PHASE("map"),
	[KALIPER_DMA_PREPARE] = PHASE("prepare"),
	[KALIPER_DMA_SUBMIT] = PHASE("submit"),
	[KALIPER_DMA_LAND] = PHASE("land"),
	[KALIPER_DMA_COMPLETE] = PHASE("complete"),
	[KALIPER_DMA_UNMAP] = PHASE("unmap"),
	[KALIPER_DMA_WAITED] = { .name = "waited", .kind = KALIPER_TICKS },
	[PAYLOAD] = { .name = "payload", .kind = KALIPER_BYTES },
	[LANDED] = { .name = "landed", .kind = KALIPER_TICKS },
	[LEFT_FREE] = { .name = "left_free", .kind = KALIPER_TICKS },
	{},
};

static const struct kaliper_figure figures[] = {
	KALIPER_GB_S(PAYLOAD),
	{ .name = "landed_ns", .unit = "ns", .plus = TERM_COUNTER(LANDED) },
	{
		.name = "cpu_ns",
		.unit = "ns",
		.plus = TERM_TIME,
		.minus = TERM_COUNTER(KALIPER_DMA_WAITED),
	},
	{ .name = "cpu_free", .unit = "%", .plus = TERM_COUNTER(LEFT_FREE), .over = TERM_TIME },
	{},
};

static const struct kaliper_summary summaries[] = {
	{
		.name = "crossover",
		.title = "Size from which each engine beats the CPU",
		.kind = KALIPER_CROSSOVER,
		.column = "ns",
		.axis = "size",
		.series = "engine",
	},
	{},
};

struct race {
	struct kaliper_slots slots;
	struct kaliper_copier copier;
	struct kaliper_dma *dma;
	struct kaliper_transfer *transfers; /* one for each slot */
	u64 in_flight;
};

static bool by_channel(const struct kaliper_job *job)
{
	return job->arg[ENGINE] == KALIPER_OTHER;
}

static u64 in_flight(const struct kaliper_job *job)
{
	return by_channel(job) ? job->arg[CHANNELS] * job->arg[DEPTH] : 1;
}

static enum loop_op loop_op(const struct kaliper_job *job)
{
	return job->arg[OP] == COPY ? LOOP_COPY : LOOP_WRITE;
}

static struct kaliper_slots slots_of(const struct kaliper_job *job)
{
	return (struct kaliper_slots){ .to_offset = job->arg[DST_OFFSET],
				       .from_offset = job->arg[OP] == COPY ? job->arg[SRC_OFFSET] :
									     0,
				       .bytes = job->arg[SIZE] };
}

static int dma_plan(struct kaliper_job *job)
{
	struct kaliper_slots slots = slots_of(job);
	const struct loop_stream *stream;
	u64 count = in_flight(job);

	if (count > MAX_IN_FLIGHT)
		return kaliper_refuse(job, DEPTH, CHANNELS,
				      "at most " __stringify(MAX_IN_FLIGHT) " can be in flight");
	kaliper_need_at(job, "dst", kaliper_slots_size(&slots, count), 0, DST_AT);
	if (job->arg[OP] == COPY)
		kaliper_need_at(job, "src", slots.from_offset + slots.bytes, 0, SRC_AT);
	else
		job->unused = BIT(SRC_AT) | BIT(SRC_OFFSET);

	if (by_channel(job)) {
		job->quiet = KALIPER_QUIET_NONE;
		job->time_phases = true;
		if (count > 1)
			job->min_steps = count *
					 min_t(u64, LAPS,
					       DIV_ROUND_UP(LAPS_BYTES, count * slots.bytes));
		return 0;
	}
	job->unused |= BIT(WAIT) | BIT(CHANNELS) | BIT(DEPTH);
	job->steps_per_op = kaliper_copier_steps(slots.bytes);
	if (!strcmp(job->word[ENGINE], "zero"))
		return kaliper_refuse(job, ENGINE, OP, "zero writes nothing but zeros");
	return kaliper_stream_plan(job, ENGINE, loop_op(job), OP, &stream);
}

static int channel_setup(struct kaliper_job *job, struct race *race)
{
	const struct kaliper_dma_use use = { .engine_param = ENGINE,
					     .op_param = OP,
					     .channels_param = CHANNELS,
					     .channels = job->arg[CHANNELS],
					     .depth = job->arg[DEPTH],
					     .wait = job->arg[WAIT],
					     .fill = job->arg[OP] == MEMSET,
					     .counters = true };
	int err = kaliper_dma_open(job, &use, &race->dma);

	for (int param = SRC_OFFSET + use.fill; !err && param <= SIZE; param++) {
		char why[KALIPER_TEXT_LEN / 2];

		if (!(job->arg[param] % kaliper_dma_align(race->dma)))
			continue;
		snprintf(why, sizeof(why), "%s takes only multiples of %llu", job->word[ENGINE],
			 kaliper_dma_align(race->dma));
		err = kaliper_refuse(job, param, ENGINE, why);
	}
	if (err)
		return err;
	race->in_flight = in_flight(job);
	race->transfers = kvcalloc(race->in_flight, sizeof(*race->transfers), GFP_KERNEL);
	return race->transfers ? 0 : -ENOMEM;
}

static int dma_setup(struct kaliper_job *job)
{
	struct race *race = job->state;

	race->slots = slots_of(job);
	race->slots.to = &job->views[0];
	race->slots.from = job->arg[OP] == COPY ? &job->views[1] : NULL;
	if (by_channel(job))
		return channel_setup(job, race);
	return kaliper_stream_setup(job, ENGINE, loop_op(job), &race->copier.stream);
}

static void dma_teardown(struct kaliper_job *job)
{
	struct race *race = job->state;

	kaliper_dma_close(race->dma);
	kvfree(race->transfers);
}

static int dma_prepare(struct kaliper_lane *lane)
{
	struct race *race = lane->job->state;
	int err = kaliper_slots_prepare(lane, &race->slots);

	if (!race->dma)
		kaliper_copier_prepare(lane->job, &race->copier, kaliper_slot(&race->slots, 0));
	return err;
}

static u8 *last_byte(const struct kaliper_copy *copy)
{
	return copy->to->memory + copy->to_offset + copy->bytes - 1;
}

static int start_transfer(struct kaliper_lane *lane, struct race *race, u64 slot)
{
	struct kaliper_transfer *transfer = &race->transfers[slot];

	*transfer = (struct kaliper_transfer){ .copy = kaliper_slot(&race->slots, slot),
					       .channel = slot % lane->job->arg[CHANNELS] };
	transfer->last_byte = kaliper_copy_last_byte(&transfer->copy);
	WRITE_ONCE(*last_byte(&transfer->copy), ~transfer->last_byte);
	/* A write to a device is posted, and could otherwise arrive after the engine's. */
	if (transfer->copy.to->region->device) {
		arch_fence();
		(void)READ_ONCE(*last_byte(&transfer->copy));
	}
	return kaliper_dma_start(lane, race->dma, transfer);
}

static int finish_transfer(struct kaliper_lane *lane, struct race *race, u64 slot)
{
	struct kaliper_transfer *transfer = &race->transfers[slot];
	int err = kaliper_dma_finish(lane, race->dma, transfer);

	if (err)
		return err;
	if (READ_ONCE(*last_byte(&transfer->copy)) != transfer->last_byte)
		return kaliper_fail(
			lane->job, -EIO, NULL,
			"%s: verification failed: it reported success, but the data did not arrive",
			kaliper_dma_name(race->dma, transfer->channel));
	if (transfer->landed)
		kaliper_count(lane, LANDED, kaliper_elapsed(transfer->submitted, transfer->landed));
	kaliper_trip(lane, kaliper_elapsed(transfer->began, transfer->ended));
	return 0;
}

static int channel_window(struct kaliper_lane *lane, struct race *race, u64 steps)
{
	u64 slot = 0;
	int err = 0;

	kaliper_phase(lane, KALIPER_DMA_TRANSFER);
	/* Each slot in turn finishes its last transfer and starts its next. */
	for (u64 turn = 0; !err && turn < steps + race->in_flight; turn++) {
		if (turn >= race->in_flight)
			err = finish_transfer(lane, race, slot);
		if (!err && turn < steps)
			err = start_transfer(lane, race, slot);
		slot = slot + 1 < race->in_flight ? slot + 1 : 0;
	}
	kaliper_count(lane, PAYLOAD, steps * race->slots.bytes);
	if (lane->job->arg[WAIT] == KALIPER_DMA_SLEEP)
		kaliper_count(lane, LEFT_FREE, lane->sample.counters[KALIPER_DMA_WAITED]);
	return err;
}

static int dma_window(struct kaliper_lane *lane, u64 steps)
{
	struct race *race = lane->job->state;

	if (race->dma)
		return channel_window(lane, race, steps);
	kaliper_count(lane, KALIPER_DMA_WAITED, 0);
	kaliper_count(lane, LEFT_FREE, 0);
	return kaliper_copier_run(lane, &race->copier, steps, PAYLOAD);
}

static int channel_verify(struct kaliper_lane *lane, const struct race *race)
{
	struct kaliper_copy first = kaliper_slot(&race->slots, 0);
	int err = kaliper_check_source(lane, &first, 0, first.bytes, lane->job->word[ENGINE]);

	for (u64 i = 0; !err && i < race->in_flight && race->transfers[i].ended; i++) {
		const char *name = kaliper_dma_name(race->dma, race->transfers[i].channel);
		const struct kaliper_copy *slot = &race->transfers[i].copy;

		err = kaliper_check_payload(lane, slot, 0, slot->bytes, name) ?:
			      kaliper_check_guards(lane, slot, name)	      ?:
			      kaliper_slot_restore(lane, slot, 0, slot->bytes);
	}
	kaliper_dma_facts(race->dma);
	return err;
}

static int dma_verify(struct kaliper_lane *lane)
{
	const struct race *race = lane->job->state;

	if (race->dma)
		return channel_verify(lane, race);
	race->slots.to->contents.cursor = race->copier.line;
	return kaliper_copier_verify(lane, &race->copier, lane->job->word[ENGINE]);
}

const struct kaliper_probe kaliper_probe_dma = {
	.name = "dma",
	.help = "DMA engines side by side with the CPU; ns is for one transfer, mapping included",
	.params = params,
	.counters = counters,
	.figures = figures,
	.summaries = summaries,
	.min_cpus = 1,
	.max_cpus = 1,
	.flags = KALIPER_PERCENTILES | KALIPER_VERIFIES | KALIPER_DEVICE_SAFE | KALIPER_RATE_FIRST,
	.state_size = sizeof(struct race),
	.plan = dma_plan,
	.setup = dma_setup,
	.prepare = dma_prepare,
	.window = dma_window,
	.verify = dma_verify,
	.teardown = dma_teardown,
};
