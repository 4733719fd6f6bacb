// SPDX-License-Identifier: GPL-2.0
/* Reading levels, knees and crossings from curves, recorded and made up. */
#include <math.h>

#include "cli/command.h"
#include "random.h"
#include "summary/curve.h"
#include "summary/summary.h"
#include "tool.h"

#include "kselftest_harness.h"

#define K 1024.0
#define M (1024 * K)

static struct curve_point points[128];
static struct level levels[MAX_LEVELS];

static bool within_a_step(size_t level, double size, int per_doubling)
{
	return fabs(log2(points[levels[level].last].x / size)) <= 1.01 / per_doubling;
}

/* Two sweeps of a virtual Zen 3, the second beside a busy neighbour: 32K, 512K, and a shared L3. */
TEST(recorded)
{
	static const char *const names[] = { "zen3-quiet.curve", "zen3-noisy.curve" };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		char *text = file_read(fixture_path(names[i]));
		size_t count = 0;

		for (char *at = text; at[strspn(at, "\n")]; count++) {
			points[count].x = strtod(at, &at);
			points[count].y = strtod(at, &at);
		}
		ASSERT_EQ(73, count);
		ASSERT_EQ(4, curve_levels(points, count, levels));
		EXPECT_TRUE(within_a_step(0, 32 * K, 4));
		EXPECT_TRUE(within_a_step(1, 512 * K, 4));
	}
}

struct machine {
	size_t caches;
	double sizes[4], ns[5];
	double tlb_reach;
};

/* Past a cache's size, the share of loads that still hit it falls off as size^-@sharpness. */
static size_t sweep(const struct machine *machine, int per_doubling, double sharpness, u64 seed)
{
	size_t count = 19 * per_doubling + 1;

	for (size_t i = 0; i < count; i++) {
		double x = 4 * K * exp2((double)i / per_doubling), y = machine->ns[0];

		for (size_t c = 0; c < machine->caches; c++)
			y += (machine->ns[c + 1] - machine->ns[c]) *
			     (1 - fmin(1, pow(machine->sizes[c] / x, sharpness)));
		if (x > machine->tlb_reach)
			y += 1.5 * (1 - machine->tlb_reach / x);
		y *= 1 + (double)(kaliper_random(seed, i) % 40) / 1000;
		/* One point is badly disturbed; at a cache's very edge nothing could tell. */
		points[i] = (struct curve_point){ .x = x, .y = i == seed % 3 ? 3 * y : y };
	}
	return count;
}

TEST(synthetic)
{
	static const struct machine machines[] = {
		{ 3, { 48 * K, 1280 * K, 30 * M }, { 1.1, 3.6, 16, 90 }, 384 * K },
		{ 3, { 32 * K, 256 * K, 8 * M }, { 1, 3, 11, 70 }, 1e12 },
		{ 2, { 128 * K, 12 * M }, { 0.9, 5, 100 }, 2 * M },
		{ 4, { 32 * K, 256 * K, 6 * M, 128 * M }, { 1, 3, 10, 40, 95 }, 1e12 },
		{ 0, {}, { 80 }, 1e12 },
	};

	for (u64 seed = 0; seed < 120; seed++) {
		const struct machine *machine = &machines[seed % ARRAY_SIZE(machines)];
		int per_doubling = 1 << seed % 3;
		size_t count = sweep(machine, per_doubling, seed % 2 ? 3 : 50, seed);

		ASSERT_EQ(machine->caches + 1, curve_levels(points, count, levels))
		TH_LOG("seed %llu", seed);
		for (size_t c = 0; c < machine->caches; c++) {
			ASSERT_TRUE(within_a_step(c, machine->sizes[c], per_doubling))
			TH_LOG("seed %llu, level %zu at %.0f", seed, c, points[levels[c].last].x);
		}
	}
}

static size_t line_up(const double *y, size_t count)
{
	for (size_t i = 0; i < count; i++)
		points[i] = (struct curve_point){ .x = (double)i + 1, .y = y[i] };
	return count;
}

/* A Zen 5 from 4K to 1M, whose last point is neither L2's 3.3 ns nor L3's 11. */
TEST(a_slope_at_the_end_is_no_level)
{
	static const double ns[] = { 0.94, 0.94, 0.94, 0.94, 3.3, 3.3, 3.3, 3.7, 6.7 };
	json_t *result = json_pack("{s[{ssss}{ssss}]s[]}", "columns", "name", "size", "role",
				   "axis", "name", "ns", "role", "figure", "rows");
	json_t *summaries, *found;

	setenv("HWLOC_SYNTHETIC", "l3:1(size=33554432) l2:1(size=1048576) l1d:1(size=49152) pu:1",
	       1);
	for (size_t i = 0; i < ARRAY_SIZE(ns); i++)
		json_array_append_new(json_object_get(result, "rows"),
				      json_pack("{sisf}", "size", 4096 << i, "ns", ns[i]));
	summaries_add(result, command_find("latency")->probe, 0);
	summaries = json_object_get(result, "summaries");
	found = json_object_get(json_array_get(summaries, 0), "rows");
	ASSERT_EQ(2, json_array_size(found));
	EXPECT_EQ(512 << 10, field_number(json_array_get(found, 1), "size"));
	json_decref(result);
}

TEST(knee)
{
	EXPECT_EQ(3, curve_knee(points, line_up((double[]){ 1, 5, 1.1, 1, 7, 4, 4 }, 7)));
	EXPECT_EQ(3, curve_knee(points, line_up((double[]){ 1, 1.1, 1.2 }, 3)));
}

TEST(reach)
{
	line_up((double[]){ 10, 60, 40, 80 }, 4);
	EXPECT_TRUE(curve_reach(points, 4, 50) == 3.25);
	EXPECT_TRUE(curve_reach(points, 4, 5) == 1);
	EXPECT_TRUE(isnan(curve_reach(points, 4, 90)));
}

TEST_HARNESS_MAIN
