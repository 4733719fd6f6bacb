// SPDX-License-Identifier: GPL-2.0
/* Calibration, against machines that are only imagined. */
#include "pace.h"

#include "kselftest_harness.h"

static struct kaliper_pace pace;

static void start(u64 hz, bool long_steps)
{
	const struct kaliper_job job = { .min_steps = 1,
					 .max_steps = U32_MAX,
					 .long_steps = long_steps };

	kaliper_clock = (struct kaliper_clock){ .hz = hz, .step = 1 };
	kaliper_pace_init(&pace, &job);
}

/* Runs windows until one counts, and returns its ns. *@longest is that of the masked ones. */
static double settle(double step_ns, double *longest)
{
	*longest = 0;
	for (;;) {
		double ns = (double)pace.steps * step_ns;
		u64 span = (u64)(ns * (double)kaliper_clock.hz / 1e9) ?: 1;

		if (pace.quiet != KALIPER_QUIET_NONE)
			*longest = max(*longest, ns);
		if (kaliper_pace_learn(&pace, pace.steps, span))
			return ns;
	}
}

TEST(windows_fill_their_time_and_never_the_budget)
{
	static const double costs[] = { 0.1, 1.2, 130, 9000, 100000 };

	for (size_t i = 0; i < ARRAY_SIZE(costs); i++) {
		double longest, ns;

		start(2500000000, false);
		ns = settle(costs[i], &longest);
		EXPECT_TRUE(ns >= 125e3 && longest <= 260e3);
	}
}

TEST(a_coarse_clock_gets_longer_windows)
{
	double longest, ns;

	start(24000000, false);
	ns = settle(1.2, &longest);
	EXPECT_TRUE(ns > 300e3 && longest < 1e6);
}

TEST(an_overrun_shrinks_the_next_window)
{
	double longest;

	start(2500000000, false);
	settle(1, &longest);
	kaliper_pace_learn(&pace, pace.steps, pace.steps * 250);
	EXPECT_LE(pace.steps, 2600);
	EXPECT_TRUE(settle(1, &longest) >= 125e3);
}

TEST(a_step_over_the_budget_is_never_masked)
{
	double longest;

	start(2500000000, true);
	EXPECT_TRUE(settle(3e6, &longest) == 3e6 && longest == 0);
	start(2500000000, true);
	settle(1000, &longest);
	EXPECT_EQ(KALIPER_QUIET_IRQ, pace.quiet);
}

static bool pilot_counts(u64 ms)
{
	return kaliper_pace_learn(&pace, 1, kaliper_ns_to_ticks(ms * NSEC_PER_MSEC));
}

TEST(a_long_step_is_sampled_as_soon_as_two_pilots_agree)
{
	start(2500000000, true);
	EXPECT_FALSE(pilot_counts(5));
	EXPECT_TRUE(pilot_counts(5));
	EXPECT_EQ(KALIPER_QUIET_NONE, pace.quiet);
}

TEST(pilots_that_were_only_disturbed_do_not_prevent_masking)
{
	start(2500000000, true);
	EXPECT_FALSE(pilot_counts(90) || pilot_counts(20) || pilot_counts(40));
	EXPECT_FALSE(kaliper_pace_learn(&pace, 1, 1000));
	EXPECT_EQ(KALIPER_QUIET_IRQ, pace.quiet);
}

TEST(the_pilots_of_uneven_steps_are_no_samples)
{
	start(2500000000, true);
	pace.uneven = true;
	EXPECT_FALSE(pilot_counts(5));
	EXPECT_FALSE(pilot_counts(5));
}

TEST_HARNESS_MAIN
