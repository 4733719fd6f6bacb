// SPDX-License-Identifier: GPL-2.0
/* What each format makes of a saved run, and of a file that is none. */
#include "kselftest_harness.h"
#include "report/value.h"
#include "saved.h"

#define HOSTILE "=1+1\\\",<script>'&\\u001b[2J\\u009b\\n"

static char *rendered(const json_t *document, const char *format)
{
	struct tool_run *run;

	save_as("in.json", document);
	run = tool_run("report in.json --format %s", format);
	return run->status ? run->err : run->out;
}

static size_t longest_line(const char *text)
{
	size_t longest = 0;

	for (; *text; text += strcspn(text, "\n") + 1)
		longest = strcspn(text, "\n") > longest ? strcspn(text, "\n") : longest;
	return longest;
}

TEST(values_follow_their_units)
{
	static const struct {
		double number;
		const char *unit, *text;
	} cases[] = {
		{ 64, "B", "64B" },
		{ 16384, "B", "16K" },
		{ 1023 << 10, "B", "1023K" },
		{ 1245184, "B", "1.19M" },
		{ 879 << 20, "B", "879M" },
		{ 0x1p40, "B", "1T" },
		{ 1.23456, "ns", "1.235" },
		{ 9.99999, "ns", "10.00" },
		{ 123456.7, "ns", "123457" },
		{ 0.00123456, "GB/s", "0.00123" },
		{ 4, "cycles", "4.000" },
		{ -0.01, "%", "0.0%" },
		{ 24, "", "24" },
		{ 1e300, "ns", "1e+300" },
	};
	char buffer[VALUE_MAX];

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		EXPECT_STREQ(cases[i].text,
			     value_format(buffer, json_real(cases[i].number), cases[i].unit));
}

TEST(text_follows_the_roles)
{
	char *text = rendered(layouts_with("x"), "text");

	EXPECT_HAS(text, "curve: one axis x (user mode)\norder=random x\n");
	EXPECT_HAS(text, "1.19M   4.000   +-1.0%\n  32M  ~20.00  +-20.0%\n 879M   125.0");
	EXPECT_HAS(text, "\nquiet=none\n");
	EXPECT_LACKS(text, "unused");
	EXPECT_HAS(text, "   far x    near\n1  11.00   22.00\n0  33.00  ~44.00\n");
	EXPECT_HAS(text, "draws them as a heatmap.\n\nBy relation\n");
	EXPECT_HAS(text, "failed at engine=dma0chan0: timed out x");
	EXPECT_HAS(text, "3.000 us   75.0%     4K\n");
	EXPECT_HAS(text, "~ unstable");
}

TEST(a_wide_table_comes_in_parts)
{
	json_t *document = layouts_with("x");

	for (int i = 0; i < 12; i++) {
		char *name = text_format("a_long_detail_%d", i);

		json_array_append_new(json_object_get(saved_result(document, 0), "columns"),
				      json_pack("{ssss}", "name", name, "role", "detail"));
		json_object_set_new(saved_row(document, 0, 0), name, json_integer(7000 + i));
	}
	EXPECT_LE(longest_line(rendered(document, "text")), 100U);
	EXPECT_EQ(3, occurrences(rendered(document, "text"), "\n  16K"));
	EXPECT_EQ(1, occurrences(rendered(document, "text"), "\n 879M"));
	EXPECT_HAS(rendered(document, "text"), "7011\n");
}

TEST(an_axis_that_follows_from_another_splits_no_curve)
{
	json_t *document = layouts_with("x");
	int curves = occurrences(rendered(document, "html"), "<polyline");

	json_array_append_new(json_object_get(saved_result(document, 0), "columns"),
			      json_pack("{ssss}", "name", "count", "role", "axis"));
	for (int i = 0; i < 4; i++)
		json_object_set_new(saved_row(document, 0, i), "count", json_integer(i / 2));
	EXPECT_EQ(2, curves);
	EXPECT_EQ(curves, occurrences(rendered(document, "html"), "<polyline"));
}

TEST(csv_is_one_table)
{
	char *csv = rendered(layouts_with("x"), "csv");
	int commas;

	EXPECT_HAS(csv, "probe,mode,size,order,ns,ns_low,ns_high,unused,stable,quiet,from,to,");
	EXPECT_HAS(csv, "\ncurve,user,33554432,random x,20,16,24,,false,none,,");
	EXPECT_HAS(csv, ",error,phases/host/ns,phases/host/send/ns,phases/host/send/bytes,");
	EXPECT_HAS(csv, ",4000,3000,4096,3000,1000\n");
	EXPECT_EQ(1 + 4 + 4 + 24 + 3 + 3 + 1, occurrences(csv, "\n"));
	commas = occurrences(strsep(&csv, "\n"), ",");
	while (*csv) {
		int count = occurrences(strsep(&csv, "\n"), ",");

		EXPECT_EQ(commas, count);
	}
}

/* The hostile text is shown, and its control characters are not. */
static bool defused(const json_t *document, const char *format)
{
	char *out = rendered(document, format);

	return contains(out, "[2J") && !strchr(out, '\033') && !strstr(out, "\xc2\x9b");
}

TEST(text_from_a_file_stays_text)
{
	json_t *document = layouts_with(HOSTILE);
	json_t *words = json_object_get(document, "version");

	EXPECT_TRUE(defused(document, "text"));
	json_object_set_new(document, "overview",
			    json_pack("[{sOsO}]", "label", words, "text", words));
	json_object_set_new(document, "doubts",
			    json_pack("[{sOsO}]", "cause", words, "remedy", words));
	EXPECT_TRUE(defused(document, "text"));
	EXPECT_TRUE(defused(document, "csv"));
	EXPECT_TRUE(defused(document, "json"));
	EXPECT_TRUE(defused(document, "html"));
	EXPECT_LACKS(rendered(document, "html"), "<script");
	EXPECT_HAS(rendered(document, "csv"), ",\"'=1+1\"\",<script>");
	EXPECT_HAS(rendered(document, "csv"), ",-1,");
	EXPECT_LACKS(tool_run("report in.json")->err, "\033");
}

TEST(a_real_survey_opens_and_fits_one_screen)
{
	struct tool_run *run = tool_run("report %s", fixture_path("format-1.json"));

	ASSERT_EQ(0, run->status);
	EXPECT_LE(occurrences(run->out, "\n"), 30);
	EXPECT_LE(longest_line(run->out), 100U);
	EXPECT_HAS(run->out, "-L1-");
	EXPECT_HAS(run->out, "\n1.236 |* *  * * * *  *\n");
	EXPECT_HAS(run->out, "\n! ");
	run = tool_run("report %s --format json", fixture_path("format-1.json"));
	EXPECT_TRUE(json_equal(run->json, json_load_file(fixture_path("format-1.json"), 0, NULL)));
}

TEST(spelling_does_not_matter)
{
	static const char *const formats[] = { "text", "csv", "html" };
	json_t *document = layouts_with("x");
	char *sorted = json_dumps(document, JSON_INDENT(8) | JSON_SORT_KEYS);
	FILE *file = must(fopen(scratch_path("windows.json"), "w"));

	fputs("\xef\xbb\xbf", file);
	while (sorted)
		fprintf(file, "%s\r\n", strsep(&sorted, "\n"));
	fclose(file);
	for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
		char *plain = rendered(document, formats[i]);

		EXPECT_STREQ(plain,
			     tool_run("report - --format %s <windows.json", formats[i])->out);
	}
}

TEST(a_bad_file_is_named_with_its_cause)
{
	static const char *const cases[][2] = {
		{ "", "it is empty" },
		{ "{\"format\": 1, \"resul", "it is truncated" },
		{ "{\"format\": 1, \"results\": [{\"rows\": [tr", "it is truncated" },
		{ "probe,mode\n", "not JSON" },
		{ "[1, 2]", "not a kaliper result" },
		{ "{\"format\": 1}", "not a kaliper result" },
		{ "{\"format\": 2, \"results\": []}", "its format 2 is newer" },
		{ "{\"format\": 1, \"results\": [7]}", "result 1: it names no probe" },
		{ "{\"format\": 1, \"results\": [{\"probe\": \"a\"}]}",
		  "result 1: it has no list" },
	};
	json_t *document = layouts_with("x");

	json_object_set_new(saved_row(document, 1, 2), "ns", json_string("33"));
	save_as("bad.json", document);
	EXPECT_TRUE(
		refused(tool_run("report bad.json"), "result 2: row 3: \"ns\" is not a number"));
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		file_write("bad.json", cases[i][0]);
		EXPECT_TRUE(refused(tool_run("report bad.json"),
				    text_format("bad.json: %s", cases[i][1])));
	}
	ASSERT_EQ(0, truncate("bad.json", (256 << 20) + 1));
	EXPECT_TRUE(refused(tool_run("report bad.json"), "bad.json: it is larger than the limit"));
	EXPECT_TRUE(refused(tool_run("report ."), "Is a directory"));
	EXPECT_TRUE(refused(tool_run("report"), "one file"));
}

static bool draws(double extreme)
{
	json_t *document = layouts_with("x");
	char *page;

	for (size_t result = 0; saved_result(document, result); result++)
		json_object_set_new(saved_row(document, result, 0), "ns", json_real(extreme));
	json_object_set_new(saved_row(document, 0, 1), "size", json_real(extreme));
	json_object_set_new(document, "overview", json_array());
	page = rendered(document, "html");
	return contains(page, "<polyline") && !strstr(page, "nan%") && !strstr(page, "inf%") &&
	       contains(rendered(document, "text"), "curve in ns by size");
}

TEST(extreme_figures_still_draw)
{
	EXPECT_TRUE(draws(0));
	EXPECT_TRUE(draws(-5));
	EXPECT_TRUE(draws(1e-300));
	EXPECT_TRUE(draws(1.7e308));
	EXPECT_TRUE(draws(-1.7e308));
}

TEST_HARNESS_MAIN
