// SPDX-License-Identifier: GPL-2.0
/* The parsers of numbers, ranges, CPU lists and places, called directly. */
#include "measure/cpus.h"
#include "measure/number.h"
#include "measure/place.h"
#include "random.h"

#include "kselftest_harness.h"
#include "tool.h"

#define ROUNDS 2000

static const struct kaliper_param sizes = { .kind = KALIPER_SIZE };
static const struct kaliper_param counts = { .kind = KALIPER_NUMBER };

TEST(numbers_are_exact)
{
	static const struct {
		enum kaliper_param_kind kind;
		const char *text;
		u64 number;
	} cases[] = {
		{ KALIPER_SIZE, "16kb", 16384 },
		{ KALIPER_SIZE, "16 KiB", 16384 },
		{ KALIPER_SIZE, "16Ki", 16384 },
		{ KALIPER_SIZE, "0x4000", 16384 },
		{ KALIPER_SIZE, ".5m", 512 << 10 },
		{ KALIPER_SIZE, "879M", 879 << 20 },
		{ KALIPER_SIZE, "1.5GiB", 3ULL << 29 },
		{ KALIPER_SIZE, "4294967297", (1ULL << 32) + 1 },
		{ KALIPER_SIZE, "9007199254740993", (1ULL << 53) + 1 },
		{ KALIPER_TIME, "1.5 us", 1500 },
		{ KALIPER_TIME, "2\xc2\xb5s", 2000 },
		{ KALIPER_TIME, "0.1s", 100000000 },
		{ KALIPER_PERCENT, "50 %", 50 },
		{ KALIPER_NUMBER, "4k", 4096 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		u64 number = 0;

		EXPECT_EQ(NULL, number_parse(cases[i].text, cases[i].kind, NULL, &number));
		EXPECT_EQ(cases[i].number, number)
		TH_LOG("%s", cases[i].text);
	}
}

TEST(a_spelled_number_reads_back)
{
	for (u64 round = 0; round < ROUNDS; round++) {
		enum kaliper_param_kind kind = round % (KALIPER_LANE + 1);
		u64 number = kaliper_random(1, round) >> 41 << round % 41, read = 0;
		char text[NUMBER_MAX];

		ASSERT_EQ(NULL, number_parse(number_spell(text, number, kind), kind, NULL, &read));
		ASSERT_EQ(number, read);
	}
}

/* Two ends of any magnitude, in order. */
static void ends_draw(u64 round, u64 *first, u64 *last)
{
	*first = 1 + (kaliper_random(2, round) >> (24 + round % 40));
	*last = *first + (kaliper_random(3, round) >> (20 + round / 7 % 44));
}

TEST(a_doubling_range_rises_evenly_from_end_to_end)
{
	for (u64 round = 0; round < ROUNDS; round++) {
		u64 steps = 1 + round % 9, first, last, doubled;
		struct number_list list;

		ends_draw(round, &first, &last);
		ASSERT_EQ(NULL, range_parse(text_format("%llu..%llu/%llu", first, last, steps),
					    round % 2 ? &sizes : &counts, NULL, &list));
		ASSERT_EQ(first, list.at[0]);
		ASSERT_EQ(last, list.at[list.count - 1]);
		doubled = first;
		for (size_t i = 1, since = 1; i < list.count; i++, since++) {
			ASSERT_LT(list.at[i - 1], list.at[i]);
			ASSERT_LE(since, steps);
			/* No whole doubling is skipped. */
			ASSERT_LE(list.at[i], 2 * doubled)
			TH_LOG("%llu..%llu/%llu", first, last, steps);
			if (list.at[i] == 2 * doubled) {
				doubled *= 2;
				since = 0;
			}
		}
		free(list.at);
	}
}

TEST(a_stepped_range_has_each_step_and_its_end)
{
	for (u64 round = 0; round < ROUNDS; round++) {
		struct number_list list;
		u64 first, last, step;

		ends_draw(round, &first, &last);
		step = 1 + (last - first) / (1 + round % 50);
		ASSERT_EQ(NULL, range_parse(text_format("%llu..%llu+%llu", first, last, step),
					    &counts, NULL, &list));
		ASSERT_EQ(1 + DIV_ROUND_UP(last - first, step), list.count);
		for (size_t i = 0; i < list.count; i++)
			ASSERT_EQ(min(first + i * step, last), list.at[i]);
		free(list.at);
	}
}

TEST(a_range_stops_at_its_limit)
{
	struct number_list list;

	EXPECT_EQ(NULL, range_parse("1-10000", &counts, NULL, &list));
	EXPECT_EQ(MAX_VALUES, list.count);
	EXPECT_NE(NULL, range_parse("1-10001", &counts, NULL, &list));
	EXPECT_NE(NULL, range_parse("1..1e19+1", &counts, NULL, &list));
	ASSERT_EQ(NULL, range_parse("4K..1G/4", &sizes, NULL, &list));
	EXPECT_EQ(73, list.count);
}

TEST(cpu_lists_keep_their_order)
{
	static const char *const cases[][2] = {
		{ "0-3,8", "0-3,8" },	  { " 8 , 0 - 3 ,", "8,0-3" }, { "0..2", "0-2" },
		{ "0-7:2/4", "0-1,4-5" }, { "14-N", "14-15" },	       { "ALL", "0-15" },
	};

	setenv("HWLOC_SYNTHETIC", "pu:16", 1);
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct cpu_group group;

		ASSERT_EQ(NULL, cpu_list_parse(cases[i][0], &group));
		EXPECT_STREQ(cases[i][1], cpu_list_format(&group));
	}
}

TEST(places_are_nodes_or_bars)
{
	static const char *const wrong[] = {
		"",
		"node",
		"-1",
		"1x",
		"4294967296",
		"pci:00:04.0",
		"pci:00:20.0/bar0",
		"pci:00:04.8/bar0",
		"pci:00:04.0/bar6",
		"pci:-1:04.0/bar0",
		"pci:00:04.0/bar0x",
	};
	struct kaliper_alloc place = {};

	ASSERT_TRUE(place_parse("node 3", &place));
	EXPECT_EQ(3, place.node);
	ASSERT_TRUE(place_parse("pci:a:4.0/bar2", &place));
	EXPECT_STREQ("0000:0a:04.0", place.device);
	EXPECT_EQ(2, place.bar);
	for (size_t i = 0; i < ARRAY_SIZE(wrong); i++) {
		EXPECT_FALSE(place_parse(wrong[i], &place))
		TH_LOG("%s", wrong[i]);
	}
}

TEST_HARNESS_MAIN
