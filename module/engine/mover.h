/* SPDX-License-Identifier: GPL-2.0 */
/* Copies between views, by whichever engine a KALIPER_ENGINE argument names. */
#ifndef KALIPER_MOVER_H
#define KALIPER_MOVER_H

#include "dma.h"
#include "stream.h"

#define KALIPER_ENGINE_PARAM(text, ...)                                                          \
	{                                                                                        \
		.name = "engine", .help = text, .kind = KALIPER_ENGINE,                          \
		.words = KALIPER_WORDS("cpu", KALIPER_METHODS), .rivals = kaliper_method_rivals, \
		##__VA_ARGS__                                                                    \
	}

struct kaliper_mover {
	const struct loop_stream *stream;
	struct kaliper_dma *dma;
	struct kaliper_transfer transfer;
};

/* Shapes the job for the engine: a channel's driver cannot be called masked. */
int kaliper_mover_plan(struct kaliper_job *job, int param);
int kaliper_mover_open(struct kaliper_job *job, int param, struct kaliper_mover *mover);
void kaliper_mover_close(struct kaliper_mover *mover);

/* Offsets and lengths must be multiples of this. */
u64 kaliper_mover_align(const struct kaliper_mover *mover);

/* The three steps of a copy; for the CPU, the first and last are nothing. */
int kaliper_mover_map(struct kaliper_lane *lane, struct kaliper_mover *mover,
		      const struct kaliper_copy *copy);
int kaliper_mover_run(struct kaliper_lane *lane, struct kaliper_mover *mover,
		      const struct kaliper_copy *copy);
void kaliper_mover_unmap(struct kaliper_mover *mover);

/* All three. */
int kaliper_mover_copy(struct kaliper_lane *lane, struct kaliper_mover *mover,
		       const struct kaliper_copy *copy);

#endif
