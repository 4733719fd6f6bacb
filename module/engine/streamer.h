/* SPDX-License-Identifier: GPL-2.0 */
/* One lane's endless streaming over its buffers, and the proof that the data moved. */
#ifndef KALIPER_STREAMER_H
#define KALIPER_STREAMER_H

#include "laps.h"
#include "stream.h"

/* A step is one LOOP_LINE of each buffer. */
struct kaliper_streamer {
	const struct loop_stream *stream;
	enum loop_op op;
	struct kaliper_view *view;
	u64 to, a, b; /* the buffers' offsets in @view */
	struct kaliper_laps laps;
	u64 start, steps; /* where this job began, and how far it has come */
	u64 sum; /* of what was read */
};

static inline unsigned int kaliper_op_buffers(enum loop_op op)
{
	return op == LOOP_TRIAD ? 3 : op == LOOP_COPY ? 2 : 1;
}

/* The size of a view that has room for buffers of @steps. */
u64 kaliper_streamer_size(enum loop_op op, u64 steps);

/* Fills @view, and takes buffers of @steps from @offset in it. */
int kaliper_streamer_prepare(struct kaliper_lane *lane, struct kaliper_streamer *streamer,
			     struct kaliper_view *view, u64 offset, u64 steps);

/* Streams about @steps, and returns how many. */
u64 kaliper_streamer_run(struct kaliper_lane *lane, struct kaliper_streamer *streamer, u64 steps);

/* Checks all that was read or written, and leaves the view ready for the next job. */
int kaliper_streamer_verify(struct kaliper_lane *lane, struct kaliper_streamer *streamer);

#endif
