// SPDX-License-Identifier: GPL-2.0
/* Pinned per-CPU perf events. A struct host_counter is a struct perf_event. */
#include <linux/capability.h>
#include <linux/perf_event.h>

#include "host.h"

bool host_may_count(void)
{
	return perfmon_capable();
}

#ifdef CONFIG_PERF_EVENTS

struct host_counter *host_counter_open(u32 cpu, const struct kaliper_event *event)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = event->type,
		.config = event->config,
		.pinned = 1,
	};
	struct perf_event *counter = perf_event_create_kernel_counter(&attr, cpu, NULL, NULL, NULL);

	return IS_ERR(counter) ? NULL : (struct host_counter *)counter;
}

/* perf_event_read_local() is not exported, and perf_event_read_value() sleeps. */
bool host_counter_read(struct host_counter *counter, u64 *value)
{
	struct perf_event *event = (struct perf_event *)counter;
	unsigned long flags;
	bool active;

	local_irq_save(flags);
	/* A pinned event that does not fit on the PMU sits in the error state. */
	active = event->state == PERF_EVENT_STATE_ACTIVE && event->oncpu == smp_processor_id();
	if (active) {
		event->pmu->read(event);
		*value = local64_read(&event->count);
	}
	local_irq_restore(flags);
	return active;
}

void host_counter_close(struct host_counter *counter)
{
	if (counter)
		perf_event_release_kernel((struct perf_event *)counter);
}

#else

struct host_counter *host_counter_open(u32 cpu, const struct kaliper_event *event)
{
	return NULL;
}

bool host_counter_read(struct host_counter *counter, u64 *value)
{
	return false;
}

void host_counter_close(struct host_counter *counter)
{
}

#endif
