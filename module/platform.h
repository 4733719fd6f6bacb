/* SPDX-License-Identifier: GPL-2.0 */
/* The engine's vocabulary is the kernel's own; user/platform/platform.h imitates it. */
#ifndef KALIPER_PLATFORM_H
#define KALIPER_PLATFORM_H

#include <linux/atomic.h>
#include <linux/completion.h>
#include <linux/kernel.h>
#include <linux/log2.h>
#include <linux/math64.h>
#include <linux/mm.h>
#include <linux/mutex.h>
#include <linux/nospec.h>
#include <linux/sched.h>
#include <linux/slab.h>
#include <linux/string.h>
#include <linux/stringify.h>
#include <linux/timekeeping.h>
#include <linux/uaccess.h>
#include <uapi/linux/perf_event.h>

#if defined(CONFIG_X86_64)
#include <asm/fpu/api.h>
#define kaliper_vector_begin() kernel_fpu_begin()
#define kaliper_vector_end() kernel_fpu_end()
#elif defined(CONFIG_ARM64)
#include <asm/neon.h>
/* Later kernels leave preemption on, and would then want somewhere to save the state. */
#define kaliper_vector_begin()                  \
	do {                                    \
		preempt_disable();              \
		compat_neon(kernel_neon_begin); \
	} while (0)
#define kaliper_vector_end()                  \
	do {                                  \
		compat_neon(kernel_neon_end); \
		preempt_enable();             \
	} while (0)
#else
#define kaliper_vector_begin() barrier()
#define kaliper_vector_end() barrier()
#endif

#define KALIPER_CAN_MASK true

/* The kernel's compiler never uses vector registers, and refuses to hear of them. */
#define KALIPER_VECTOR_CLOBBERS(...)

/* Returns the old value. */
static __always_inline u64 kaliper_increment_release(u64 *counter)
{
	return atomic64_fetch_inc_release((atomic64_t *)counter);
}

/* Sleeps without counting towards the load average or the hung-task timer. */
static inline void kaliper_wait_idle(struct completion *completion)
{
	while (wait_for_completion_interruptible(completion))
		cond_resched();
}

#endif
