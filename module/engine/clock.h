/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KALIPER_CLOCK_H
#define KALIPER_CLOCK_H

#include "arch.h"

/* The properties of arch_clock(), in its own ticks. */
struct kaliper_clock {
	u64 hz, step, cost;
};

extern struct kaliper_clock kaliper_clock;

/* Fills kaliper_clock; before any session opens. */
void kaliper_clock_measure(void);

/* For up to a few minutes. */
u64 kaliper_ns_to_ticks(u64 ns);

/* The time between two readings, less the cost of one, and never 0. */
static inline u64 kaliper_elapsed(u64 from, u64 to)
{
	return (s64)(to - from) > (s64)kaliper_clock.cost ? to - from - kaliper_clock.cost : 1;
}

/* How many cycles this core, at its present speed, runs in @ticks. */
u64 kaliper_ticks_to_cycles(u64 ticks);

#endif
