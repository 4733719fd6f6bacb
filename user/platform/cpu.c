// SPDX-License-Identifier: GPL-2.0
/* What this CPU can do, and what a process can learn about disturbances. */
#include <sys/resource.h>

#include "host.h"

#ifdef __x86_64__
#include <cpuid.h>

static bool has_clflushopt;

/* Once, since CPUID is slow and a hypervisor traps it. */
__attribute__((__constructor__)) static void ask_cpuid(void)
{
	unsigned int eax, ebx, ecx, edx;

	has_clflushopt = __get_cpuid_count(7, 0, &eax, &ebx, &ecx, &edx) && ebx & bit_CLFLUSHOPT;
}

bool host_has_isa(enum host_isa isa)
{
	return (isa == HOST_AVX2 && __builtin_cpu_supports("avx2")) ||
	       (isa == HOST_AVX512 && __builtin_cpu_supports("avx512f")) ||
	       (isa == HOST_CLFLUSHOPT && has_clflushopt);
}

#else

bool host_has_isa(enum host_isa isa)
{
	/* Linux's ABI for arm64 requires it, and no other architecture asks. */
	return isa == HOST_NEON;
}

#endif

u32 host_features(void)
{
	return KALIPER_HAS_PERF | KALIPER_HAS_NUMA;
}

u64 host_clock_hz(void)
{
	return 0;
}

void host_evidence_read(struct host_evidence *evidence)
{
	struct rusage usage;

	*evidence = (struct host_evidence){ KALIPER_UNKNOWN, KALIPER_UNKNOWN, KALIPER_UNKNOWN,
					    KALIPER_UNKNOWN };
	if (!getrusage(RUSAGE_THREAD, &usage))
		evidence->switches = usage.ru_nvcsw + usage.ru_nivcsw;
}
