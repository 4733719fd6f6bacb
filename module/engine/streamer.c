// SPDX-License-Identifier: GPL-2.0
#include "pattern.h"
#include "streamer.h"

/* Alike in every byte, for memset; not zero, which some CPUs write without moving it. */
#define WRITTEN 0xa5a5a5a5a5a5a5a5ULL

/*
 * Buffers start at the same place in a 4 KiB page. A load then never follows a
 * recent store to the same offset, which x86 would take for the same address.
 */
static u64 buffer_gap(u64 steps)
{
	return round_up(steps * LOOP_LINE, 4096);
}

u64 kaliper_streamer_size(enum loop_op op, u64 steps)
{
	return (kaliper_op_buffers(op) - 1) * buffer_gap(steps) + steps * LOOP_LINE;
}

int kaliper_streamer_prepare(struct kaliper_lane *lane, struct kaliper_streamer *streamer,
			     struct kaliper_view *view, u64 offset, u64 steps)
{
	int err = kaliper_pattern_fill(lane, view);

	streamer->view = view;
	streamer->a = offset;
	streamer->b = offset + (streamer->op == LOOP_TRIAD ? buffer_gap(steps) : 0);
	streamer->to = offset + (kaliper_op_buffers(streamer->op) - 1) * buffer_gap(steps);
	/* Far past the cache, going on from the last job's end avoids what it left cached. */
	if (steps * LOOP_LINE > lane->job->request.cache_size)
		streamer->start = view->contents.cursor % steps;
	streamer->laps = (struct kaliper_laps){ steps, streamer->start };
	return err;
}

u64 kaliper_streamer_run(struct kaliper_lane *lane, struct kaliper_streamer *streamer, u64 steps)
{
	u64 done = 0;

	while (steps) {
		struct kaliper_leg leg = kaliper_next_leg(&streamer->laps, &steps);
		void *at = streamer->view->memory + leg.first * LOOP_LINE;
		struct kaliper_buffers buffers = { at + streamer->to, at + streamer->a,
						   at + streamer->b, WRITTEN };

		streamer->sum += kaliper_stream(lane, streamer->stream, streamer->op, buffers,
						leg.count * LOOP_LINE, leg.passes);
		done += leg.count * leg.passes;
	}
	streamer->steps += done;
	return done;
}

/* The sum of the words in the first @steps of endless laps. */
static u64 sum_through(const struct kaliper_streamer *streamer, u64 steps)
{
	struct kaliper_series pattern = kaliper_pattern(streamer->view, streamer->a);
	u64 length = streamer->laps.length, words = LOOP_LINE / sizeof(u64);

	return steps / length * kaliper_series_sum(pattern, length * words) +
	       kaliper_series_sum(pattern, steps % length * words);
}

static int verify_read(struct kaliper_lane *lane, const struct kaliper_streamer *streamer)
{
	u64 expected = sum_through(streamer, streamer->start + streamer->steps) -
		       sum_through(streamer, streamer->start);

	if (streamer->sum + kaliper_sabotaged(lane->job) == expected)
		return 0;
	return kaliper_fail(lane->job, -EIO, NULL, "verification failed: CPU %u read wrong data",
			    lane->cpu);
}

static int verify_written(struct kaliper_lane *lane, const struct kaliper_streamer *streamer,
			  u64 first, u64 steps)
{
	const struct kaliper_view *view = streamer->view;
	u64 offset = first * LOOP_LINE;
	struct kaliper_series expected = kaliper_pattern(view, streamer->a + offset);

	if (streamer->op == LOOP_WRITE) {
		expected = (struct kaliper_series){ WRITTEN, 0 };
	} else if (streamer->op == LOOP_TRIAD) {
		expected.first += 2 * kaliper_pattern(view, streamer->b + offset).first;
		expected.step *= 3;
	}
	if (kaliper_sabotaged(lane->job) && steps)
		*(u8 *)(view->memory + streamer->to + offset + steps * LOOP_LINE - 1) ^= 1;
	return kaliper_pattern_check(lane, view, streamer->to + offset, steps * LOOP_LINE,
				     expected);
}

int kaliper_streamer_verify(struct kaliper_lane *lane, struct kaliper_streamer *streamer)
{
	u64 touched = min(streamer->steps, streamer->laps.length);
	u64 before_wrap = min(touched, streamer->laps.length - streamer->start);

	streamer->view->contents.cursor = streamer->laps.position;
	streamer->view->keep_contents = true;
	if (streamer->op == LOOP_READ)
		return verify_read(lane, streamer);
	return verify_written(lane, streamer, streamer->start, before_wrap) ?:
		       verify_written(lane, streamer, 0, touched - before_wrap);
}
