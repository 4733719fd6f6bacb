/* SPDX-License-Identifier: GPL-2.0 */
/* The only code that turns preemption or interrupts off. */
#ifndef KALIPER_WINDOW_H
#define KALIPER_WINDOW_H

#include "job.h"

#define KALIPER_WINDOW_NS (250 * NSEC_PER_USEC)
#define KALIPER_BUDGET_NS NSEC_PER_MSEC

/* One window, the same for every lane. */
struct kaliper_window {
	int (*loop)(struct kaliper_lane *lane, u64 steps);
	u64 steps;
	enum kaliper_quiet quiet;
	u64 patience; /* ticks after which a masked wait gives up */
	struct kaliper_barrier start; /* fresh, as a lane may abandon it */
};

/* Fills lane->sample. All lanes have just met, preemptible. */
int kaliper_window_time(struct kaliper_lane *lane, const struct kaliper_window *window);

/*
 * For an unmasked window that must call a driver: spins on this CPU alone, as
 * quietly as the job was asked to, until @ready or for one window's length.
 * The sample's evidence is then that of these stretches. @ready must not sleep.
 */
bool kaliper_window_watch(struct kaliper_lane *lane, bool (*ready)(void *arg), void *arg);

#endif
