// SPDX-License-Identifier: GPL-2.0
/* The tool in the hands of someone who types badly, presses Ctrl-C and closes pipes. */
#include <locale.h>
#include <pty.h>
#include <signal.h>

#include "platform.h"

#include "kselftest_harness.h"
#include "tool.h"

#define QUICK "--mode user --time 1ms --format json"
/* Never stable, so it runs until it is stopped. */
#define ENDLESS "latency --mode user --size 4K,8K --precision 1e-9 --time 1000"

static const char *const mistakes[][2] = {
	{ "latncy", "did you mean 'latency'" },
	{ "--mode user latency", "the command comes first" },
	{ "latency --sise 4K", "did you mean --size" },
	{ "latency -size 4K", "long options start with --" },
	{ "latency --s 4K", "could be --size or --stride" },
	{ "latency --size", "--size needs a value" },
	{ "latency --size --stride 64", "--size needs a value" },
	{ "latency --size ''", "--size needs a value" },
	{ "latency --size ,", "--size needs a value" },
	{ "latency --matrix=yes", "takes no value" },
	{ "latency --size 4K --size 8K", "given twice" },
	{ "latency --size 16K 32K", "a list takes commas" },
	{ "latency --size 4K...1M", "three dots" },
	{ "latency --size 4K..", "lacks one end" },
	{ "latency --size 4K-1M", "write one as A..B" },
	{ "latency --size 1M..4K", "goes downwards" },
	{ "latency --size 64,000", "without separators" },
	{ "latency --size -4K", "is negative" },
	{ "latency --size 4K,2T", "2T is outside 64 to 1T" },
	{ "latency --size 4K,1T", "of memory" },
	{ "latency --size nan", "is not a size" },
	{ "latency --size 16Q", "has a unit other than" },
	{ "latency --size 18446744073709551680", "too large" },
	{ "latency --size 64..1G+1", "more than 10000 values" },
	{ "latency --size 64..1G/0", "steps to a doubling" },
	{ "latency --size 4K..400K+64 --chains 1-32 --stride 8..64", "the limit is 400000" },
	{ "latency --size 4K --stride 8K", "larger than the size" },
	{ "latency --stride 12", "not a multiple of 8" },
	{ "latency --chains 1.5", "not a whole number" },
	{ "latency --chains 4294967297", "outside 1 to 32" },
	{ "latency --order rnadom", "did you mean 'random'" },
	{ "latency --order \"$(printf '\\033[2J\\nx')\"", "is not one of" },
	{ "latency --cpus 99999", "does not exist" },
	{ "latency --cpus 1-0", "not a CPU or a range" },
	{ "latency --cpus 4294967296", "not a CPU or a range" },
	{ "latency --node -2", "is negative" },
	{ "latency --node 2147483647", "does not exist" },
	{ "latency --node 4294967296", "does not exist" },
	{ "latency --node 0 --mem 0", "give one" },
	{ "latency --mem locl", "did you mean 'local'" },
	{ "latency --mem pci:00:04.0/bar9", "pci:ADDRESS/barN" },
	{ "latency --mode user --mem local,pci:00:04.0/bar2", "kernel mode" },
	{ "latency --mode user --cache wb,uc", "kernel mode" },
	{ "latency --mode kernal", "auto, kernel or user" },
	{ "latency --precision 0", "--precision" },
	{ "latency --time 5m", "ns, us, ms or s" },
	{ "latency --seed -1", "--seed" },
	{ "latency --events foo", "--events" },
	{ "survey --cpus 99999", "does not exist" },
	{ "survey -o /nonexistent/a.json", "cannot write" },
	{ "info --format xml", "--format" },
	{ "list latency", "the command comes first" },
	{ "completion csh", "bash, zsh or fish" },
};

TEST(a_mistake_gets_one_line_and_no_result)
{
	for (size_t i = 0; i < ARRAY_SIZE(mistakes); i++) {
		struct tool_run *run = tool_run("%s", mistakes[i][0]);
		const char *end = strchr(run->err, '\n');

		EXPECT_TRUE(run->status == 2 && !*run->out && end && !end[1] &&
			    strstr(run->err, mistakes[i][1]) && !strchr(run->err, '\033'))
		TH_LOG("%s: status %d, %s", mistakes[i][0], run->status, run->err);
	}
}

/* "size/order" for each row. */
static char *rows_spell(const struct tool_run *run)
{
	char *text = "";

	for (size_t i = 0; i < tool_row_count(run, 0); i++)
		text = text_format("%s%.0f/%s ", text, field_number(tool_row(run, 0, i), "size"),
				   field_string(tool_row(run, 0, i), "order"));
	return text;
}

TEST(input_as_typed_equals_clean_input)
{
	static const char *const lines[] = {
		"latency --size 4096,8192 --order page",
		"Latency --size=4k,8KB --order=PAGE",
		"latency --size ' 4 KiB , 8 kib , ' --order ' Page,'",
		"latency --size 4K, 8K --order page",
		"latency --size 4 KiB .. 8 KiB --order page",
		"latency --size 0.00390625M..8K+4K,4K --ord page --order page",
	};

	for (size_t i = 0; i < ARRAY_SIZE(lines); i++) {
		char *rows = rows_spell(tool_run("%s " QUICK, lines[i]));

		EXPECT_STREQ("4096/page 8192/page ", rows)
		TH_LOG("%s", lines[i]);
	}
}

TEST(rows_come_in_the_order_asked_for)
{
	char *sizes_first = rows_spell(tool_run("latency --size 8K,4K --order linear,page " QUICK));
	char *orders_first =
		rows_spell(tool_run("latency --order page,linear --size 8K,4K " QUICK));

	EXPECT_STREQ("8192/linear 8192/page 4096/linear 4096/page ", sizes_first);
	EXPECT_STREQ("8192/page 4096/page 8192/linear 4096/linear ", orders_first);
}

/* Reads from a terminal until @text has come; false if the other side closes first. */
static bool terminal_await(int terminal, const char *text)
{
	char seen[4096] = "";
	size_t used = 0;

	while (!strstr(seen, text)) {
		ssize_t got = read(terminal, seen + used, sizeof(seen) - 1 - used);

		if (got <= 0)
			return false;
		used += got;
	}
	return true;
}

TEST(ctrl_c_prints_and_saves_the_finished_rows)
{
	char *path = scratch_path("cut.json");
	struct tool_run *run;
	int terminal, side;
	json_t *saved;

	ASSERT_EQ(0, openpty(&terminal, &side, NULL, NULL, NULL));
	run = tool_start(ENDLESS " --format json -o %s 2>%s", path, ttyname(side));
	/* A progress line comes before the first visit, and later ones only after a visit. */
	for (int lines = 0; lines < 3; lines++)
		ASSERT_TRUE(terminal_await(terminal, "s left"));
	kill(run->pid, SIGINT);
	tool_wait(run);

	saved = json_load_file(path, 0, NULL);
	EXPECT_EQ(130, run->status);
	EXPECT_TRUE(field_true(run->json, "interrupted"));
	EXPECT_TRUE(field_number(tool_row(run, 0, 0), "ns") > 0);
	EXPECT_TRUE(json_equal(run->json, saved));
}

TEST(a_file_gets_no_progress_and_no_colour)
{
	struct tool_run *run =
		tool_run("latency --mode user --size 4K --precision 1e-9 --time 0.3");

	EXPECT_EQ(0, run->status);
	EXPECT_STREQ("", run->err);
	EXPECT_EQ(NULL, strchr(run->out, '\033'));
}

TEST(a_closed_pipe_is_quiet_and_a_full_disk_is_not)
{
	static const char *const lines[] = { "--help",		 "--version",
					     "manual",		 "list",
					     "info --mode user", ("latency --size 4K " QUICK) };
	int ends[2];

	ASSERT_EQ(0, pipe(ends));
	close(ends[0]);
	ASSERT_EQ(9, dup2(ends[1], 9));
	for (size_t i = 0; i < ARRAY_SIZE(lines); i++) {
		struct tool_run *piped = tool_run("%s >&9", lines[i]);
		struct tool_run *full = tool_run("%s >/dev/full", lines[i]);

		EXPECT_EQ(0, piped->status);
		EXPECT_STREQ("", piped->err);
		EXPECT_EQ(1, full->status);
		EXPECT_NE(NULL, strstr(full->err, "No space left"));
	}
}

TEST(a_locale_with_a_decimal_comma_changes_nothing)
{
	struct tool_run *run;
	char *header, *row;

	/* Turkish also gives I a lower case of its own. */
	if (!newlocale(LC_ALL_MASK, "tr_TR.UTF-8", NULL))
		SKIP(return, "the locale tr_TR.UTF-8 is not installed");
	setenv("LC_ALL", "tr_TR.UTF-8", 1);
	run = tool_run("latency --size 1.5KIB --order LINEAR -o %s " QUICK, scratch_path("a.csv"));
	ASSERT_EQ(0, run->status);
	EXPECT_EQ(1536, field_number(tool_row(run, 0, 0), "size"));

	row = file_read(scratch_path("a.csv"));
	header = strsep(&row, "\n");
	while (header && row) {
		strsep(&header, ",");
		strsep(&row, ",");
	}
	EXPECT_TRUE(!header && !row);
}

TEST_HARNESS_MAIN
