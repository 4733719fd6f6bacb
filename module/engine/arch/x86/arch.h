/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KALIPER_ARCH_H
#define KALIPER_ARCH_H

#include "arch/timed.h"
#include "host.h"

#define ARCH_CLOCK_NAME "tsc"
#define ARCH_CAN_FLUSH true

static __always_inline u64 arch_clock_unordered(void)
{
	u64 low, high;

	asm volatile("rdtsc" : "=a"(low), "=d"(high) : : "memory");
	return high << 32 | low;
}

/* After all earlier instructions and before all later ones. */
static __always_inline u64 arch_clock(void)
{
	u64 now;

	asm volatile("lfence" : : : "memory");
	now = arch_clock_unordered();
	asm volatile("lfence" : : : "memory");
	return now;
}

static inline u64 arch_clock_hz(void)
{
	return 0;
}

/* clang-format off */
#define POLL(name, rest)							\
	asm volatile(TIMED(name, "1: cmp %[value], (%[flag])\n"			\
				 "jae 2f\n" rest "dec %[tries]\njnz 1b\n2:\n")	\
		     : [tries] "+&r"(tries) : [flag] "r"(flag), [value] "r"(value) : "cc", "memory")
/* clang-format on */

/* Whether *@flag reached @value within @tries loads, each of which acquires. */
static __always_inline bool arch_poll(const u64 *flag, u64 value, u64 tries, bool relaxed)
{
	if (relaxed)
		POLL(poll_relaxed, "pause\n");
	else
		POLL(poll, "");
	return tries;
}

static __always_inline void arch_prefetch_write(const void *line)
{
	asm volatile("prefetchw (%0)" : : "r"(line));
}

/* Orders accesses to write-combining and device memory too, and pushes them out. */
static __always_inline void arch_fence(void)
{
	asm volatile("mfence" : : : "memory");
}

/* Out of every cache, once arch_fence() has followed. */
static inline void arch_flush(const void *line)
{
	if (host_has_isa(HOST_CLFLUSHOPT))
		asm volatile("clflushopt (%0)" : : "r"(line) : "memory");
	else
		asm volatile("clflush (%0)" : : "r"(line) : "memory");
}

#endif
