// SPDX-License-Identifier: GPL-2.0
/* Two one-way rings between an initiator, on the first CPU, and its peer. */
#include "list.h"
#include "random.h"
#include "ring.h"
#include "stream.h"

enum {
	TEST,
	PAYLOAD,
	SLOTS,
	BUFFER,
	PASSES,
	DEPTH,
	CHANNEL_AT,
	BUFFER_AT,
	SPIN
};
enum test {
	RTT,
	SYNC,
	ASYNC,
	STREAM
};
enum {
	AT_RECEIVER,
	AT_SENDER,
	AT_INITIATOR,
	AT_PEER
};
enum {
	REQUESTS,
	REPLIES,
	POOL
};
enum {
	MOVED,
	PROCESSED
};

static const struct kaliper_param params[] = {
	[TEST] = {
		.name = "test",
		.help = "round trips, buffers one or several at a time, or one-way messages",
		.kind = KALIPER_CHOICE,
		.words = KALIPER_WORDS("rtt", "sync", "async", "stream"),
		.sweep = "all",
	},
	[PAYLOAD] = {
		.name = "payload",
		.help = "bytes in a message, for rtt and stream",
		.kind = KALIPER_SIZE,
		.max = KALIPER_RING_WORDS * 8,
		.fallback = KALIPER_RING_WORDS * 8,
	},
	[SLOTS] = {
		.name = "slots",
		.help = "messages that each ring holds",
		.kind = KALIPER_NUMBER,
		.min = 1,
		.max = 1 << 16,
		.fallback = 1024,
	},
	[BUFFER] = {
		.name = "buffer",
		.help = "bytes in a buffer, for sync and async",
		.kind = KALIPER_SIZE,
		.min = LOOP_LINE,
		.max = 1 << 30,
		.multiple = LOOP_LINE,
		.fallback = 4096,
	},
	[PASSES] = {
		.name = "passes",
		.help = "times that the peer reads and writes each buffer",
		.kind = KALIPER_NUMBER,
		.min = 1,
		.max = 1 << 16,
		.fallback = 1,
	},
	[DEPTH] = {
		.name = "depth",
		.help = "buffers in flight, for async",
		.kind = KALIPER_NUMBER,
		.min = 1,
		.max = 1024,
		.fallback = 8,
	},
	[CHANNEL_AT] = {
		.name = "channel-at",
		.help = "where each ring lies",
		.kind = KALIPER_PLACE,
		.words = KALIPER_WORDS("receiver", "sender", "initiator", "peer"),
	},
	[BUFFER_AT] = {
		.name = "buffer-at",
		.help = "where the buffers lie",
		.kind = KALIPER_PLACE,
		.words = KALIPER_WORDS("initiator", "peer"),
	},
	[SPIN] = KALIPER_SPIN_PARAM,
	{},
};

static const struct kaliper_counter counters[] = {
	[MOVED] = { .name = "moved", .kind = KALIPER_BYTES },
	[PROCESSED] = { .name = "processed", .kind = KALIPER_BYTES },
	{},
};

static const struct kaliper_figure figures[] = {
	KALIPER_GB_S(MOVED),
	{
		.name = "processed_gb_s",
		.unit = "GB/s",
		.plus = TERM_COUNTER(PROCESSED),
		.over = TERM_TIME,
	},
	{},
};

struct side {
	struct kaliper_ring_end out, in;
	const struct loop_stream *stream;
	u64 gain; /* by how much the peer's passes multiply each word */
};

static bool has_buffers(const struct kaliper_job *job)
{
	return job->arg[TEST] == SYNC || job->arg[TEST] == ASYNC;
}

static unsigned int channel_lane(const struct kaliper_job *job, unsigned int sender)
{
	u64 at = job->arg[CHANNEL_AT];

	return at == AT_SENDER ? sender : at == AT_RECEIVER ? !sender : at == AT_PEER;
}

static int ring_plan(struct kaliper_job *job)
{
	u64 *arg = job->arg, size = kaliper_ring_size(job, arg[SLOTS]);

	if (arg[TEST] != ASYNC) {
		job->unused = BIT(DEPTH);
		arg[DEPTH] = 1;
	}
	if (arg[DEPTH] > arg[SLOTS])
		return kaliper_refuse(job, DEPTH, SLOTS, "the depth is more than the slots");
	kaliper_need_at(job, "requests", size, channel_lane(job, 0), CHANNEL_AT);
	kaliper_need_at(job, "replies", size, channel_lane(job, 1), CHANNEL_AT);
	if (!has_buffers(job)) {
		job->unused |= BIT(BUFFER) | BIT(PASSES) | BIT(BUFFER_AT);
		job->controlled = arg[TEST] == RTT;
		return 0;
	}

	kaliper_need_at(job, "buffers", arg[DEPTH] * arg[BUFFER], arg[BUFFER_AT] == 1, BUFFER_AT);
	job->unused |= BIT(PAYLOAD);
	job->vector = kaliper_stream_widest()->isa;
	job->long_steps = true;
	/* Fewer would time the pipeline's filling and draining. */
	job->min_steps = arg[TEST] == ASYNC ? 4 * arg[DEPTH] : 1;
	return 0;
}

static int ring_prepare(struct kaliper_lane *lane)
{
	kaliper_spin_style(lane, SPIN);
	return 0;
}

static void ring_reset(struct kaliper_job *job)
{
	struct side *initiator = job->lanes[0].state, *peer = job->lanes[1].state;

	kaliper_ring_reset(job, &job->views[REQUESTS], job->arg[SLOTS], job->arg[TEST] != STREAM,
			   &initiator->out, &peer->in);
	kaliper_ring_reset(job, &job->views[REPLIES], job->arg[SLOTS], true, &peer->out,
			   &initiator->in);
	initiator->stream = kaliper_stream_widest();
	peer->stream = initiator->stream;
	initiator->gain = kaliper_rework_gain(job->arg[PASSES]);
}

static int wrong_data(struct kaliper_lane *lane, u64 message)
{
	return kaliper_fail(lane->job, -EIO, NULL,
			    "verification failed: message %llu came with wrong data", message);
}

static __always_inline int send_message(struct kaliper_lane *lane, struct kaliper_ring_end *out,
					unsigned int count, u64 salt)
{
	u64 words[KALIPER_RING_WORDS] = {};

#pragma GCC unroll 7
	for (unsigned int i = 0; i < count; i++)
		words[i] = (out->sequence + 1) * KALIPER_GOLDEN + i + salt;
	return kaliper_ring_send(lane, out, words, count);
}

static __always_inline int check_message(struct kaliper_lane *lane, struct kaliper_ring_end *in,
					 unsigned int count)
{
	u64 words[KALIPER_RING_WORDS] = {}, difference = 0;
	int err = kaliper_ring_receive(lane, in, words, count);

	if (err)
		return err;
#pragma GCC unroll 7
	for (unsigned int i = 0; i < count; i++)
		difference |= words[i] ^ (in->sequence * KALIPER_GOLDEN + i);
	return unlikely(difference) ? wrong_data(lane, in->sequence) : 0;
}

static __always_inline int echo_message(struct kaliper_lane *lane, struct side *side,
					unsigned int count)
{
	u64 words[KALIPER_RING_WORDS] = {};

	return kaliper_ring_receive(lane, &side->in, words, count) ?:
		       kaliper_ring_send(lane, &side->out, words, count);
}

static __always_inline int pass_messages(struct kaliper_lane *lane, u64 steps, unsigned int count)
{
	bool streams = lane->job->arg[TEST] == STREAM;
	u64 salt = kaliper_sabotaged(lane->job);
	struct side *side = lane->state;
	int err = 0;

	if (streams && !lane->index) {
		while (!err && steps--) {
			kaliper_ring_claim_ahead(&side->out);
			err = send_message(lane, &side->out, count, salt);
		}
	} else if (streams) {
		for (; !err && steps; steps--)
			err = kaliper_ring_fetch_ahead(lane, &side->in, steps) ?:
				      check_message(lane, &side->in, count);
	} else if (!lane->index) {
		while (!err && steps--)
			err = send_message(lane, &side->out, count, salt) ?:
				      check_message(lane, &side->in, count);
	} else {
		while (!err && steps--)
			err = echo_message(lane, side, count);
	}
	return err;
}

static int run_messages(struct kaliper_lane *lane, u64 steps)
{
	unsigned int count = DIV_ROUND_UP(lane->job->arg[PAYLOAD], sizeof(u64));

	/* A full slot gets loops without a count. */
	if (count == KALIPER_RING_WORDS)
		return pass_messages(lane, steps, KALIPER_RING_WORDS);
	return pass_messages(lane, steps, min_t(unsigned int, count, KALIPER_RING_WORDS));
}

/* The index may have come from a device, so it is brought into range. */
static void *buffer_at(const struct kaliper_job *job, u64 index)
{
	return job->views[POOL].memory + index % job->arg[DEPTH] * job->arg[BUFFER];
}

static int run_buffer(struct kaliper_lane *lane, enum loop_op op, u64 index, u64 passes, u64 *sum)
{
	const struct kaliper_job *job = lane->job;
	const struct side *side = lane->state;
	void *buffer = buffer_at(job, index);
	struct kaliper_buffers at = { buffer, buffer, buffer, index * KALIPER_GOLDEN | 1 };
	bool device = job->views[POOL].region->device;
	int err;

	if (device)
		arch_fence();
	err = kaliper_stream_long(lane, side->stream, op, at, job->arg[BUFFER], passes, sum);
	if (device)
		arch_fence();
	return err;
}

static int submit_buffer(struct kaliper_lane *lane, struct side *side)
{
	u64 index = side->out.sequence + 1;

	return run_buffer(lane, LOOP_WRITE, index, 1, NULL) ?:
		       kaliper_ring_send(lane, &side->out, &index, 1);
}

static int collect_buffer(struct kaliper_lane *lane, struct side *side)
{
	u64 words = lane->job->arg[BUFFER] / sizeof(u64), index, sum = 0;
	int err = kaliper_ring_receive(lane, &side->in, &index, 1) ?:
			  run_buffer(lane, LOOP_READ, index, 1, &sum);

	if (!err && (index != side->in.sequence ||
		     sum != (index * KALIPER_GOLDEN | 1) * side->gain * words))
		return wrong_data(lane, side->in.sequence);
	return err;
}

static int serve_buffer(struct kaliper_lane *lane, struct side *side)
{
	u64 index, passes = lane->job->arg[PASSES] + kaliper_sabotaged(lane->job);

	return kaliper_ring_receive(lane, &side->in, &index, 1)		 ?:
		       run_buffer(lane, LOOP_TRIAD, index, passes, NULL) ?:
		       kaliper_ring_send(lane, &side->out, &index, 1);
}

static int run_buffers(struct kaliper_lane *lane, u64 steps)
{
	struct side *side = lane->state;
	u64 last = side->in.sequence + steps, depth = lane->job->arg[DEPTH];
	int err = 0;

	while (!err && side->in.sequence < last) {
		if (lane->index)
			err = serve_buffer(lane, side);
		else if (side->out.sequence < min(last, side->in.sequence + depth))
			err = submit_buffer(lane, side);
		else
			err = collect_buffer(lane, side);
	}
	return err;
}

static int ring_window(struct kaliper_lane *lane, u64 steps)
{
	const u64 *arg = lane->job->arg;
	bool buffers = has_buffers(lane->job);

	if (!lane->index) {
		kaliper_count(lane, MOVED, steps * arg[buffers ? BUFFER : PAYLOAD]);
		if (buffers)
			kaliper_count(lane, PROCESSED, steps * arg[BUFFER] * arg[PASSES]);
	}
	return buffers ? run_buffers(lane, steps) : run_messages(lane, steps);
}

/* Round trips timed one by one, apart from the windows that give ns. */
static int ring_control(struct kaliper_lane *lane, u64 steps)
{
	int err = 0;

	if (lane->index)
		return run_messages(lane, steps);
	while (!err && steps--) {
		u64 start = arch_clock();

		err = run_messages(lane, 1);
		kaliper_trip(lane, kaliper_elapsed(start, arch_clock()));
	}
	return err;
}

const struct kaliper_probe kaliper_probe_ring = {
	.name = "ring",
	.help = "a shared-memory message channel between two CPUs",
	.params = params,
	.counters = counters,
	.figures = figures,
	.min_cpus = 2,
	.max_cpus = 2,
	.flags = KALIPER_PERCENTILES | KALIPER_VERIFIES | KALIPER_DEVICE_SAFE,
	.lane_state_size = sizeof(struct side),
	.plan = ring_plan,
	.prepare = ring_prepare,
	.reset = ring_reset,
	.window = ring_window,
	.control = ring_control,
};
