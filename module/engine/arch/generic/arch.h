/* SPDX-License-Identifier: GPL-2.0 */
/* Any other 64-bit architecture, in C; x86/arch.h says what each function promises. */
#ifndef KALIPER_ARCH_H
#define KALIPER_ARCH_H

#include "host.h"

#define ARCH_CLOCK_NAME "monotonic"
#define ARCH_CAN_FLUSH false

static __always_inline u64 arch_clock(void)
{
	return ktime_get_raw_ns();
}

static __always_inline u64 arch_clock_unordered(void)
{
	return arch_clock();
}

static inline u64 arch_clock_hz(void)
{
	return NSEC_PER_SEC;
}

static __always_inline bool arch_poll(const u64 *flag, u64 value, u64 tries, bool relaxed)
{
	/* Acquire: what was written before the flag was raised is seen after it. */
	while (tries && smp_load_acquire(flag) < value)
		tries--;
	return tries;
}

static __always_inline void arch_prefetch_write(const void *line)
{
	__builtin_prefetch(line, 1);
}

static __always_inline void arch_fence(void)
{
	/* The full barrier, as a device may be on the other side. */
	mb();
}

static inline void arch_flush(const void *line)
{
}

#endif
