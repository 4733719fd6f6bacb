// SPDX-License-Identifier: GPL-2.0
/* The dma probe's CPU engines, which run in either mode. */
#include <math.h>

#include "dma_lab.h"
#include "kselftest_harness.h"

#define QUICK "dma --format json --time 1ms "

TEST(without_channels_the_cpu_engines_are_compared_and_one_line_says_why)
{
	struct tool_run *run = tool_run(QUICK "--mode user --size 4K,8K");
	const char *line = strstr(run->err, "no DMA channel: ");
	json_t *summaries = json_object_get(tool_result(run, 0), "summaries");

	ASSERT_TRUE(all_verified(run, 6));
	EXPECT_STREQ("cpu", field_string(tool_row(run, 0, 0), "engine"));
	EXPECT_STRNE("", field_string(tool_row(run, 0, 0), "winner"));
	EXPECT_STREQ("libc", field_string(tool_row(run, 0, 2), "engine"));
	EXPECT_STREQ("word", field_string(tool_row(run, 0, 4), "engine"));
	EXPECT_EQ(2, json_array_size(json_object_get(json_array_get(summaries, 0), "rows")));
	ASSERT_NE(NULL, line);
	EXPECT_NE(NULL, strstr(line, "kernel mode"));
	EXPECT_EQ(NULL, strstr(line + 1, "no DMA channel: "));
}

TEST(rate_and_time_agree_and_the_cpu_is_never_free)
{
	struct tool_run *run = tool_run(QUICK "--engine word --size 100,64K");

	ASSERT_TRUE(all_verified(run, 2));
	for (size_t i = 0; i < 2; i++) {
		json_t *row = tool_row(run, 0, i);
		double ns = field_number(row, "ns");

		EXPECT_TRUE(field_number(row, "gb_s_low") * field_number(row, "ns_low") <=
			    1.01 * field_number(row, "size"));
		EXPECT_TRUE(field_number(row, "gb_s_high") * field_number(row, "ns_high") >=
			    0.99 * field_number(row, "size"));
		EXPECT_TRUE(field_number(row, "cpu_ns") == ns);
		EXPECT_TRUE(field_number(row, "cpu_free") == 0);
		EXPECT_TRUE(isnan(field_number(row, "landed_ns")));
	}
}

TEST(odd_sizes_and_offsets_verify)
{
	EXPECT_TRUE(all_verified(tool_run(QUICK "--engine word,libc --size 1,63,4097 "
						"--src-offset 3 --dst-offset 0,4095"),
				 12));
	EXPECT_TRUE(all_verified(
		tool_run(QUICK "--op memset --engine word,libc --size 1,4097 --dst-offset 0,5"),
		8));
	EXPECT_TRUE(all_verified(tool_run(QUICK "--op memset --engine cpu --size 4K"), 1));
}

TEST(a_long_copy_spans_windows)
{
	struct tool_run *run = tool_run(QUICK "--engine word --size 20000001");
	json_t *row = tool_row(run, 0, 0);

	ASSERT_TRUE(all_verified(run, 1));
	EXPECT_STREQ(module_present() ? "irq" : "none", field_string(row, "quiet"));
}

TEST(a_spoiled_copy_gives_no_figure)
{
	struct tool_run *run = tool_run(QUICK "--engine libc --size 4K --fault corrupt");

	EXPECT_EQ(1, run->status);
	EXPECT_NE(NULL, strstr(run->err, "libc: verification failed"));
	EXPECT_TRUE(isnan(field_number(tool_row(run, 0, 0), "gb_s")));
}

TEST(what_only_channels_have_adds_no_rows)
{
	struct tool_run *run = tool_run(QUICK "--engine libc --size 4K --depth 1,8 --wait all");

	EXPECT_TRUE(all_verified(run, 1));
	EXPECT_NE(NULL, strstr(run->err, "--depth has no effect"));
}

TEST(bad_engines_and_numbers_are_named)
{
	static const char *const cases[][2] = {
		{ "--engine lbc", "did you mean 'libc'" },
		{ "--engine dma999chan0", "dma999chan0" },
		{ "--mode user --engine dma0chan0", "kernel mode" },
		{ "--engine zero --op memset", "zeros" },
		{ "--depth 0", "--depth" },
		{ "--dst-offset 4096", "--dst-offset" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct tool_run *run = tool_run("dma %s", cases[i][0]);

		EXPECT_EQ(2, run->status);
		EXPECT_NE(NULL, strstr(run->err, cases[i][1]))
		TH_LOG("%s: %s", cases[i][0], run->err);
	}
}

TEST_HARNESS_MAIN
