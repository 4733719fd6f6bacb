// SPDX-License-Identifier: GPL-2.0
/* What a row says of imagined samples, from a coarse counter or a core that changes speed. */
#include <math.h>

#include "clock.h"
#include "measure/result.h"
#include "measure/tally.h"

#include "kselftest_harness.h"
#include "planner.h"
#include "tool.h"

#define VISITS 8
#define TRIPS 2000
#define WINDOW_TICKS 10000

/* Round trips of @trip_ticks on a counter of @hz, while the core gains @gain of its speed. */
static json_t *row_from(u64 hz, u64 trip_ticks, double gain)
{
	struct backend backend = { .fd = -1, .info = { .clock_hz = hz, .clock_step = 1 } };
	struct kaliper_run run = { .windows_done = 1, .steps_per_op = 1, .trip_count = TRIPS };
	static u64 trips[TRIPS];
	struct sweep *sweep;

	setenv("HWLOC_SYNTHETIC", "[numa(memory=8GB)] core:2 pu:1", 1);
	sweep = plan("ring --test rtt --spin tight");
	sweep->points->trials->tally = tally_new();
	for (size_t i = 0; i < TRIPS; i++)
		trips[i] = trip_ticks;
	for (int visit = 0; visit < VISITS; visit++) {
		const struct kaliper_sample sample = {
			.steps = WINDOW_TICKS / trip_ticks,
			.ticks = WINDOW_TICKS,
			.span = WINDOW_TICKS,
			.cycles = (u64)(100 * WINDOW_TICKS * (1 + gain * visit / (VISITS - 1))),
		};

		tally_add(sweep->points->trials->tally, sweep,
			  &(struct batch){ &run, &sample, trips, 1, 1e9 / (double)hz });
	}
	return json_array_get(json_object_get(result_build(sweep, &backend), "rows"), 0);
}

TEST(percentiles_need_a_counter_that_resolves_one_trip)
{
	json_t *coarse = row_from(24000000, 4, 0), *fine = row_from(2400000000, 400, 0);

	EXPECT_TRUE(fabs(field_number(coarse, "ns") - 166.67) < 0.01);
	EXPECT_TRUE(json_is_null(json_object_get(coarse, "p50_ns")));
	EXPECT_TRUE(json_is_null(json_object_get(coarse, "max_ns")));
	EXPECT_TRUE(fabs(field_number(fine, "p99_ns") - 166.67) < 2);
}

TEST(a_window_shorter_than_a_reading_is_never_zero)
{
	kaliper_clock.cost = 2;
	EXPECT_EQ(1, kaliper_elapsed(100, 100));
	EXPECT_EQ(1, kaliper_elapsed(100, 99));
	EXPECT_EQ(8, kaliper_elapsed(100, 110));
}

TEST(a_core_that_speeds_up_shows_as_drift)
{
	EXPECT_TRUE(field_number(row_from(24000000, 4, 0), "clock_drift") == 0);
	EXPECT_TRUE(fabs(field_number(row_from(24000000, 4, 0.5), "clock_drift") - 40) < 1);
}

TEST_HARNESS_MAIN
