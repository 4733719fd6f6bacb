// SPDX-License-Identifier: GPL-2.0
/*
 * One-sided transfers. CPUs pair up in the order given, and a last odd one is its
 * own peer. Each CPU's region has areas of --size bytes.
 */
#include "list.h"
#include "mover.h"
#include "pattern.h"
#include "spin.h"

enum {
	TEST,
	SIZE,
	LENGTHS,
	ENGINE
};
enum test {
	PUT,
	GET,
	SLICE
};
enum {
	FIXED,
	RANDOM
};
enum {
	MOVED
};

enum area {
	SHADOW, /* the owner's data; the peer reads it in a get */
	SEGMENT, /* the peer puts here, or the owner gets into here */
	FETCHED, /* a slice comes back into this and the next */
	SECOND_SHADOW,
	AREAS,
};

#define MAX_SIZE (1 << 30)
#define COMPARE_PIECE 4096

static const struct kaliper_param params[] = {
	[TEST] = {
		.name = "test",
		.help = "timed puts or gets, or the integrity test",
		.kind = KALIPER_CHOICE,
		.words = KALIPER_WORDS("put", "get", "slice"),
		.sweep = "all",
	},
	[SIZE] = {
		.name = "size",
		.help = "bytes in a transfer, or the most where lengths are random",
		.kind = KALIPER_SIZE,
		.min = 1,
		.max = MAX_SIZE,
		.fallback = 4096,
		.sweep = "64,4K,64K,1M",
	},
	[LENGTHS] = {
		.name = "lengths",
		.help = "for put and get; slices are always random",
		.kind = KALIPER_CHOICE,
		.words = KALIPER_WORDS("fixed", "random"),
	},
	[ENGINE] = KALIPER_ENGINE_PARAM("what moves the bytes: cpu, a CPU method or a DMA channel"),
	{},
};

static const struct kaliper_counter counters[] = {
	[MOVED] = { .name = "moved", .kind = KALIPER_BYTES },
	{},
};
static const struct kaliper_figure figures[] = {
	KALIPER_GB_S(MOVED),
	{},
};

struct rma {
	struct kaliper_mover mover;
	struct mutex channel_lock; /* all CPUs share a channel, one transfer at a time */
};

struct endpoint {
	struct kaliper_view *own, *peer;
	u64 round, longest;
};

struct slice {
	u64 offset, bytes;
};

static u64 area_at(const struct kaliper_job *job, enum area area)
{
	return area * round_up(job->arg[SIZE], 4096);
}

static int rma_plan(struct kaliper_job *job)
{
	for (unsigned int i = 0; i < job->cpu_count; i++)
		kaliper_need(job, "", area_at(job, job->arg[TEST] == SLICE ? AREAS : FETCHED), i);
	job->unused = job->arg[TEST] == SLICE ? BIT(LENGTHS) : 0;
	job->long_steps = true;
	job->uneven_steps = job->arg[TEST] == SLICE || job->arg[LENGTHS] == RANDOM;
	return kaliper_mover_plan(job, ENGINE);
}

static int rma_setup(struct kaliper_job *job)
{
	struct rma *rma = job->state;
	int err = kaliper_mover_open(job, ENGINE, &rma->mover);

	mutex_init(&rma->channel_lock);
	if (!err && job->arg[SIZE] % kaliper_mover_align(&rma->mover))
		return kaliper_refuse(job, SIZE, ENGINE,
				      "is not a multiple of the engine's alignment");
	return err;
}

static void rma_teardown(struct kaliper_job *job)
{
	kaliper_mover_close(&((struct rma *)job->state)->mover);
}

static int rma_prepare(struct kaliper_lane *lane)
{
	struct kaliper_job *job = lane->job;
	struct endpoint *end = lane->state;
	struct kaliper_series data = { kaliper_random(job->request.seed, lane->index),
				       KALIPER_GOLDEN };

	end->own = &job->views[lane->index];
	end->peer = (lane->index ^ 1) < job->lane_count ? &job->views[lane->index ^ 1] : end->own;
	/* No two areas start out alike, so a transfer that does nothing is seen. */
	return kaliper_series_write(lane, end->own->memory, end->own->size, data);
}

static int transfer(struct kaliper_lane *lane, struct slice slice, const struct kaliper_view *to,
		    enum area to_area, const struct kaliper_view *from, enum area from_area)
{
	const struct kaliper_job *job = lane->job;
	struct kaliper_copy copy = { to, from, area_at(job, to_area) + slice.offset,
				     area_at(job, from_area) + slice.offset, slice.bytes };
	struct rma *rma = job->state;
	int err;

	kaliper_count(lane, MOVED, slice.bytes);
	if (!rma->mover.dma)
		return kaliper_mover_run(lane, &rma->mover, &copy);
	mutex_lock(&rma->channel_lock);
	err = kaliper_pause(lane) ?: kaliper_mover_copy(lane, &rma->mover, &copy);
	mutex_unlock(&rma->channel_lock);
	return err;
}

static struct slice next_slice(struct kaliper_lane *lane, struct endpoint *end)
{
	const struct kaliper_job *job = lane->job;
	u64 align, units, random, first = 0;

	end->round++;
	if (job->piloting || !job->uneven_steps)
		return (struct slice){ 0, job->arg[SIZE] };

	align = kaliper_mover_align(&((struct rma *)job->state)->mover);
	units = job->arg[SIZE] / align;
	random = kaliper_random(job->request.seed + lane->index, end->round);
	if (job->arg[TEST] == SLICE)
		first = kaliper_below(kaliper_random(random, 0), units);
	return (struct slice){ first * align, (1 + kaliper_below(random, units - first)) * align };
}

/* By single bytes on a device, where memcmp() might not keep to aligned accesses. */
static bool same_bytes(const u8 *a, const u8 *b, u64 bytes, bool device)
{
	if (!device)
		return !memcmp(a, b, bytes);
	while (bytes && READ_ONCE(a[bytes - 1]) == READ_ONCE(b[bytes - 1]))
		bytes--;
	return !bytes;
}

static int compare(struct kaliper_lane *lane, struct slice slice, const struct kaliper_view *copy,
		   enum area area, const struct kaliper_view *original)
{
	struct kaliper_job *job = lane->job;
	const struct endpoint *end = lane->state;
	u8 *got = copy->memory + area_at(job, area) + slice.offset;
	const u8 *wanted = original->memory + area_at(job, SHADOW) + slice.offset;
	bool device = copy->region->device || original->region->device;
	int err = 0;

	if (kaliper_sabotaged(job) && slice.bytes)
		WRITE_ONCE(got[slice.bytes / 2], READ_ONCE(got[slice.bytes / 2]) ^ 1);
	for (u64 at = 0; !err && at < slice.bytes; at += COMPARE_PIECE) {
		if (!same_bytes(got + at, wanted + at, min_t(u64, slice.bytes - at, COMPARE_PIECE),
				device))
			return kaliper_fail(
				job, -EIO, NULL,
				"verification failed on CPU %u: seed %llu, round %llu, offset %llu, length %llu",
				lane->cpu, job->request.seed, end->round, slice.offset,
				slice.bytes);
		if (at && lane->quiet == KALIPER_QUIET_NONE)
			err = kaliper_pause(lane);
	}
	return err;
}

static int test_slice(struct kaliper_lane *lane, struct endpoint *end, struct slice slice)
{
	u64 first = round_down(slice.offset, 8), last = round_up(slice.offset + slice.bytes, 8);
	u64 *shadow = end->own->memory + area_at(lane->job, SHADOW);
	int err = 0;

	/* New data each round, or an earlier round's copy would pass for this one's. */
	for (u64 word = first / 8; !err && word < last / 8; word++) {
		WRITE_ONCE(shadow[word], (end->round + word) * KALIPER_GOLDEN + lane->index);
		if (unlikely(word % COMPARE_PIECE == COMPARE_PIECE - 1))
			err = kaliper_pause(lane);
	}
	return err									  ?:
		       transfer(lane, slice, end->peer, SEGMENT, end->own, SHADOW)	  ?:
		       transfer(lane, slice, end->own, FETCHED, end->peer, SEGMENT)	  ?:
		       transfer(lane, slice, end->own, SECOND_SHADOW, end->peer, SEGMENT) ?:
		       compare(lane, slice, end->own, FETCHED, end->own)		  ?:
		       compare(lane, slice, end->own, SECOND_SHADOW, end->own);
}

static int rma_window(struct kaliper_lane *lane, u64 steps)
{
	enum test test = lane->job->arg[TEST];
	struct endpoint *end = lane->state;
	int err = 0;

	while (!err && steps--) {
		struct slice slice = next_slice(lane, end);

		end->longest = max(end->longest, slice.bytes);
		if (test == PUT)
			err = transfer(lane, slice, end->peer, SEGMENT, end->own, SHADOW);
		else if (test == GET)
			err = transfer(lane, slice, end->own, SEGMENT, end->peer, SHADOW);
		else
			err = test_slice(lane, end, slice);
	}
	return err;
}

static int rma_verify(struct kaliper_lane *lane)
{
	const struct endpoint *end = lane->state;
	struct slice all = { 0, end->longest };

	if (lane->job->arg[TEST] == PUT)
		return compare(lane, all, end->peer, SEGMENT, end->own);
	return lane->job->arg[TEST] == GET ? compare(lane, all, end->own, SEGMENT, end->peer) : 0;
}

const struct kaliper_probe kaliper_probe_rma = {
	.name = "rma",
	.help = "one-sided puts and gets between pairs of CPUs, and their integrity",
	.params = params,
	.counters = counters,
	.figures = figures,
	.min_cpus = 2,
	.max_cpus = KALIPER_MAX_LANES,
	.flags = KALIPER_VERIFIES | KALIPER_DEVICE_SAFE | KALIPER_RATE_FIRST,
	.state_size = sizeof(struct rma),
	.lane_state_size = sizeof(struct endpoint),
	.plan = rma_plan,
	.setup = rma_setup,
	.prepare = rma_prepare,
	.window = rma_window,
	.verify = rma_verify,
	.teardown = rma_teardown,
};
