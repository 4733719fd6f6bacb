// SPDX-License-Identifier: GPL-2.0
/* What compare calls a change, between two runs and in a fleet. */
#include "kselftest_harness.h"
#include "saved.h"

/* The results of data/layouts.json. A comparison of two has them one place later. */
enum {
	CURVE,
	GRID,
	PAIRS,
	BARS,
	LOAD
};

#define FLEET 12

/* Multiplies a figure and its bounds. */
static json_t *scaled(json_t *document, size_t result, size_t index, const char *figure, double by)
{
	static const char *const ends[] = { "", "_low", "_high" };
	json_t *row = saved_row(document, result, index);

	for (size_t i = 0; i < ARRAY_SIZE(ends); i++) {
		char *name = text_format("%s%s", figure, ends[i]);

		json_object_set_new(row, name, json_real(field_number(row, name) * by));
	}
	return document;
}

static json_t *plain(void)
{
	return layouts_with("x");
}

static struct tool_run *compare_with(const json_t *after, const char *options)
{
	save_as("a.json", plain());
	save_as("b.json", after);
	return tool_run("compare a.json b.json %s", options);
}

/* The exit status and one row's verdict, as in "1 worse". */
static char *outcome(const json_t *after, size_t result, size_t row, const char *options)
{
	struct tool_run *run = compare_with(after, text_format("--format json %s", options));

	return text_format("%d %s", run->status,
			   field_string(tool_row(run, result + 1, row), "verdict"));
}

TEST(a_change_must_pass_the_threshold)
{
	EXPECT_STREQ("0 same", outcome(plain(), CURVE, 0, "--threshold 0"));
	EXPECT_STREQ("1 worse", outcome(scaled(plain(), CURVE, 0, "ns", 1.1), CURVE, 0, ""));
	EXPECT_STREQ("0 better", outcome(scaled(plain(), CURVE, 0, "ns", 0.9), CURVE, 0, ""));
	EXPECT_STREQ("0 same", outcome(scaled(plain(), CURVE, 0, "ns", 1.04), CURVE, 0, ""));
	EXPECT_STREQ("1 worse",
		     outcome(scaled(plain(), CURVE, 0, "ns", 1.04), CURVE, 0, "--threshold 3.5%"));
	EXPECT_STREQ("1 worse", outcome(scaled(plain(), BARS, 0, "gb_s", 0.9), BARS, 0, ""));
	EXPECT_STREQ("0 better", outcome(scaled(plain(), BARS, 0, "gb_s", 1.1), BARS, 0, ""));
	EXPECT_STREQ("1 worse", outcome(scaled(plain(), LOAD, 1, "gb_s", 0.9), LOAD, 1, ""));
}

TEST(a_change_must_pass_the_intervals)
{
	json_t *after = scaled(plain(), CURVE, 0, "ns", 1.1);

	json_object_set_new(saved_row(after, CURVE, 0), "ns_low", json_real(1.26));
	EXPECT_STREQ("0 same", outcome(after, CURVE, 0, ""));
}

TEST(unstable_rows_decide_nothing)
{
	json_t *after = scaled(scaled(plain(), CURVE, 0, "ns", 2), CURVE, 2, "ns", 2);

	json_object_set_new(saved_row(after, CURVE, 0), "stable", json_false());
	json_object_set_new(saved_row(after, CURVE, 2), "stable", json_true());
	EXPECT_STREQ("0 unstable", outcome(after, CURVE, 0, ""));
	EXPECT_STREQ("0 unstable", outcome(after, CURVE, 2, ""));
	EXPECT_HAS(compare_with(after, "")->out, " 1.250   +-1.0%      ~2.500");
}

TEST(a_new_failure_is_a_regression)
{
	json_t *after = plain();

	json_object_update(saved_row(after, BARS, 1),
			   json_pack("{snss}", "gb_s", "error", "wrong bytes"));
	EXPECT_STREQ("1 failed", outcome(after, BARS, 1, ""));
	EXPECT_STREQ("0 no figure", outcome(plain(), BARS, 2, ""));
}

TEST(rows_join_on_their_parameters)
{
	json_t *after = plain(), *curve = saved_result(after, CURVE);
	json_t *rows = json_object_get(curve, "rows"), *columns = json_object_get(curve, "columns");

	/* The order of rows and columns and the spelling of a number make no difference. */
	json_object_set_new(saved_row(after, CURVE, 0), "size", json_real(16384));
	json_object_set_new(saved_row(after, CURVE, 1), "size", json_integer(1245185));
	json_array_append(rows, json_array_get(rows, 0));
	json_array_remove(rows, 0);
	json_array_append(columns, json_array_get(columns, 0));
	json_array_remove(columns, 0);
	EXPECT_STREQ("0 same", outcome(after, CURVE, 0, ""));
	EXPECT_STREQ("0 only before", outcome(after, CURVE, 1, ""));
	EXPECT_STREQ("0 only after", outcome(after, CURVE, 4, ""));
}

TEST(runs_with_no_row_in_common_do_not_pass)
{
	json_t *after = layouts_with("y"), *results = json_object_get(after, "results");
	struct tool_run *run;

	while (json_array_size(results) > 1)
		json_array_remove(results, 1);
	run = compare_with(after, "");
	EXPECT_EQ(STATUS_USAGE, run->status);
	EXPECT_HAS(run->err, "order is random x in one and random y in the other");
	EXPECT_STREQ("0 same", outcome(after, CURVE, 0, "--ignore order"));
}

TEST(differences_between_the_runs_are_named)
{
	json_t *after = plain();
	struct tool_run *run;

	json_object_set_new(json_object_get(after, "machine"), "kernel", json_string("7.3\033<b>"));
	json_object_set_new(saved_result(after, CURVE), "mode", json_string("kernel"));
	run = compare_with(after, "-o c.html -o c.json");
	EXPECT_HAS(run->out, "kernel         6.12    7.3?<b>\nmode of curve  user    kernel\n");
	EXPECT_LACKS(run->out, "CPU model");
	EXPECT_LACKS(file_read("c.html"), "7.3?<b>");
	EXPECT_EQ(4, occurrences(file_read("c.html"), "<polyline"));
	EXPECT_STREQ(run->out, tool_run("report c.json")->out);
	EXPECT_TRUE(refused(tool_run("compare a.json c.json"), "c.json: it is a comparison"));
}

TEST(bad_usage_is_refused)
{
	EXPECT_TRUE(refused(compare_with(plain(), "--threshold=-1"), "'-1'"));
	EXPECT_TRUE(refused(compare_with(plain(), "--threshold nan"), "'nan'"));
	EXPECT_TRUE(refused(compare_with(plain(), "--threshold 2,5"), "'2,5'"));
	EXPECT_TRUE(refused(compare_with(plain(), "--ignore oder"), "'oder'"));
	EXPECT_TRUE(refused(compare_with(plain(), "-o b.json"), "is an input"));
	EXPECT_TRUE(refused(compare_with(plain(), "absent.json"), "absent.json"));
	EXPECT_TRUE(refused(tool_run("compare a.json"), "two or more"));
}

/* One row scatters by a percent, and another by far more than the threshold. */
static json_t *host_make(int index)
{
	json_t *document = scaled(plain(), CURVE, 0, "ns", 1 + 0.001 * index);

	json_object_set_new(json_object_get(document, "machine"), "host",
			    json_sprintf("node%d", index));
	return scaled(document, CURVE, 3, "ns", 1 + 0.03 * index);
}

static struct tool_run *fleet_with(const json_t *seventh)
{
	for (int i = 0; i < FLEET; i++)
		save_as(text_format("%d.json", i), i == 7 ? seventh : host_make(i));
	return tool_run("compare *.json --format json");
}

TEST(like_hosts_raise_no_alarm)
{
	struct tool_run *run = fleet_with(scaled(host_make(7), CURVE, 2, "ns", 3));

	EXPECT_EQ(0, run->status);
	EXPECT_HAS(field_string(run->json, "conclusion"), "Standing out: none.");
}

TEST(a_slow_host_is_named)
{
	json_t *slow = scaled(host_make(7), CURVE, 0, "ns", 1.1);
	struct tool_run *run;

	json_object_set_new(json_object_get(slow, "machine"), "kernel", json_string("5.15"));
	run = fleet_with(slow);
	EXPECT_EQ(STATUS_FAILED, run->status);
	EXPECT_HAS(field_string(run->json, "conclusion"), "Standing out: node7.");
	EXPECT_STREQ("7.json", field_string(tool_row(run, 0, 0), "file"));
	EXPECT_STREQ("5.15", field_string(tool_row(run, 1, 0), "instead"));
	EXPECT_STREQ("size=16K", field_string(tool_row(run, 2, 0), "row"));
	EXPECT_EQ(STATUS_FAILED, tool_run("compare 6.json 7.json 8.json")->status);
}

TEST(a_fast_or_incomplete_host_is_named_but_is_no_regression)
{
	json_t *other = scaled(host_make(7), CURVE, 0, "ns", 0.8);
	struct tool_run *run;

	json_array_remove(json_object_get(other, "results"), LOAD);
	run = fleet_with(other);
	EXPECT_EQ(0, run->status);
	EXPECT_EQ(1, (int)field_number(tool_row(run, 0, 0), "better"));
	EXPECT_EQ(3, (int)field_number(tool_row(run, 0, 0), "missing"));
}

TEST_HARNESS_MAIN
