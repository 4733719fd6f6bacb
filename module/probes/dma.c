// SPDX-License-Identifier: GPL-2.0
/*
 * The same copy by a CPU's loops and by DMA channels. A channel's step is one
 * transfer. The CPU runs masked, so its step is a line, and a long copy goes on
 * in the next window.
 */
#include "list.h"
#include "mover.h"
#include "slots.h"
#include "spin.h"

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
/* The CPU times this many copies of a window singly; more would show in its rate. */
#define SINGLES 16

#define OFFSET_PARAM(option, text)                                                                \
	{                                                                                         \
		.name = option, .help = text, .kind = KALIPER_SIZE, .max = KALIPER_SLOT_ALIGN - 1 \
	}
#define PLACE_PARAM(option, text)                                    \
	{                                                            \
		.name = option, .help = text, .kind = KALIPER_PLACE, \
		.words = KALIPER_WORDS("local")                      \
	}
#define PHASE(text)                                                                 \
	{                                                                           \
		.name = text, .kind = KALIPER_PHASE, .parent = KALIPER_DMA_TRANSFER \
	}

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
	u64 steps; /* so far */

	struct kaliper_dma *dma;
	struct kaliper_transfer *transfers;
	u64 in_flight;

	const struct loop_stream *stream;
	struct kaliper_copy copy;
	bool device;
	u64 first_line, line;
	u64 copy_ticks; /* of the copy in progress, or 0 if it began before the job */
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
	job->steps_per_op = DIV_ROUND_UP(slots.bytes, LOOP_LINE);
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
	for (unsigned int i = 0; i < job->need_count; i++)
		race->device |= job->views[i].region->device;
	if (by_channel(job))
		return channel_setup(job, race);

	race->copy = kaliper_slot(&race->slots, 0);
	/* Until the cache is full of dirty lines, writing costs no write-backs. */
	if (!race->device)
		job->warm_steps = min(2 * job->steps_per_op, job->request.cache_size / LOOP_LINE);
	return kaliper_stream_setup(job, ENGINE, loop_op(job), &race->stream);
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

	/* Going on from the last job keeps a long copy out of the cache. */
	race->first_line = race->slots.to->contents.cursor % lane->job->steps_per_op;
	race->line = race->first_line;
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
	u64 started = 0, finished = 0;
	int err = 0;

	kaliper_phase(lane, KALIPER_DMA_TRANSFER);
	while (!err && finished < steps) {
		if (started < steps && started - finished < race->in_flight)
			err = start_transfer(lane, race, started++ % race->in_flight);
		else
			err = finish_transfer(lane, race, finished++ % race->in_flight);
	}
	kaliper_count(lane, PAYLOAD, steps * race->slots.bytes);
	if (lane->job->arg[WAIT] == KALIPER_DMA_SLEEP)
		kaliper_count(lane, LEFT_FREE, lane->sample.counters[KALIPER_DMA_WAITED]);
	return err;
}

static int cpu_fill(struct kaliper_lane *lane, const struct loop_stream *stream, u8 *to, u64 bytes)
{
	for (; bytes && !stream->any_bytes && (unsigned long)to % LOOP_LINE; bytes--)
		WRITE_ONCE(*to++, (u8)KALIPER_FILL);
	for (; !stream->any_bytes && bytes % LOOP_LINE; bytes--)
		WRITE_ONCE(to[bytes - 1], (u8)KALIPER_FILL);
	if (!bytes)
		return 0;
	return kaliper_stream_long(lane, stream, LOOP_WRITE,
				   (struct kaliper_buffers){ .to = to, .value = KALIPER_FILL },
				   bytes, 1, NULL);
}

static int cpu_move(struct kaliper_lane *lane, const struct race *race, u64 start, u64 bytes,
		    u64 passes)
{
	const struct kaliper_copy *copy = &race->copy;
	struct kaliper_buffers at = { .to = copy->to->memory + copy->to_offset + start,
				      .value = KALIPER_FILL };
	int err = 0;

	kaliper_count(lane, PAYLOAD, bytes * passes);
	if (copy->from)
		at.a = copy->from->memory + copy->from_offset + start;
	if (!race->device && (race->stream->any_bytes || !((copy->to_offset | bytes) % LOOP_LINE)))
		return kaliper_stream_long(lane, race->stream, loop_op(lane->job), at, bytes,
					   passes, NULL);

	while (!err && passes--) {
		err = at.a ? kaliper_stream_copy(lane, race->stream, at.to, at.a, bytes,
						 race->device) :
			     cpu_fill(lane, race->stream, at.to, bytes);
		if (race->device)
			arch_fence();
	}
	return err;
}

static u64 line_at(const struct race *race, u64 line)
{
	return min(line * LOOP_LINE, race->slots.bytes);
}

/* Goes on with one copy for @lines, and times it. */
static int cpu_advance(struct kaliper_lane *lane, struct race *race, u64 lines)
{
	u64 from = line_at(race, race->line), began = arch_clock();
	int err = cpu_move(lane, race, from, line_at(race, race->line + lines) - from, 1);
	u64 ticks = kaliper_elapsed(began, arch_clock());

	if (!race->line || race->copy_ticks)
		race->copy_ticks += ticks;
	race->line += lines;
	if (race->line == lane->job->steps_per_op) {
		if (race->copy_ticks)
			kaliper_trip(lane, race->copy_ticks);
		race->line = 0;
		race->copy_ticks = 0;
	}
	return err;
}

static int cpu_window(struct kaliper_lane *lane, struct race *race, u64 steps)
{
	u64 whole = lane->job->steps_per_op;
	int err = 0;

	kaliper_count(lane, KALIPER_DMA_WAITED, 0);
	kaliper_count(lane, LEFT_FREE, 0);
	for (u64 lines; !err && steps; steps -= lines) {
		if (!race->line && steps / whole > SINGLES) {
			lines = (steps / whole - SINGLES) * whole;
			err = cpu_move(lane, race, 0, race->slots.bytes, lines / whole);
		} else {
			lines = min(steps, whole - race->line);
			err = cpu_advance(lane, race, lines);
		}
	}
	return err;
}

static int dma_window(struct kaliper_lane *lane, u64 steps)
{
	struct race *race = lane->job->state;

	race->steps += steps;
	return race->dma ? channel_window(lane, race, steps) : cpu_window(lane, race, steps);
}

static int channel_verify(struct kaliper_lane *lane, const struct race *race)
{
	struct kaliper_copy first = kaliper_slot(&race->slots, 0);
	int err = kaliper_check_source(lane, &first, 0, first.bytes, lane->job->word[ENGINE]);

	for (u64 i = 0; !err && i < min(race->steps, race->in_flight); i++) {
		const char *name = kaliper_dma_name(race->dma, race->transfers[i].channel);
		const struct kaliper_copy *slot = &race->transfers[i].copy;

		err = kaliper_check_payload(lane, slot, 0, slot->bytes, name) ?:
			      kaliper_check_guards(lane, slot, name)	      ?:
			      kaliper_slot_restore(lane, slot, 0, slot->bytes);
	}
	kaliper_dma_facts(race->dma);
	return err;
}

/* What was copied runs from the first line on, and may wrap around to the start. */
static int cpu_verify(struct kaliper_lane *lane, const struct race *race)
{
	u64 whole = lane->job->steps_per_op, end = race->first_line + min(race->steps, whole);
	u64 start[] = { line_at(race, race->first_line), 0 };
	u64 bytes[] = { line_at(race, end) - start[0], line_at(race, end - min(end, whole)) };
	const char *name = lane->job->word[ENGINE];
	int err = kaliper_check_guards(lane, &race->copy, name);

	for (int i = 0; !err && i < 2; i++)
		err = kaliper_check_source(lane, &race->copy, start[i], bytes[i], name) ?:
			      kaliper_check_payload(lane, &race->copy, start[i], bytes[i], name);
	for (int i = 0; !err && i < 2; i++)
		err = kaliper_slot_restore(lane, &race->copy, start[i], bytes[i]);
	race->slots.to->contents.cursor = race->line;
	return err;
}

static int dma_verify(struct kaliper_lane *lane)
{
	const struct race *race = lane->job->state;

	return race->dma ? channel_verify(lane, race) : cpu_verify(lane, race);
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
	.flags = KALIPER_VERIFIES | KALIPER_DEVICE_SAFE | KALIPER_RATE_FIRST,
	.state_size = sizeof(struct race),
	.plan = dma_plan,
	.setup = dma_setup,
	.prepare = dma_prepare,
	.window = dma_window,
	.verify = dma_verify,
	.teardown = dma_teardown,
};
