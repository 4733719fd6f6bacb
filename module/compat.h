/* SPDX-License-Identifier: GPL-2.0 */
/* Every difference between kernels. Kbuild includes this first in each file. */
#ifndef KALIPER_COMPAT_H
#define KALIPER_COMPAT_H

#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/gfp.h>
#include <linux/hardirq.h>
#include <linux/kernel_stat.h>
#include <linux/vmalloc.h>

#ifndef CONFIG_64BIT
#error "kaliper needs a 64-bit kernel"
#endif

/* The old third argument still compiles, and would then mean CMA. */
#ifdef ACR_FLAGS_NONE
#define COMPAT_CONTIG_MODE ACR_FLAGS_NONE
#else
#define COMPAT_CONTIG_MODE MIGRATE_MOVABLE
#endif

#ifndef VM_ALLOW_HUGE_VMAP
#define vmalloc_huge(size, gfp) NULL
#endif

#ifdef CONFIG_X86_64
#include <asm/msr.h>

/* The counters were fields, and are an array where this macro exists. */
#ifdef inc_perf_irq_stat
#define compat_irq_stat(field, index) raw_cpu_read(irq_stat.counts[IRQ_COUNT_##index])
#else
#define compat_irq_stat(field, index) raw_cpu_read(irq_stat.field)
#endif

/* Interrupts that have a vector of their own, which kstat does not count. */
static inline u32 compat_x86_vector_irqs(void)
{
	u32 count = compat_irq_stat(apic_timer_irqs, APIC_TIMER) +
		    compat_irq_stat(apic_irq_work_irqs, IRQ_WORK);

#ifdef CONFIG_SMP
	count += compat_irq_stat(irq_resched_count, RESCHEDULE) +
		 compat_irq_stat(irq_call_count, CALL_FUNCTION);
#endif
	return count;
}

static inline u32 compat_x86_nmis(void)
{
	return compat_irq_stat(__nmi_count, NMI);
}
#endif

#ifdef CONFIG_ARM64
struct user_fpsimd_state;

static __always_inline void compat_neon_bare(void (*fn)(void))
{
	fn();
}

static __always_inline void compat_neon_stateless(void (*fn)(struct user_fpsimd_state *))
{
	fn(NULL);
}

/* kernel_neon_begin() and _end() have come to take a place for the state, needless if not preemptible. */
#define compat_neon(fn) \
	_Generic(&(fn), void (*)(void) : compat_neon_bare, default : compat_neon_stateless)(fn)
#endif

#endif
