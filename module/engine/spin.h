/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Every wait goes through here, and so has a deadline and sees the job stop. An
 * error from these is to be returned as it is, at once.
 */
#ifndef KALIPER_SPIN_H
#define KALIPER_SPIN_H

#include "job.h"

/* The window was given up; the runner will try another. */
#define KALIPER_WINDOW_LOST (-EAGAIN)

/* Between two looks at a condition: 0 to go on waiting. */
int kaliper_spin_again(struct kaliper_lane *lane);

/*
 * Between two pieces of long work: 0 to go on. Unless the window is masked, it
 * lets others run and starts the time-out anew, for the lanes that wait too.
 */
int kaliper_pause(struct kaliper_lane *lane);

int kaliper_spin_slowly(struct kaliper_lane *lane, const u64 *flag, u64 value);

/* Waits until *@flag has reached @value, and acquires what was released with it. */
static __always_inline int kaliper_spin_until(struct kaliper_lane *lane, const u64 *flag, u64 value)
{
	/* The clock is read only after a wait far longer than any that is measured. */
	if (likely(arch_poll(flag, value, lane->polls)))
		return 0;
	return kaliper_spin_slowly(lane, flag, value);
}

/* The longest delay that a parameter may ask for. */
#define KALIPER_MAX_DELAY_NS (100 * NSEC_PER_MSEC)

/* Keeps the CPU busy for @ticks, and adds the time it really took to *@spent. */
int kaliper_delay(struct kaliper_lane *lane, u64 ticks, u64 *spent);

#endif
