/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The timed loops. arch/loops_template.h has them in assembly, so that the
 * module and the tool run the same instructions; arch/generic/ has them in C.
 * Every count is at least 1.
 */
#ifndef KALIPER_LOOPS_H
#define KALIPER_LOOPS_H

#include "host.h"

/* Takes @cycles core cycles, a multiple of 32, in dependent additions. */
void loop_cycles(u64 cycles);

/* Each step makes @x into x * LOOP_FACTOR + 1, and waits for the last. */
#define LOOP_FACTOR 6364136223846793005ULL
u64 loop_work(u64 steps, u64 x);

/* Follows LOOP_CHASE_BLOCK * @blocks links from each cursor. Links are addresses. */
#define LOOP_CHASE_BLOCK 8
#define LOOP_MAX_CHAINS 32
void loop_chase(u64 *cursors, unsigned int chains, u64 blocks);

/* The same where links are offsets from @base that cannot be trusted. */
void loop_chase_masked(u64 *cursors, unsigned int chains, u64 blocks, const void *base, u64 mask);

#define LOOP_BATCH 8

struct loop_access {
	void *memory;
	u64 stride, count, passes;
	const u64 *list; /* of offsets, for gather */
	u64 places; /* how many strides a random access may reach; below 2^32 */
	u64 random; /* the generator's state, which the loop advances */
	u64 value; /* to store */
};

/* Loads return the sum of the words that they read. */
typedef u64 (*loop_access_fn)(struct loop_access *access);

/* @count accesses to one word; a multiple of LOOP_BATCH. */
u64 loop_same_load(struct loop_access *access);
u64 loop_same_store(struct loop_access *access);
/* @count times, a multiple of LOOP_BATCH: stores @value and loads it back. */
u64 loop_forward(struct loop_access *access);
/* @passes over @count words a stride apart; for batch, a multiple of LOOP_BATCH. */
u64 loop_stride_load(struct loop_access *access);
u64 loop_stride_store(struct loop_access *access);
u64 loop_batch_load(struct loop_access *access);
u64 loop_batch_store(struct loop_access *access);
/* @passes over @count entries of @list. */
u64 loop_gather_load(struct loop_access *access);
u64 loop_gather_store(struct loop_access *access);
/* @count accesses, each at ((random >> 32) * places >> 32) * stride after a step of loop_work(). */
u64 loop_random_load(struct loop_access *access);
u64 loop_random_store(struct loop_access *access);
u64 loop_random_only(struct loop_access *access);

enum loop_op {
	LOOP_READ, /* returns the sum of the words of @a */
	LOOP_WRITE, /* to = value; the byte and string loops use its low byte */
	LOOP_COPY, /* to = a, which need not be aligned */
	LOOP_TRIAD, /* to = a + 2 * b, by words; the three may be one */
	LOOP_OPS,
};

/* Pointers are aligned to LOOP_LINE, and @bytes is a multiple of it. */
#define LOOP_LINE 64
typedef u64 (*loop_stream_fn)(void *to, const void *a, const void *b, u64 bytes, u64 passes,
			      u64 value);

struct loop_stream {
	const char *method; /* of several with one name, the first that is usable is meant */
	const char *isa; /* set if it uses vector registers */
	bool (*usable)(void);
	bool ram_only;
	bool any_bytes; /* it takes any alignment and length */
	loop_stream_fn ops[LOOP_OPS];
};

/* This architecture's, widest first; ends with an empty entry. */
extern const struct loop_stream loop_streams[];

#endif
