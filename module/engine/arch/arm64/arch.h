/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KALIPER_ARCH_H
#define KALIPER_ARCH_H

#include "arch/timed.h"
#include "host.h"

#define ARCH_CLOCK_NAME "cntvct"
#define ARCH_CAN_FLUSH true

static __always_inline u64 arch_clock_unordered(void)
{
	u64 now;

	asm volatile("mrs %0, cntvct_el0" : "=r"(now) : : "memory");
	return now;
}

/* After all earlier instructions and before all later ones. */
static __always_inline u64 arch_clock(void)
{
	u64 now;

	/* ISB alone does not wait for loads that are still in flight. */
	asm volatile("dsb nshld\nisb" : : : "memory");
	now = arch_clock_unordered();
	asm volatile("isb" : : : "memory");
	return now;
}

static inline u64 arch_clock_hz(void)
{
	u64 hz;

	asm volatile("mrs %0, cntfrq_el0" : "=r"(hz));
	return hz;
}

/* clang-format off */
#define POLL(name, rest)							\
	asm volatile(TIMED(name, "1: ldar %[seen], [%[flag]]\n"			\
				 "cmp %[seen], %[value]\nb.hs 2f\n" rest	\
				 "subs %[tries], %[tries], #1\nb.ne 1b\n2:\n")	\
		     : [tries] "+&r"(tries), [seen] "=&r"(seen)			\
		     : [flag] "r"(flag), [value] "r"(value) : "cc", "memory")
/* clang-format on */

/* Whether *@flag reached @value within @tries loads, each of which acquires. */
static __always_inline bool arch_poll(const u64 *flag, u64 value, u64 tries, bool relaxed)
{
	u64 seen;

	/* YIELD does nothing on most cores, and WFE could sleep past the deadline. */
	if (relaxed)
		POLL(poll_relaxed, "isb\n");
	else
		POLL(poll, "");
	return tries;
}

static __always_inline void arch_prefetch_write(const void *line)
{
	asm volatile("prfm pstl1keep, [%0]" : : "r"(line));
}

/* Orders accesses to write-combining and device memory too, and pushes them out. */
static __always_inline void arch_fence(void)
{
	asm volatile("dsb sy" : : : "memory");
}

/* Out of every cache, once arch_fence() has followed. */
static inline void arch_flush(const void *line)
{
	asm volatile("dc civac, %0" : : "r"(line) : "memory");
}

#endif
