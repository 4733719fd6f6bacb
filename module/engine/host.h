/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the engine asks of its host. module/ answers in the kernel and
 * user/platform/ in the tool; each has a platform.h with the basic vocabulary.
 */
#ifndef KALIPER_HOST_H
#define KALIPER_HOST_H

#include "platform.h"
#include "kaliper.h"

struct kaliper_lane;
struct kaliper_region;

/* KALIPER_HAS_* */
u32 host_features(void);

/* Instructions that not every CPU of an architecture has. */
enum host_isa {
	HOST_AVX2,
	HOST_AVX512,
	HOST_CLFLUSHOPT,
	HOST_NEON
};

bool host_has_isa(enum host_isa isa);

/* The rate of arch_clock() if the host knows it, or 0. */
u64 host_clock_hz(void);

/* Memory. A region's bytes and its got_* fields are the host's to fill. */
u64 host_memory_available(void);
int host_region_alloc(struct kaliper_region *region, struct kaliper_alloc *request);
void host_region_free(struct kaliper_region *region);

/*
 * Threads. Nothing holds their CPUs online: a call may last for hours, and an
 * unplug that waited for it would stall every other taker of the hotplug lock.
 */
struct host_thread;

bool host_cpu_online(u32 cpu);
bool host_cpu_allowed(u32 cpu);
int host_thread_start(struct host_thread **thread, u32 cpu, void (*fn)(void *), void *arg);
bool host_thread_is_on(u32 cpu);
void host_thread_unbind(struct host_thread *thread);
void host_thread_join(struct host_thread *thread);

/* Whether a signal asks the caller of the ioctl to stop. */
bool host_interrupted(void);

/* Running totals for this CPU, each KALIPER_UNKNOWN if the host cannot count it. */
struct host_evidence {
	u32 irqs, nmis, smis, switches;
};

void host_evidence_read(struct host_evidence *evidence);

/* PMU counters, opened and read by the thread that they count. */
struct host_counter;

/* NULL where there is no such counter to be had. */
struct host_counter *host_counter_open(u32 cpu, const struct kaliper_event *event);
bool host_counter_read(struct host_counter *counter, u64 *value);
void host_counter_close(struct host_counter *counter);

/* Whether the caller of the ioctl may count events. */
bool host_may_count(void);

#endif
