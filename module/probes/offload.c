// SPDX-License-Identifier: GPL-2.0
/*
 * A host CPU hands one job at a time to a target CPU. The input goes from the
 * application's memory to a staging buffer, by the engine to the target's window,
 * and into the target's working memory; the output goes back the same way. The
 * control loop does the same computation in place on the host.
 */
#include "list.h"
#include "mover.h"
#include "pattern.h"
#include "ring.h"

enum {
	SIZE,
	OUTPUT_SIZE,
	PASSES,
	ENGINE,
	CHANNEL_AT,
	BUFFER_AT,
	DELAY,
	DELAY_IN
};
enum {
	HOST_LANE,
	TARGET_LANE
};
enum {
	APPLICATION,
	STAGING,
	WINDOW,
	WORKING,
	DOORBELLS,
	REPLIES
};
enum {
	TAG,
	BUFFER,
	INPUT_BYTES,
	OUTPUT_BYTES,
	COMMAND_WORDS
};

/* clang-format off */
enum {
	HOST, ACQUIRE, ALLOCATE, MAP, INPUT, GATHER_IN, SEND, DOORBELL, WAIT, OUTPUT, RECEIVE,
	SCATTER_OUT, UNMAP, FREE,
	TARGET, IDLE, DECODE, SCATTER_IN, COMPUTE, GATHER_OUT, REPLY,
	BYTES_BOTH, BYTES_IN, BYTES_OUT,
};
/* clang-format on */

/* Staging and window buffers that offloads take in turn, as from a pool. */
#define BUFFERS 2
#define SLOTS 16

static const struct kaliper_param params[] = {
	[SIZE] = {
		.name = "size",
		.help = "bytes of input",
		.kind = KALIPER_SIZE,
		.min = LOOP_LINE,
		.max = 1 << 30,
		.multiple = LOOP_LINE,
		.fallback = 64 << 10,
		.sweep = "4K,64K,1M",
	},
	[OUTPUT_SIZE] = {
		.name = "output-size",
		.help = "bytes of output",
		.kind = KALIPER_SIZE,
		.min = LOOP_LINE,
		.max = 1 << 30,
		.multiple = LOOP_LINE,
		.fallback = KALIPER_OTHER,
		.words = KALIPER_WORDS("same"),
	},
	[PASSES] = {
		.name = "passes",
		.help = "times that the computation reads and writes the data",
		.kind = KALIPER_NUMBER,
		.min = 1,
		.max = 1 << 16,
		.fallback = 1,
	},
	[ENGINE] = KALIPER_ENGINE_PARAM("what moves the data: cpu, a CPU method or a DMA channel"),
	[CHANNEL_AT] = {
		.name = "channel-at",
		.help = "where the doorbell and reply rings lie",
		.kind = KALIPER_PLACE,
		.words = KALIPER_WORDS("target", "host"),
	},
	[BUFFER_AT] = {
		.name = "buffer-at",
		.help = "where the target's window lies",
		.kind = KALIPER_PLACE,
		.words = KALIPER_WORDS("target", "host"),
	},
	[DELAY] = {
		.name = "delay",
		.help = "time to add to one phase, to model a slower part",
		.kind = KALIPER_TIME,
		.max = KALIPER_MAX_DELAY_NS,
	},
	[DELAY_IN] = {
		.name = "delay-in",
		.help = "the phase that takes the delay",
		.kind = KALIPER_CHOICE,
		.words = KALIPER_WORDS("doorbell", "acquire", "allocate", "send", "receive", "free", "decode", "compute"),
	},
	{},
};

static const u8 delayed_phases[] = { DOORBELL, ACQUIRE, ALLOCATE, SEND,
				     RECEIVE,  FREE,	DECODE,	  COMPUTE };

static const struct kaliper_counter counters[] = {
	[HOST] = { .name = "host", .kind = KALIPER_PHASE_ROOT, .bytes = TERM_COUNTER(BYTES_BOTH) },
	[ACQUIRE] = KALIPER_PHASE_OF(HOST, "acquire", TERM_NONE),
	[ALLOCATE] = KALIPER_PHASE_OF(HOST, "allocate", TERM_NONE),
	[MAP] = KALIPER_PHASE_OF(HOST, "map", TERM_NONE),
	[INPUT] = KALIPER_PHASE_OF(HOST, "input", TERM_COUNTER(BYTES_IN)),
	[GATHER_IN] = KALIPER_PHASE_OF(INPUT, "gather", TERM_COUNTER(BYTES_IN)),
	[SEND] = KALIPER_PHASE_OF(INPUT, "send", TERM_COUNTER(BYTES_IN)),
	[DOORBELL] = KALIPER_PHASE_OF(HOST, "doorbell", TERM_NONE),
	[WAIT] = KALIPER_PHASE_OF(HOST, "wait", TERM_NONE),
	[OUTPUT] = KALIPER_PHASE_OF(HOST, "output", TERM_COUNTER(BYTES_OUT)),
	[RECEIVE] = KALIPER_PHASE_OF(OUTPUT, "receive", TERM_COUNTER(BYTES_OUT)),
	[SCATTER_OUT] = KALIPER_PHASE_OF(OUTPUT, "scatter", TERM_COUNTER(BYTES_OUT)),
	[UNMAP] = KALIPER_PHASE_OF(HOST, "unmap", TERM_NONE),
	[FREE] = KALIPER_PHASE_OF(HOST, "free", TERM_NONE),
	[TARGET] = {
		.name = "target",
		.kind = KALIPER_PHASE_ROOT,
		.bytes = TERM_COUNTER(BYTES_BOTH),
	},
	[IDLE] = KALIPER_PHASE_OF(TARGET, "idle", TERM_NONE),
	[DECODE] = KALIPER_PHASE_OF(TARGET, "decode", TERM_NONE),
	[SCATTER_IN] = KALIPER_PHASE_OF(TARGET, "scatter", TERM_COUNTER(BYTES_IN)),
	[COMPUTE] = KALIPER_PHASE_OF(TARGET, "compute", TERM_NONE),
	[GATHER_OUT] = KALIPER_PHASE_OF(TARGET, "gather", TERM_COUNTER(BYTES_OUT)),
	[REPLY] = KALIPER_PHASE_OF(TARGET, "reply", TERM_NONE),
	[BYTES_BOTH] = { .name = "bytes", .kind = KALIPER_BYTES },
	[BYTES_IN] = { .name = "bytes_in", .kind = KALIPER_BYTES },
	[BYTES_OUT] = { .name = "bytes_out", .kind = KALIPER_BYTES },
	{},
};

static const struct kaliper_figure figures[] = {
	KALIPER_GB_S(BYTES_BOTH),
	{ .name = "in_place_ns", .unit = "ns", .plus = TERM_CONTROL },
	{ .name = "host_busy_ns", .unit = "ns", .plus = TERM_TIME, .minus = TERM_COUNTER(WAIT) },
	{ .name = "speedup", .unit = "%", .plus = TERM_CONTROL, .over = TERM_TIME },
	{
		.name = "relief",
		.unit = "%",
		.plus = TERM_CONTROL,
		.over = TERM_TIME,
		.over_minus = TERM_COUNTER(WAIT),
	},
	{},
};

static const struct kaliper_summary summaries[] = {
	{
		.name = "break_even",
		.title = "Size from which offloading beats working in place",
		.kind = KALIPER_REACH,
		.column = "speedup",
		.axis = "size",
		.limit = 100,
	},
	{
		.name = "host_break_even",
		.title = "Size from which it takes less of the host's own time",
		.kind = KALIPER_REACH,
		.column = "relief",
		.axis = "size",
		.limit = 100,
	},
	{},
};

struct offload {
	struct kaliper_mover mover;
	const struct loop_stream *stream;
	u64 input, output; /* bytes */
	u64 delay;
	unsigned int delayed_phase;
};

struct party {
	struct kaliper_ring_end out, in;
	u64 tag; /* of the latest offload */
	unsigned long buffers_taken;
	bool offloaded; /* since the last check */
};

static u64 output_bytes(const struct kaliper_job *job)
{
	return job->arg[job->arg[OUTPUT_SIZE] == KALIPER_OTHER ? SIZE : OUTPUT_SIZE];
}

/* Regions hold areas of one size: an input and an output for each buffer. */
static u64 area_at(const struct kaliper_job *job, u64 buffer, bool output)
{
	return (2 * buffer + output) * round_up(max(job->arg[SIZE], output_bytes(job)), 4096);
}

static void *area(const struct kaliper_job *job, int view, u64 buffer, bool output)
{
	return job->views[view].memory + area_at(job, buffer, output);
}

static int offload_plan(struct kaliper_job *job)
{
	unsigned int rings_lane = job->arg[CHANNEL_AT] != 1, window_lane = job->arg[BUFFER_AT] != 1;

	kaliper_need_ram(job, "application", area_at(job, 2, false), HOST_LANE);
	kaliper_need_ram(job, "staging", area_at(job, BUFFERS, false), HOST_LANE);
	kaliper_need_at(job, "window", area_at(job, BUFFERS, false), window_lane, BUFFER_AT);
	kaliper_need_ram(job, "working", area_at(job, 0, true), TARGET_LANE);
	kaliper_need_at(job, "doorbells", kaliper_ring_size(job, SLOTS), rings_lane, CHANNEL_AT);
	kaliper_need_at(job, "replies", kaliper_ring_size(job, SLOTS), rings_lane, CHANNEL_AT);
	job->unused = job->arg[DELAY] ? 0 : BIT(DELAY_IN);
	job->vector = kaliper_stream_widest()->isa;
	job->controlled = true;
	job->long_steps = true;
	return kaliper_mover_plan(job, ENGINE);
}

static int offload_setup(struct kaliper_job *job)
{
	struct offload *offload = job->state;

	offload->stream = kaliper_stream_widest();
	offload->input = job->arg[SIZE];
	offload->output = output_bytes(job);
	offload->delay = kaliper_ns_to_ticks(job->arg[DELAY]);
	offload->delayed_phase = offload->delay ? delayed_phases[job->arg[DELAY_IN]] :
						  KALIPER_NO_PHASE;
	kaliper_fact(job, "output-size", offload->output);
	kaliper_fact(job, "bytes_in", offload->input);
	kaliper_fact(job, "bytes_out", offload->output);
	return kaliper_mover_open(job, ENGINE, &offload->mover);
}

static void offload_teardown(struct kaliper_job *job)
{
	kaliper_mover_close(&((struct offload *)job->state)->mover);
}

static int offload_prepare(struct kaliper_lane *lane)
{
	struct kaliper_view *views = lane->job->views;

	if (lane->index == TARGET_LANE)
		return kaliper_pattern_fill(lane, &views[WORKING]) ?:
			       kaliper_pattern_fill(lane, &views[WINDOW]);
	return kaliper_pattern_fill(lane, &views[APPLICATION]) ?:
		       kaliper_pattern_fill(lane, &views[STAGING]);
}

static void offload_reset(struct kaliper_job *job)
{
	struct party *host = job->lanes[HOST_LANE].state, *target = job->lanes[TARGET_LANE].state;

	kaliper_ring_reset(job, &job->views[DOORBELLS], SLOTS, true, &host->out, &target->in);
	kaliper_ring_reset(job, &job->views[REPLIES], SLOTS, true, &target->out, &host->in);
	host->buffers_taken = 0;
	host->offloaded = false;
}

static int enter(struct kaliper_lane *lane, unsigned int phase)
{
	const struct offload *offload = lane->job->state;
	u64 spent = 0;

	kaliper_phase(lane, phase);
	return unlikely(phase == offload->delayed_phase) ?
		       kaliper_delay(lane, offload->delay, &spent) :
		       0;
}

static int copy(struct kaliper_lane *lane, unsigned int phase, void *to, const void *from,
		u64 bytes)
{
	const struct offload *offload = lane->job->state;
	struct kaliper_buffers at = { .to = to, .a = from };
	bool device = lane->index == TARGET_LANE && lane->job->views[WINDOW].region->device;
	int err = enter(lane, phase);

	if (device)
		arch_fence();
	err = err ?: kaliper_stream_long(lane, offload->stream, LOOP_COPY, at, bytes, 1, NULL);
	if (device)
		arch_fence();
	return err;
}

/* Reworks the input in @data, and repeats it if the output is longer. */
static int compute(struct kaliper_lane *lane, void *data, u64 passes)
{
	const struct offload *offload = lane->job->state;
	int err = kaliper_stream_long(lane, offload->stream, LOOP_TRIAD,
				      (struct kaliper_buffers){ .to = data, .a = data, .b = data },
				      offload->input, passes, NULL);

	for (u64 have = offload->input; !err && have < offload->output; have *= 2)
		err = kaliper_stream_long(lane, offload->stream, LOOP_COPY,
					  (struct kaliper_buffers){ .to = data + have, .a = data },
					  min(have, offload->output - have), 1, NULL);
	return err;
}

static int move(struct kaliper_lane *lane, unsigned int phase, u64 buffer)
{
	const struct kaliper_job *job = lane->job;
	struct offload *offload = job->state;
	bool back = phase == RECEIVE;
	u64 offset = area_at(job, buffer, back);
	struct kaliper_copy transfer = { &job->views[back ? STAGING : WINDOW],
					 &job->views[back ? WINDOW : STAGING], offset, offset,
					 back ? offload->output : offload->input };
	int err;

	if (!offload->mover.dma)
		return enter(lane, phase) ?: kaliper_mover_run(lane, &offload->mover, &transfer);

	err = enter(lane, MAP)						  ?:
		      kaliper_mover_map(lane, &offload->mover, &transfer) ?:
		      enter(lane, phase)				  ?:
		      kaliper_mover_run(lane, &offload->mover, &transfer) ?:
									    enter(lane, UNMAP);
	if (!err)
		kaliper_mover_unmap(&offload->mover);
	return err;
}

static int mismatch(struct kaliper_lane *lane, u64 tag, const char *what)
{
	return kaliper_fail(lane->job, -EIO, NULL,
			    "verification failed: offload %llu has a wrong %s", tag, what);
}

static int hand_over(struct kaliper_lane *lane, struct party *host)
{
	const struct kaliper_job *job = lane->job;
	const struct offload *offload = job->state;
	u64 command[COMMAND_WORDS] = {
		[INPUT_BYTES] = offload->input, [OUTPUT_BYTES] = offload->output
	};
	u64 *input = area(job, APPLICATION, 0, false), *output = area(job, APPLICATION, 0, true);
	u64 buffer, answer;
	int err = enter(lane, ACQUIRE);

	/* The tag also travels in the data, so a stale buffer cannot pass for this one. */
	command[TAG] = ++host->tag;
	*input = host->tag;
	err = err ?: enter(lane, ALLOCATE);
	buffer = host->buffers_taken++ % BUFFERS;
	command[BUFFER] = buffer;

	err = err ?:
		      copy(lane, GATHER_IN, area(job, STAGING, buffer, false), input, offload->input) ?:
		      move(lane, SEND, buffer)					  ?:
		      enter(lane, DOORBELL)					  ?:
		      kaliper_ring_send(lane, &host->out, command, COMMAND_WORDS) ?:
		      enter(lane, WAIT)						  ?:
		      kaliper_ring_receive(lane, &host->in, &answer, 1);
	if (err)
		return err;
	if (answer != host->tag)
		return mismatch(lane, host->tag, "tag in its reply");
	return move(lane, RECEIVE, buffer) ?:
		       copy(lane, SCATTER_OUT, output, area(job, STAGING, buffer, true), offload->output) ?:
		       enter(lane, FREE);
}

static int serve(struct kaliper_lane *lane, struct party *target)
{
	const struct kaliper_job *job = lane->job;
	const struct offload *offload = job->state;
	void *working = job->views[WORKING].memory;
	u64 command[COMMAND_WORDS], buffer;
	int err = enter(lane, IDLE)							  ?:
			  kaliper_ring_receive(lane, &target->in, command, COMMAND_WORDS) ?:
			  enter(lane, DECODE);

	if (err)
		return err;
	/* The command may have come through a device, so none of it is trusted. */
	buffer = command[BUFFER] % BUFFERS;
	if (command[INPUT_BYTES] != offload->input || command[OUTPUT_BYTES] != offload->output)
		return mismatch(lane, command[TAG], "command");

	return copy(lane, SCATTER_IN, working, area(job, WINDOW, buffer, false), offload->input) ?:
		       enter(lane, COMPUTE)							 ?:
		       compute(lane, working, job->arg[PASSES] + kaliper_sabotaged(job))	 ?:
		       copy(lane, GATHER_OUT, area(job, WINDOW, buffer, true), working, offload->output) ?:
		       enter(lane, REPLY) ?:
					    kaliper_ring_send(lane, &target->out, &command[TAG], 1);
}

static int offload_window(struct kaliper_lane *lane, u64 steps)
{
	const struct offload *offload = lane->job->state;
	struct party *party = lane->state;
	int err = 0;

	kaliper_phase(lane, lane->index == HOST_LANE ? HOST : TARGET);
	if (lane->index == HOST_LANE) {
		kaliper_count(lane, BYTES_IN, steps * offload->input);
		kaliper_count(lane, BYTES_OUT, steps * offload->output);
		kaliper_count(lane, BYTES_BOTH, steps * (offload->input + offload->output));
		party->offloaded = true;
	}
	while (!err && steps--)
		err = lane->index == HOST_LANE ? hand_over(lane, party) : serve(lane, party);
	return err;
}

static int offload_control(struct kaliper_lane *lane, u64 steps)
{
	int err = 0;

	while (!err && lane->index == HOST_LANE && steps--)
		err = compute(lane, area(lane->job, APPLICATION, 1, false), lane->job->arg[PASSES]);
	return err;
}

/* Every word of the window's last output. */
static int offload_after(struct kaliper_lane *lane)
{
	const struct kaliper_job *job = lane->job;
	const struct offload *offload = job->state;
	const u64 *input = area(job, APPLICATION, 0, false),
		  *output = area(job, APPLICATION, 0, true);
	u64 gain = kaliper_rework_gain(job->arg[PASSES]), from = 0;
	struct party *host = lane->state;
	int err = 0;

	for (u64 i = 0; !err && host->offloaded && i < offload->output / 8; i++) {
		if (output[i] != input[from] * gain)
			return mismatch(lane, host->tag, "output");
		from = from + 1 == offload->input / 8 ? 0 : from + 1;
		if (i % KALIPER_PIECE == 0)
			err = kaliper_pause(lane);
	}
	if (host->offloaded)
		kaliper_fact(lane->job, "last_tag", host->tag);
	host->offloaded = false;
	return err;
}

const struct kaliper_probe kaliper_probe_offload = {
	.name = "offload",
	.help = "one whole offload from a host CPU to a target CPU, phase by phase",
	.params = params,
	.counters = counters,
	.figures = figures,
	.summaries = summaries,
	.min_cpus = 2,
	.max_cpus = 2,
	.flags = KALIPER_VERIFIES | KALIPER_DEVICE_SAFE | KALIPER_SHOW_PHASES,
	.state_size = sizeof(struct offload),
	.lane_state_size = sizeof(struct party),
	.plan = offload_plan,
	.setup = offload_setup,
	.prepare = offload_prepare,
	.reset = offload_reset,
	.window = offload_window,
	.control = offload_control,
	.after = offload_after,
	.teardown = offload_teardown,
};
