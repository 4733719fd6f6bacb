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

/*
 * Whether *@flag reached @value within @tries loads, each of which acquires.
 * There is no PAUSE: it takes longer than a line's transfer, and a hypervisor
 * may answer it with an exit.
 */
static __always_inline bool arch_poll(const u64 *flag, u64 value, u64 tries)
{
	/* clang-format off */
	asm volatile(TIMED(poll,
			   "1: cmp %[value], (%[flag])\n"
			   "jae 2f\n"
			   "dec %[tries]\n"
			   "jnz 1b\n"
			   "2:\n")
		     : [tries] "+&r"(tries) : [flag] "r"(flag), [value] "r"(value) : "cc", "memory");
	/* clang-format on */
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
