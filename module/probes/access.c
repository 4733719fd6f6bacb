// SPDX-License-Identifier: GPL-2.0
/* Single 8-byte loads and stores, in patterns that each expose one part of the core. */
#include "chain.h"
#include "laps.h"
#include "list.h"
#include "pattern.h"
#include "spin.h"

enum {
	PATTERN,
	OP,
	SIZE,
	STRIDE,
	COUNT,
	ALIGNMENT,
	WAYS,
	WARM
};
enum pattern {
	SAME,
	FORWARD,
	STRIDED,
	BATCH,
	GATHER,
	RANDOM,
	SET
};
enum {
	READ_OP,
	WRITE_OP
};
enum {
	WARMED,
	COLD
};
enum {
	MOVED
};

/* Enough entries to leave any cache behind; and a multiple of every known L1's way size. */
#define AUTO_COUNT (4 << 20)
#define SET_STRIDE (16 << 10)
#define PAUSE_STEPS 4096

static const struct kaliper_param params[] = {
	[PATTERN] = {
		.name = "pattern",
		.help = "where the accesses go",
		.kind = KALIPER_CHOICE,
		.words = KALIPER_WORDS("same", "forward", "stride", "batch", "gather", "random", "set"),
		.sweep = "all",
	},
	[OP] = {
		.name = "op",
		.help = "load or store",
		.kind = KALIPER_CHOICE,
		.words = KALIPER_WORDS("read", "write"),
	},
	[SIZE] = {
		.name = "size",
		.help = "bytes that the accesses range over",
		.kind = KALIPER_SIZE,
		.min = 64,
		.max = 32ULL << 30,
		.fallback = 16 << 10,
		.sweep = "L1,L2,L3,memory",
	},
	[STRIDE] = {
		.name = "stride",
		.help = "bytes between accesses; auto is a line, or 16K for set",
		.kind = KALIPER_SIZE,
		.min = 8,
		.max = 1 << 30,
		.multiple = 8,
		.fallback = KALIPER_OTHER,
		.words = KALIPER_WORDS("auto"),
	},
	[COUNT] = {
		.name = "count",
		.help = "addresses in gather's list; auto is one for each line, up to 4M",
		.kind = KALIPER_NUMBER,
		.min = 1,
		.max = 1 << 28,
		.fallback = KALIPER_OTHER,
		.words = KALIPER_WORDS("auto"),
	},
	[ALIGNMENT] = {
		.name = "align",
		.help = "gather's addresses are multiples of this",
		.kind = KALIPER_SIZE,
		.min = 1,
		.max = 1 << 30,
		.fallback = 8,
	},
	[WAYS] = {
		.name = "ways",
		.help = "lines that share one cache set, for set",
		.kind = KALIPER_NUMBER,
		.min = 1,
		.max = 1024,
		.fallback = 8,
		.sweep = "1..24+1",
	},
	[WARM] = {
		.name = "warm",
		.help = "no times the first pass after a flush",
		.kind = KALIPER_CHOICE,
		.words = KALIPER_WORDS("yes", "no"),
	},
	{},
};

static const struct kaliper_counter counters[] = {
	[MOVED] = { .name = "bytes", .kind = KALIPER_BYTES },
	{},
};

static const struct kaliper_figure figures[] = {
	{
		.name = "bytes_per_cycle",
		.unit = "B/cycle",
		.plus = TERM_COUNTER(MOVED),
		.over = TERM_CYCLES,
	},
	{ .name = "generator_ns", .unit = "ns", .plus = TERM_CONTROL },
	{},
};

static const struct kaliper_summary summaries[] = {
	{
		.name = "associativity",
		.title = "Ways that fit one set of L1",
		.kind = KALIPER_KNEE,
		.column = "ns",
		.axis = "ways",
	},
	{},
};

#define SIZED (BIT(OP) | BIT(SIZE) | BIT(WARM))

static const struct {
	u32 uses; /* bits of parameters */
	u64 unroll;
	loop_access_fn loops[2];
} patterns[] = {
	[SAME] = { BIT(OP), LOOP_BATCH, { loop_same_load, loop_same_store } },
	[FORWARD] = { 0, LOOP_BATCH, { loop_forward, loop_forward } },
	[STRIDED] = { SIZED | BIT(STRIDE), 1, { loop_stride_load, loop_stride_store } },
	[BATCH] = { SIZED | BIT(STRIDE), LOOP_BATCH, { loop_batch_load, loop_batch_store } },
	[GATHER] = { SIZED | BIT(COUNT) | BIT(ALIGNMENT),
		     1,
		     { loop_gather_load, loop_gather_store } },
	[RANDOM] = { SIZED | BIT(STRIDE), 1, { loop_random_load, loop_random_store } },
	[SET] = { BIT(STRIDE) | BIT(WAYS), LOOP_CHASE_BLOCK, {} },
};

struct access {
	struct loop_access loop;
	struct kaliper_laps laps;
	struct kaliper_chain chain;
};

static bool uses(const struct kaliper_job *job, int param)
{
	return patterns[job->arg[PATTERN]].uses & BIT(param);
}

static bool is_cold(const struct kaliper_job *job)
{
	return uses(job, WARM) && job->arg[WARM] == COLD;
}

/* Accesses in one pass; patterns without a size have no end. */
static u64 pass_length(const struct kaliper_job *job)
{
	u64 length = job->arg[PATTERN] == GATHER ? job->arg[COUNT] :
						   job->arg[SIZE] / job->arg[STRIDE];

	return round_down(uses(job, SIZE) ? length : U64_MAX, patterns[job->arg[PATTERN]].unroll);
}

static int access_plan(struct kaliper_job *job)
{
	enum pattern pattern = job->arg[PATTERN];
	u64 *arg = job->arg, line = job->request.line_size;

	job->unused = (BIT(ARRAY_SIZE(params) - 1) - 1) & ~(patterns[pattern].uses | BIT(PATTERN));
	if (arg[STRIDE] == KALIPER_OTHER)
		arg[STRIDE] = pattern == SET ? SET_STRIDE : line;
	if (arg[COUNT] == KALIPER_OTHER)
		arg[COUNT] = min_t(u64, DIV_ROUND_UP(arg[SIZE], line), AUTO_COUNT);
	if (!uses(job, SIZE))
		arg[SIZE] = pattern == SET ? arg[WAYS] * arg[STRIDE] : line;
	if (!pass_length(job))
		return kaliper_refuse(job, STRIDE, SIZE,
				      "the size holds too few strides (batch takes eight)");
	if (pass_length(job) > U32_MAX && pattern == RANDOM)
		return kaliper_refuse(job, STRIDE, SIZE, "the size holds 4G strides or more");
	if (is_cold(job) && !ARCH_CAN_FLUSH)
		return kaliper_refuse(job, WARM, -1, "this architecture has no cache flush here");

	kaliper_need(job, "", arg[SIZE], 0);
	/* The list's offsets are trusted, so nothing else may be able to write them. */
	if (pattern == GATHER)
		kaliper_need_ram(job, "list", arg[COUNT] * sizeof(u64), 0);
	job->min_steps = patterns[pattern].unroll;
	job->controlled = pattern == RANDOM;
	if (is_cold(job))
		job->max_steps = pass_length(job);
	return 0;
}

static int access_setup(struct kaliper_job *job)
{
	const struct kaliper_region *region = job->views->region;
	u64 in_cache = job->request.cache_size /
		       min_t(u64, job->arg[STRIDE], job->request.line_size);

	if (region->device && uses(job, ALIGNMENT) && job->arg[ALIGNMENT] % 8)
		return kaliper_refuse(job, ALIGNMENT, -1,
				      "device memory takes only multiples of 8");
	if (uses(job, SIZE) && !is_cold(job) && !region->uncached)
		job->warm_steps = min(4 * pass_length(job), 2 * in_cache);
	if (uses(job, STRIDE))
		kaliper_fact(job, "stride", job->arg[STRIDE]);
	if (uses(job, COUNT))
		kaliper_fact(job, "count", job->arg[COUNT]);
	return 0;
}

static int make_list(struct kaliper_lane *lane, u64 *list)
{
	const struct kaliper_job *job = lane->job;
	u64 align = job->arg[ALIGNMENT], places = (job->arg[SIZE] - sizeof(u64)) / align + 1;
	int err = 0;

	for (u64 i = 0; !err && i < job->arg[COUNT]; i++) {
		list[i] = kaliper_below(kaliper_random(job->request.seed, i), places) * align;
		if (i % PAUSE_STEPS == 0)
			err = kaliper_pause(lane);
	}
	return err;
}

static int access_prepare(struct kaliper_lane *lane)
{
	struct kaliper_job *job = lane->job;
	struct kaliper_view *view = job->views;
	bool stores = !uses(job, OP) || job->arg[OP] == WRITE_OP;
	struct access *access = job->state;
	int err;

	if (job->arg[PATTERN] == SET) {
		access->chain.view = view;
		access->chain.stride = job->arg[STRIDE];
		access->chain.cursor_count = 1;
		access->chain.one_offset = true;
		return kaliper_chain_prepare(lane, &access->chain);
	}

	/* Any data will do, so what earlier stores left need not be written again. */
	if (view->contents.kind == KALIPER_HOLDS_DATA) {
		view->contents.kind = KALIPER_HOLDS_PATTERN;
		stores = true;
	}
	err = kaliper_pattern_fill(lane, view);
	view->contents.kind = stores ? KALIPER_HOLDS_DATA : KALIPER_HOLDS_PATTERN;
	view->keep_contents = true;
	access->laps.length = pass_length(job);
	access->loop = (struct loop_access){
		.stride = job->arg[STRIDE],
		.places = access->laps.length,
		/* The last job's addresses would still be cached. */
		.random = kaliper_random(job->request.seed, view->contents.cursor++),
		.value = KALIPER_GOLDEN,
	};
	return err || !uses(job, COUNT) ? err : make_list(lane, job->views[1].memory);
}

static int access_before(struct kaliper_lane *lane, u64 steps)
{
	const struct kaliper_job *job = lane->job;
	const struct access *access = job->state;
	u64 line = job->request.line_size;
	int err = 0;

	if (!is_cold(job) || access->laps.position || job->views->region->uncached)
		return 0;
	for (u64 i = 0; !err && i * line < job->views->size; i++) {
		arch_flush(job->views->memory + i * line);
		if (i % PAUSE_STEPS == 0)
			err = kaliper_pause(lane);
	}
	arch_fence();
	return err;
}

static void run_leg(const struct kaliper_job *job, struct access *access, struct kaliper_leg leg)
{
	enum pattern pattern = job->arg[PATTERN];
	struct loop_access *loop = &access->loop;

	loop->memory = job->views->memory;
	loop->count = leg.count;
	loop->passes = leg.passes;
	if (pattern == STRIDED || pattern == BATCH)
		loop->memory += leg.first * loop->stride;
	else if (pattern == GATHER)
		loop->list = (u64 *)job->views[1].memory + leg.first;
	else
		loop->count *= leg.passes;
	patterns[pattern].loops[job->arg[OP]](loop);
}

static int access_window(struct kaliper_lane *lane, u64 steps)
{
	const struct kaliper_job *job = lane->job;
	struct access *access = job->state;
	u64 done = 0;

	if (job->arg[PATTERN] == SET) {
		done = kaliper_chain_chase(&access->chain, steps);
	} else {
		steps = round_down(steps, job->min_steps);
		do {
			struct kaliper_leg leg = kaliper_next_leg(&access->laps, &steps);

			run_leg(job, access, leg);
			done += leg.count * leg.passes;
		} while (steps && !is_cold(job));
	}
	lane->sample.steps = done;
	kaliper_count(lane, MOVED, done * sizeof(u64));
	return 0;
}

static int access_control(struct kaliper_lane *lane, u64 steps)
{
	struct loop_access loop = ((struct access *)lane->job->state)->loop;

	loop.count = steps;
	loop_random_only(&loop);
	return 0;
}

static int access_verify(struct kaliper_lane *lane)
{
	const struct access *access = lane->job->state;

	return access->chain.view ? kaliper_chain_verify(lane, &access->chain) : 0;
}

const struct kaliper_probe kaliper_probe_access = {
	.name = "access",
	.help = "cost of single loads and stores, in seven patterns",
	.params = params,
	.counters = counters,
	.figures = figures,
	.summaries = summaries,
	.min_cpus = 1,
	.max_cpus = 1,
	.flags = KALIPER_DEVICE_SAFE | KALIPER_MEMORY_TYPES | KALIPER_GRID,
	.state_size = sizeof(struct access),
	.plan = access_plan,
	.setup = access_setup,
	.prepare = access_prepare,
	.before = access_before,
	.window = access_window,
	.control = access_control,
	.verify = access_verify,
};
