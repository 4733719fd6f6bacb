/* SPDX-License-Identifier: GPL-2.0 */
/* Chooses and runs the CPU's streaming loops. */
#ifndef KALIPER_STREAM_H
#define KALIPER_STREAM_H

#include "job.h"
#include "loops.h"

/* Every architecture's methods, so that each can be refused by name on the others. */
#define KALIPER_METHODS                                                                          \
	"byte", "word", "libc", "string", "vector", "sse2", "avx2", "avx512", "neon", "streams", \
		"prefetch", "nt", "nt-streams", "zero"

/* Those that may be the fastest. */
extern const char *const kaliper_method_rivals[];

/* Unmasked work comes in pieces of this size, with a pause between them. */
#define KALIPER_PIECE (256 << 10)

/* The plain loops of the widest registers; they do every operation, on any memory. */
const struct loop_stream *kaliper_stream_widest(void);

/*
 * In plan(): the method that @param names, if it can do @op, which @op_param (or
 * -1) chose. A word that has rivals gives the widest loops. Sets job->vector.
 */
int kaliper_stream_plan(struct kaliper_job *job, int param, enum loop_op op, int op_param,
			const struct loop_stream **stream);

/* The same, once regions are known: refuses what is not legal on a device, and states the ISA. */
int kaliper_stream_setup(struct kaliper_job *job, int param, enum loop_op op,
			 const struct loop_stream **stream);

struct kaliper_buffers {
	void *to;
	const void *a, *b;
	u64 value;
};

/* One call of a loop, of a length that is known to be short. */
static inline u64 kaliper_stream(struct kaliper_lane *lane, const struct loop_stream *stream,
				 enum loop_op op, struct kaliper_buffers at, u64 bytes, u64 passes)
{
	bool begin = stream->isa && !lane->vector_held;
	u64 sum;

	if (begin)
		kaliper_vector_begin();
	sum = stream->ops[op](at.to, at.a, at.b, bytes, passes, at.value);
	if (begin)
		kaliper_vector_end();
	return sum;
}

/* The same for any length, pausing between pieces. Adds what was read to *@sum, if given. */
int kaliper_stream_long(struct kaliper_lane *lane, const struct loop_stream *stream,
			enum loop_op op, struct kaliper_buffers at, u64 bytes, u64 passes,
			u64 *sum);

/* What @passes of LOOP_TRIAD in place multiply each word by. */
u64 kaliper_rework_gain(u64 passes);

/* Copies any length between any addresses; to or from a @device, by aligned accesses only. */
int kaliper_stream_copy(struct kaliper_lane *lane, const struct loop_stream *stream, void *to,
			const void *from, u64 bytes, bool device);

#endif
