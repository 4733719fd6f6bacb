// SPDX-License-Identifier: GPL-2.0
#include "machine/topology.h"
#include "measure/progress.h"
#include "measure/sampler.h"
#include "message.h"

/* Rough costs, on the slow side of current servers. */
#define VISIT_NS (5 * NSEC_PER_MSEC)
#define LANE_NS (100 * NSEC_PER_USEC)
#define WARM_BYTES_PER_NS 8
#define ALLOCATE_BYTES_PER_NS 4
#define UPDATE_NS (100 * NSEC_PER_MSEC)

static u64 more_ns;

u64 sweep_estimate(struct sweep *sweep)
{
	u64 total = 0, largest = 0;

	for (struct point *point = sweep->points; point < sweep->points + sweep->count; point++) {
		u64 cache = topology_last_cache_size(point->group->cpus[0]);
		/* Lanes warm up side by side, but share the memory's bandwidth. */
		u64 warmed = min(point->bytes, 3 * cache * DIV_ROUND_UP(point->lanes, 16));
		u64 each = VISIT_NS + point->lanes * LANE_NS + warmed / WARM_BYTES_PER_NS;

		point->estimate = each * (point->trial_count + (point->trial_count > 1 ? 4 : 0)) +
				  max(sweep->settings.time_cap, (FEWEST_VISITS - 1) * each);
		total += point->estimate;
		largest = max(largest, point->bytes);
	}
	/* Allocated once for each place, and built up again in each round. */
	return total + largest / ALLOCATE_BYTES_PER_NS *
			       (FEWEST_VISITS + sweep->axes[COMMON(AXIS_NODE)].count);
}

void progress_expect_more(u64 ns)
{
	more_ns = ns;
}

void progress_update(const struct sweep *sweep)
{
	static u64 last;
	u64 now = ktime_get_raw_ns(), left = more_ns;
	size_t done = 0;
	char line[80];

	if (now - last < UPDATE_NS)
		return;
	last = now;
	if (!isatty(STDERR_FILENO))
		return;
	for (const struct point *point = sweep->points; point < sweep->points + sweep->count;
	     point++) {
		done += point->done;
		if (!point->done && point->estimate > point->spent)
			left += point->estimate - point->spent;
	}
	snprintf(line, sizeof(line), "%s: %zu of %zu points done, about %llu s left",
		 sweep->probe->name, done, sweep->count, DIV_ROUND_UP(left, NSEC_PER_SEC));
	progress_show(line);
}
