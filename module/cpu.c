// SPDX-License-Identifier: GPL-2.0
/* What this CPU can do, and what has disturbed it. */
#include <linux/kernel_stat.h>

#include "host.h"

#if defined(CONFIG_X86_64)
#include <asm/cpufeature.h>
#include <asm/fpu/xstate.h>
#include <asm/tsc.h>

bool host_has_isa(enum host_isa isa)
{
	const u64 avx = XFEATURE_MASK_SSE | XFEATURE_MASK_YMM;

	switch (isa) {
	case HOST_AVX2:
		return boot_cpu_has(X86_FEATURE_AVX2) && cpu_has_xfeatures(avx, NULL);
	case HOST_AVX512:
		return boot_cpu_has(X86_FEATURE_AVX512F) &&
		       cpu_has_xfeatures(avx | XFEATURE_MASK_AVX512, NULL);
	case HOST_CLFLUSHOPT:
		return boot_cpu_has(X86_FEATURE_CLFLUSHOPT);
	default:
		return false;
	}
}

u64 host_clock_hz(void)
{
	return tsc_khz * 1000ULL;
}

static void read_interrupts(struct host_evidence *evidence)
{
	u32 smis, high;

	evidence->irqs = kstat_cpu_irqs_sum(raw_smp_processor_id()) + compat_x86_vector_irqs();
	evidence->nmis = compat_x86_nmis();
	if (boot_cpu_data.x86_vendor == X86_VENDOR_INTEL &&
	    !rdmsr_safe(MSR_SMI_COUNT, &smis, &high))
		evidence->smis = smis;
}

#else

bool host_has_isa(enum host_isa isa)
{
#ifdef CONFIG_ARM64
	return isa == HOST_NEON && cpu_has_neon();
#else
	return false;
#endif
}

u64 host_clock_hz(void)
{
	return 0;
}

static void read_interrupts(struct host_evidence *evidence)
{
	/* On arm64 the timer and IPIs are ordinary interrupts; elsewhere they may go uncounted. */
	if (IS_ENABLED(CONFIG_ARM64))
		evidence->irqs = kstat_cpu_irqs_sum(raw_smp_processor_id());
}

#endif

void host_evidence_read(struct host_evidence *evidence)
{
	*evidence = (struct host_evidence){ KALIPER_UNKNOWN, KALIPER_UNKNOWN, KALIPER_UNKNOWN,
					    current->nvcsw + current->nivcsw };
	read_interrupts(evidence);
}
