/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The scalar loops of loops.h, for an architecture's loops.c to include after
 * its mnemonics. Every operand is read and written, so that the compiler gives
 * each a register of its own in both builds.
 */
#include "arch/timed.h"
#include "loops.h"

/* clang-format off */
#define IO(name)		[name] "+r"(name)
#define REPEAT(times, code)	".rept " __stringify(times) "\n" code ".endr\n"
#define LOOP(counter, n, code)	".p2align 6\n1:\n" code COUNT_DOWN(counter, n, "1b")
#define PASSES(start, n, code, end) \
	".p2align 6\n1:\n" start MOVE(left, count) \
	"2:\n" code COUNT_DOWN(left, n, "2b") end COUNT_DOWN(passes, "1", "1b")

void loop_cycles(u64 cycles)
{
	u64 sum = 0, one = 1;

	/* Register to register: some cores fold additions of constants away. */
	asm volatile(TIMED(cycles, LOOP(cycles, "32", REPEAT(32, ADD(sum, one))))
		     : IO(cycles), IO(sum), IO(one) : : CLOBBERS);
}

#define WORK_STEP(x) MULTIPLY(x, factor) ADD(x, one)

u64 loop_work(u64 steps, u64 x)
{
	u64 factor = LOOP_FACTOR, one = 1;

	asm volatile(TIMED(work, "1:\n" WORK_STEP(x) COUNT_DOWN(steps, "1", "1b"))
		     : IO(steps), IO(x), IO(factor), IO(one) : : CLOBBERS);
	return x;
}

/* As many cursors as x86 has registers for. */
#define REGISTER_CHAINS 12
#define CURSOR(i)		[c##i] "+r"(c[i])
#define FOLLOW(i, chains)	".if " #i " < " #chains "\n" LOAD(c##i, AT("0", c##i)) ".endif\n"
#define CHASE(chains)									\
	case chains:									\
		asm volatile(TIMED(chase##chains, LOOP(blocks, "1", REPEAT(LOOP_CHASE_BLOCK,	\
			FOLLOW(0, chains) FOLLOW(1, chains) FOLLOW(2, chains) FOLLOW(3, chains)	\
			FOLLOW(4, chains) FOLLOW(5, chains) FOLLOW(6, chains) FOLLOW(7, chains)	\
			FOLLOW(8, chains) FOLLOW(9, chains) FOLLOW(10, chains)			\
			FOLLOW(11, chains))))							\
			: IO(blocks), CURSOR(0), CURSOR(1), CURSOR(2), CURSOR(3), CURSOR(4),	\
			  CURSOR(5), CURSOR(6), CURSOR(7), CURSOR(8), CURSOR(9), CURSOR(10),	\
			  CURSOR(11) : : CLOBBERS);						\
		break

/* With the cursors in memory; @place turns a link into an address. */
#define CHASE_ARRAY(name, place)							\
	asm volatile(TIMED(name, PASSES(MOVE(at, cursors), "1",				\
		LOAD(link, AT("0", at)) place LOAD(link, AT("0", link))			\
		STORE(link, AT("0", at)) ADD_CONST(at, "8"), ""))			\
		: IO(passes), IO(count), IO(cursors), IO(base), IO(mask),		\
		  [at] "=&r"(at), [left] "=&r"(left), [link] "=&r"(link) : : CLOBBERS)

void loop_chase_masked(u64 *cursors, unsigned int chains, u64 blocks, const void *base, u64 mask)
{
	u64 passes = blocks * LOOP_CHASE_BLOCK, count = chains, at, left, link;

	if (base)
		CHASE_ARRAY(chase_masked, AND(link, mask) ADD(link, base));
	else
		CHASE_ARRAY(chase_many, "");
}

void loop_chase(u64 *cursors, unsigned int chains, u64 blocks)
{
	u64 c[REGISTER_CHAINS] = {};

	if (chains > REGISTER_CHAINS) {
		loop_chase_masked(cursors, chains, blocks, NULL, 0);
		return;
	}
	for (unsigned int i = 0; i < chains; i++)
		c[i] = cursors[i];
	switch (chains) {
	CHASE(1); CHASE(2); CHASE(3); CHASE(4); CHASE(5); CHASE(6);
	CHASE(7); CHASE(8); CHASE(9); CHASE(10); CHASE(11); CHASE(12);
	}
	for (unsigned int i = 0; i < chains; i++)
		cursors[i] = c[i];
}

/*
 * Each access pattern is one macro, made into a loading and a storing function.
 * Three sums keep the additions from limiting the loads; a store takes its value
 * from the same registers.
 */
#define ACCESS_PAIR(pattern, code)				\
	u64 loop_##pattern##_load(struct loop_access *access)	\
	{							\
		u64 s0 = 0, s1 = 0, s2 = 0;			\
								\
		code(pattern##_load, LOAD_ADD);			\
		return s0 + s1 + s2;				\
	}							\
								\
	u64 loop_##pattern##_store(struct loop_access *access)	\
	{							\
		u64 s0 = access->value, s1 = s0, s2 = s0;	\
								\
		code(pattern##_store, STORE);			\
		return s0 & s1 & s2;				\
	}

#define EIGHT(op, a, b, c, d, e, f, g, h) \
	op(s0, a) op(s1, b) op(s2, c) op(s0, d) op(s1, e) op(s2, f) op(s0, g) op(s1, h)

#define SAME(name, op) do {								\
	void *p = access->memory;							\
	u64 count = access->count;							\
											\
	asm volatile(TIMED(name, LOOP(count, "8", EIGHT(op, AT("0", p), AT("0", p),	\
		AT("0", p), AT("0", p), AT("0", p), AT("0", p), AT("0", p), AT("0", p))))	\
		: IO(p), IO(count), IO(s0), IO(s1), IO(s2) : : CLOBBERS);		\
} while (0)

#define STRIDE(name, op) do {								\
	u64 stride = access->stride, count = access->count, passes = access->passes, left; \
	void *memory = access->memory, *p;						\
											\
	asm volatile(TIMED(name, PASSES(MOVE(p, memory), "1",				\
					op(s0, AT("0", p)) ADD(p, stride), ""))		\
		: IO(memory), IO(stride), IO(count), IO(passes), IO(s0),		\
		  [p] "=&r"(p), [left] "=&r"(left) : : CLOBBERS);			\
} while (0)

#define MOVE_FOUR(by) ADD(p0, by) ADD(p1, by) ADD(p2, by) ADD(p3, by)
#define BATCH(name, op) do {								\
	u64 stride = access->stride, count = access->count, passes = access->passes, left; \
	u64 step = LOOP_BATCH * stride, back = -(count * stride);			\
	void *p0 = access->memory, *p1 = p0 + 2 * stride;				\
	void *p2 = p0 + 4 * stride, *p3 = p0 + 6 * stride;				\
											\
	asm volatile(TIMED(name, PASSES("", "8",					\
		EIGHT(op, AT("0", p0), INDEXED(p0, stride), AT("0", p1), INDEXED(p1, stride),	\
		      AT("0", p2), INDEXED(p2, stride), AT("0", p3), INDEXED(p3, stride))	\
		MOVE_FOUR(step), MOVE_FOUR(back)))					\
		: IO(p0), IO(p1), IO(p2), IO(p3), IO(stride), IO(step), IO(back), IO(count), \
		  IO(passes), IO(s0), IO(s1), IO(s2), [left] "=&r"(left) : : CLOBBERS);	\
} while (0)

#define GATHER(name, op) do {								\
	u64 count = access->count, passes = access->passes, left, offset;		\
	const u64 *list = access->list, *p;						\
	void *memory = access->memory;							\
											\
	asm volatile(TIMED(name, PASSES(MOVE(p, list), "1", LOAD(offset, AT("0", p))	\
				op(s0, INDEXED(memory, offset)) ADD_CONST(p, "8"), ""))	\
		: IO(memory), IO(list), IO(count), IO(passes), IO(s0), [p] "=&r"(p),	\
		  [left] "=&r"(left), [offset] "=&r"(offset) : : CLOBBERS);		\
} while (0)

#define RANDOM(name, op) do {								\
	u64 count = access->count, places = access->places, stride = access->stride;	\
	u64 x = access->random, factor = LOOP_FACTOR, one = 1, offset;			\
	void *memory = access->memory;							\
											\
	asm volatile(TIMED(name, LOOP(count, "1", WORK_STEP(x) MOVE(offset, x)		\
		SHIFT_RIGHT(offset, "32") MULTIPLY(offset, places) SHIFT_RIGHT(offset, "32") \
		MULTIPLY(offset, stride) op(s0, INDEXED(memory, offset))))		\
		: IO(memory), IO(count), IO(places), IO(stride), IO(x), IO(factor),	\
		  IO(one), IO(s0), [offset] "=&r"(offset) : : CLOBBERS);		\
	access->random = x;								\
} while (0)

ACCESS_PAIR(same, SAME)
ACCESS_PAIR(stride, STRIDE)
ACCESS_PAIR(batch, BATCH)
ACCESS_PAIR(gather, GATHER)
ACCESS_PAIR(random, RANDOM)

#define NO_ACCESS(sum, at) ADD(sum, offset)

u64 loop_random_only(struct loop_access *access)
{
	u64 s0 = 0;

	RANDOM(random_only, NO_ACCESS);
	return s0;
}

u64 loop_forward(struct loop_access *access)
{
	u64 count = access->count, value = access->value;
	void *p = access->memory;

	asm volatile(TIMED(forward, LOOP(count, "8", REPEAT(LOOP_BATCH,
			STORE(value, AT("0", p)) LOAD(value, AT("0", p)))))
		     : IO(p), IO(count), IO(value) : : CLOBBERS);
	return value;
}
/* clang-format on */
