/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KALIPER_RANDOM_H
#define KALIPER_RANDOM_H

#include "host.h"

/* 2^64 divided by the golden ratio; odd, so its multiples do not repeat. */
#define KALIPER_GOLDEN 0x9e3779b97f4a7c15ULL

/* The @index'th number of @seed's sequence (SplitMix64), which needs no state. */
static inline u64 kaliper_random(u64 seed, u64 index)
{
	u64 x = seed + (index + 1) * KALIPER_GOLDEN;

	x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9ULL;
	x = (x ^ (x >> 27)) * 0x94d049bb133111ebULL;
	return x ^ (x >> 31);
}

/* Scales a random number to below @limit. */
static inline u64 kaliper_below(u64 random, u64 limit)
{
	return ((__uint128_t)random * limit) >> 64;
}

#endif
