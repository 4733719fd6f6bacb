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

/* A longer gap between two looks means that the waiter was not running, and is nobody's fault. */
#define KALIPER_STALL_NS (50 * NSEC_PER_MSEC)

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
	if (likely(arch_poll(flag, value, lane->polls, lane->relaxed)))
		return 0;
	return kaliper_spin_slowly(lane, flag, value);
}

/* Whether *@flag has reached @value already; it acquires too. */
static __always_inline bool kaliper_reached(const u64 *flag, u64 value)
{
	return arch_poll(flag, value, 1, false);
}

/*
 * A pause between polls makes a wait longer on some CPUs and shorter on others,
 * where eager polls take the line from under its writer. A probe with this
 * parameter calls kaliper_spin_style() in prepare().
 */
#define KALIPER_SPIN_PARAM                                                                       \
	{                                                                                        \
		.name = "spin", .help = "how a CPU waits; best tries both and names the winner", \
		.kind = KALIPER_CHOICE, .words = KALIPER_WORDS("best", "tight", "pause"),        \
		.rivals = KALIPER_WORDS("tight", "pause"),                                       \
	}

static inline void kaliper_spin_style(struct kaliper_lane *lane, int param)
{
	lane->relaxed = !strcmp(lane->job->word[param], "pause");
}

/* The longest delay that a parameter may ask for. */
#define KALIPER_MAX_DELAY_NS (100 * NSEC_PER_MSEC)

/* Keeps the CPU busy for @ticks, and adds the time it really took to *@spent. */
int kaliper_delay(struct kaliper_lane *lane, u64 ticks, u64 *spent);

#endif
