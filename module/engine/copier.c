// SPDX-License-Identifier: GPL-2.0
#include "copier.h"
#include "slots.h"

/* This many copies of a window are timed singly; more would show in its rate. */
#define SINGLES 16

void kaliper_copier_prepare(struct kaliper_job *job, struct kaliper_copier *copier,
			    struct kaliper_copy slot)
{
	copier->copy = slot;
	copier->device = slot.to->region->device || (slot.from && slot.from->region->device);
	/* Going on from the last job keeps a long copy out of the cache. */
	copier->first_line = slot.to->contents.cursor % job->steps_per_op;
	copier->line = copier->first_line;
	/* Until the cache is full of dirty lines, writing costs no write-backs. */
	if (!copier->device)
		job->warm_steps = min(2 * job->steps_per_op, job->request.cache_size / LOOP_LINE);
}

static int fill(struct kaliper_lane *lane, const struct loop_stream *stream, u8 *to, u64 bytes)
{
	for (; bytes && !stream->any_bytes && (unsigned long)to % LOOP_LINE; bytes--)
		WRITE_ONCE(*to++, KALIPER_FILL & 0xff);
	for (; !stream->any_bytes && bytes % LOOP_LINE; bytes--)
		WRITE_ONCE(to[bytes - 1], KALIPER_FILL & 0xff);
	if (!bytes)
		return 0;
	return kaliper_stream_long(lane, stream, LOOP_WRITE,
				   (struct kaliper_buffers){ .to = to, .value = KALIPER_FILL },
				   bytes, 1, NULL);
}

static int move(struct kaliper_lane *lane, const struct kaliper_copier *copier, u64 start,
		u64 bytes, u64 passes)
{
	const struct loop_stream *stream = copier->stream;
	const struct kaliper_copy *copy = &copier->copy;
	struct kaliper_buffers at = { .to = copy->to->memory + copy->to_offset + start,
				      .value = KALIPER_FILL };
	int err = 0;

	if (copy->from)
		at.a = copy->from->memory + copy->from_offset + start;
	if (!copier->device && (stream->any_bytes || !((copy->to_offset | bytes) % LOOP_LINE)))
		return kaliper_stream_long(lane, stream, at.a ? LOOP_COPY : LOOP_WRITE, at, bytes,
					   passes, NULL);

	while (!err && passes--) {
		if (at.a)
			err = kaliper_stream_copy(lane, stream, at.to, at.a, bytes, copier->device);
		else
			err = fill(lane, stream, at.to, bytes);
		if (copier->device)
			arch_fence();
	}
	return err;
}

static u64 line_at(const struct kaliper_copier *copier, u64 line)
{
	return min(line * LOOP_LINE, copier->copy.bytes);
}

/* Goes on with one copy for @lines, and times it. */
static int advance(struct kaliper_lane *lane, struct kaliper_copier *copier, u64 lines,
		   unsigned int payload)
{
	u64 start = line_at(copier, copier->line);
	u64 bytes = line_at(copier, copier->line + lines) - start, began = arch_clock();
	int err = move(lane, copier, start, bytes, 1);
	u64 ticks = kaliper_elapsed(began, arch_clock());

	kaliper_count(lane, payload, bytes);
	if (!copier->line || copier->ticks)
		copier->ticks += ticks;
	copier->line += lines;
	if (copier->line == lane->job->steps_per_op) {
		if (copier->ticks)
			kaliper_trip(lane, copier->ticks);
		copier->line = 0;
		copier->ticks = 0;
	}
	return err;
}

int kaliper_copier_run(struct kaliper_lane *lane, struct kaliper_copier *copier, u64 steps,
		       unsigned int payload)
{
	u64 whole = lane->job->steps_per_op;
	int err = 0;

	copier->steps += steps;
	for (u64 lines; !err && steps; steps -= lines) {
		if (!copier->line && steps / whole > SINGLES) {
			u64 passes = steps / whole - SINGLES;

			lines = passes * whole;
			kaliper_count(lane, payload, passes * copier->copy.bytes);
			err = move(lane, copier, 0, copier->copy.bytes, passes);
		} else {
			lines = min(steps, whole - copier->line);
			err = advance(lane, copier, lines, payload);
		}
	}
	return err;
}

/* What was copied runs from the first line on, and may wrap around to the start. */
int kaliper_copier_verify(struct kaliper_lane *lane, const struct kaliper_copier *copier,
			  const char *engine)
{
	u64 whole = lane->job->steps_per_op, end = copier->first_line + min(copier->steps, whole);
	u64 start[] = { line_at(copier, copier->first_line), 0 };
	u64 bytes[] = { line_at(copier, end) - start[0], line_at(copier, end - min(end, whole)) };
	const struct kaliper_copy *slot = &copier->copy;
	int err = kaliper_check_guards(lane, slot, engine);

	for (int i = 0; !err && i < 2; i++) {
		err = kaliper_check_source(lane, slot, start[i], bytes[i], engine);
		err = err ?: kaliper_check_payload(lane, slot, start[i], bytes[i], engine);
	}
	for (int i = 0; !err && i < 2; i++)
		err = kaliper_slot_restore(lane, slot, start[i], bytes[i]);
	return err;
}
