// SPDX-License-Identifier: GPL-2.0
/* perf events of the calling thread. */
#include <sys/syscall.h>

#include "host.h"

struct host_counter {
	int fd;
};

/* perf_event_open() does its own checking. */
bool host_may_count(void)
{
	return true;
}

struct host_counter *host_counter_open(u32 cpu, const struct kaliper_event *event)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = event->type,
		.config = event->config,
		.pinned = 1,
		/* All that an ordinary user may count. */
		.exclude_kernel = geteuid() != 0,
	};
	struct host_counter *counter = malloc(sizeof(*counter));

	if (!counter)
		return NULL;
	counter->fd = (int)syscall(SYS_perf_event_open, &attr, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
	if (counter->fd >= 0)
		return counter;
	free(counter);
	return NULL;
}

/* A pinned event that does not fit on the PMU reads as end of file. */
bool host_counter_read(struct host_counter *counter, u64 *value)
{
	return read(counter->fd, value, sizeof(*value)) == sizeof(*value);
}

void host_counter_close(struct host_counter *counter)
{
	if (counter)
		close(counter->fd);
	free(counter);
}
