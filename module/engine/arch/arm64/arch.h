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

/* Whether *@flag reached @value within @tries loads, each of which acquires. */
static __always_inline bool arch_poll(const u64 *flag, u64 value, u64 tries)
{
	u64 seen;

	/* clang-format off */
	asm volatile(TIMED(poll,
			   "1: ldar %[seen], [%[flag]]\n"
			   "cmp %[seen], %[value]\n"
			   "b.hs 2f\n"
			   "subs %[tries], %[tries], #1\n"
			   "b.ne 1b\n"
			   "2:\n")
		     : [tries] "+&r"(tries), [seen] "=&r"(seen)
		     : [flag] "r"(flag), [value] "r"(value) : "cc", "memory");
	/* clang-format on */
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
