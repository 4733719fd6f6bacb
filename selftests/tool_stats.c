// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "measure/histogram.h"
#include "measure/stats.h"
#include "random.h"

#include "kselftest_harness.h"

#define TRIALS 2000

static double uniform(void)
{
	static u64 index;

	return ((double)(kaliper_random(1, index++) >> 11) + 0.5) / 0x1p53;
}

/* Both have a median of 100. */
static double normal(void)
{
	return 100 + sqrt(-2 * log(uniform())) * cos(2 * M_PI * uniform());
}

static double long_tailed(void)
{
	return 99 + pow(2 * uniform(), -2);
}

static int covering(double (*draw)(void), size_t count)
{
	int covered = 0;

	for (int trial = 0; trial < TRIALS; trial++) {
		struct interval interval;
		double values[100];

		for (size_t i = 0; i < count; i++)
			values[i] = draw();
		interval = stats_interval(values, count);
		if (!(interval.low <= interval.median && interval.median <= interval.high))
			return 0;
		covered += interval.low <= 100 && 100 <= interval.high;
	}
	return covered;
}

TEST(intervals_cover_the_median_95_times_in_100)
{
	static const size_t counts[] = { 2, 3, 5, 6, 9, 17, 100 };

	for (size_t i = 0; i < ARRAY_SIZE(counts); i++) {
		EXPECT_GE(covering(normal, counts[i]), TRIALS * 94 / 100);
		if (counts[i] >= FEWEST_RANKED)
			EXPECT_GE(covering(long_tailed, counts[i]), TRIALS * 94 / 100);
	}
	EXPECT_LE(covering(normal, 100), TRIALS * 98 / 100);
}

TEST(few_or_unknown_values)
{
	struct interval one = stats_interval((double[]){ NAN, 7, NAN }, 3);

	EXPECT_TRUE(one.median == 7 && isnan(one.low) && isnan(one.high));
	EXPECT_FALSE(stats_margin(one) <= 1);
	EXPECT_TRUE(isnan(stats_interval((double[]){ NAN }, 1).median));
	EXPECT_TRUE(stats_median((double[]){ 9, 1, NAN, 8, 2 }, 5) == 4);
	EXPECT_TRUE(stats_interval((double[]){ 1, 100 }, 2).low >= 0);
}

TEST(one_wild_value_in_nine_leaves_the_interval_alone)
{
	struct interval interval = stats_interval((double[]){ 10, 10, 10, 10, 1e6, 10, 10, 10, 10 },
						  9);

	EXPECT_TRUE(stats_margin(interval) == 0);
}

TEST(percentiles_are_within_a_hundredth)
{
	for (u64 scale = 1; scale < 1ULL << 40; scale *= 37) {
		struct histogram histogram = {};

		for (u64 i = 1; i <= 10000; i++)
			histogram_add(&histogram, i * scale);
		EXPECT_TRUE(fabs(histogram_percentile(&histogram, 0.5) / (5000.0 * scale) - 1) <
			    0.01);
		EXPECT_TRUE(fabs(histogram_percentile(&histogram, 0.999) / (9990.0 * scale) - 1) <
			    0.01);
		EXPECT_EQ(10000 * scale, histogram.max);
		free(histogram.buckets);
	}
}

TEST(a_tail_needs_enough_values)
{
	struct histogram histogram = {};

	for (u64 i = 1; i <= 100; i++)
		histogram_add(&histogram, i);
	EXPECT_TRUE(histogram_percentile(&histogram, 0.99) == 99);
	EXPECT_TRUE(isnan(histogram_percentile(&histogram, 0.999)));
	free(histogram.buckets);
}

TEST_HARNESS_MAIN
