// SPDX-License-Identifier: GPL-2.0
/* The scalar loops of loops.h in C. */
#include "loops.h"

/* The compiler must keep every step that made @x. */
#define OPAQUE(x) asm volatile("" : "+r"(x))

void loop_cycles(u64 cycles)
{
	u64 sum = 0, one = 1;

	OPAQUE(one);
	for (; cycles; cycles -= 32) {
#pragma GCC unroll 32
		for (int i = 0; i < 32; i++) {
			sum += one;
			OPAQUE(sum);
		}
	}
}

u64 loop_work(u64 steps, u64 x)
{
	while (steps--) {
		x = x * LOOP_FACTOR + 1;
		OPAQUE(x);
	}
	return x;
}

void loop_chase_masked(u64 *cursors, unsigned int chains, u64 blocks, const void *base, u64 mask)
{
	for (u64 left = blocks * LOOP_CHASE_BLOCK; left; left--) {
		for (unsigned int i = 0; i < chains; i++)
			cursors[i] = READ_ONCE(*(const u64 *)((u64)base + (cursors[i] & mask)));
	}
}

void loop_chase(u64 *cursors, unsigned int chains, u64 blocks)
{
	u64 cursor = *cursors;

	if (chains > 1) {
		loop_chase_masked(cursors, chains, blocks, NULL, U64_MAX);
		return;
	}
	for (u64 left = blocks * LOOP_CHASE_BLOCK; left; left--)
		cursor = READ_ONCE(*(const u64 *)cursor);
	*cursors = cursor;
}

static __always_inline u64 touch(const struct loop_access *access, u64 offset, bool store)
{
	u64 *word = access->memory + offset;

	if (!store)
		return READ_ONCE(*word);
	WRITE_ONCE(*word, access->value);
	return 0;
}

static __always_inline u64 strided(struct loop_access access, bool store, unsigned int unroll)
{
	u64 sum = 0;

	while (access.passes--) {
		for (u64 i = 0; i < access.count; i += unroll) {
#pragma GCC unroll 8
			for (unsigned int j = 0; j < unroll; j++)
				sum += touch(&access, (i + j) * access.stride, store);
		}
	}
	return sum;
}

static __always_inline u64 same(struct loop_access *access, bool store)
{
	struct loop_access in_place = *access;

	in_place.stride = 0;
	in_place.passes = 1;
	return strided(in_place, store, LOOP_BATCH);
}

static __always_inline u64 stride(struct loop_access *access, bool store)
{
	return strided(*access, store, 1);
}

static __always_inline u64 batch(struct loop_access *access, bool store)
{
	return strided(*access, store, LOOP_BATCH);
}

static __always_inline u64 gather(struct loop_access *shared, bool store)
{
	struct loop_access access = *shared;
	u64 sum = 0;

	while (access.passes--) {
		for (u64 i = 0; i < access.count; i++)
			sum += touch(&access, access.list[i], store);
	}
	return sum;
}

static __always_inline u64 roam(struct loop_access *shared, bool touches, bool store)
{
	struct loop_access access = *shared;
	u64 sum = 0;

	while (access.count--) {
		u64 offset;

		access.random = access.random * LOOP_FACTOR + 1;
		offset = ((access.random >> 32) * access.places >> 32) * access.stride;
		sum += touches ? touch(&access, offset, store) : offset;
	}
	shared->random = access.random;
	return sum;
}

static __always_inline u64 scatter(struct loop_access *access, bool store)
{
	return roam(access, true, store);
}

#define ACCESS_PAIR(pattern, function)                         \
	u64 loop_##pattern##_load(struct loop_access *access)  \
	{                                                      \
		return function(access, false);                \
	}                                                      \
	u64 loop_##pattern##_store(struct loop_access *access) \
	{                                                      \
		return function(access, true);                 \
	}

ACCESS_PAIR(same, same)
ACCESS_PAIR(stride, stride)
ACCESS_PAIR(batch, batch)
ACCESS_PAIR(gather, gather)
ACCESS_PAIR(random, scatter)

u64 loop_random_only(struct loop_access *access)
{
	return roam(access, false, false);
}

u64 loop_forward(struct loop_access *access)
{
	u64 value = access->value, *word = access->memory;

	for (u64 left = access->count; left; left--) {
		WRITE_ONCE(*word, value);
		value = READ_ONCE(*word);
	}
	return value;
}
