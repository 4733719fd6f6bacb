// SPDX-License-Identifier: GPL-2.0
/* Output files and standard output: nothing is lost, and trouble is found first. */
#include <dirent.h>
#include <fcntl.h>
#include <linux/securebits.h>
#include <pty.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/utsname.h>

#include "kselftest_harness.h"
#include "saved.h"

static void input_make(void)
{
	json_t *document = layouts_with("x");

	json_object_del(saved_result(document, 0), "notices");
	save_as("in.json", document);
	file_write("old.json", "precious");
}

static int file_count(void)
{
	struct dirent **entries;

	return scandir(".", &entries, NULL, NULL) - 2;
}

static mode_t mode_of(const char *path)
{
	struct stat file;

	return lstat(path, &file) ? 0 : file.st_mode;
}

TEST(each_file_gets_the_format_of_its_extension)
{
	input_make();
	umask(027);
	ASSERT_EQ(0, tool_run("report in.json -o a.json -o a.CSV -o a.html -o a.txt -o ./a.json")
			     ->status);
	EXPECT_STREQ(tool_run("report in.json --format json")->out, file_read("a.json"));
	EXPECT_STREQ(tool_run("report in.json --format csv")->out, file_read("a.CSV"));
	EXPECT_STREQ(tool_run("report in.json --format html")->out, file_read("a.html"));
	EXPECT_STREQ(tool_run("report in.json")->out, file_read("a.txt"));
	EXPECT_EQ(S_IFREG | 0640, mode_of("a.json"));
	EXPECT_EQ(6, file_count());
}

TEST(the_host_name_fills_in_a_pattern)
{
	struct utsname system;

	input_make();
	uname(&system);
	ASSERT_EQ(0, tool_run("report in.json -o %%h-%%%%h-5%%.json")->status);
	EXPECT_HAS(file_read(text_format("%s-%%h-5%%.json", system.nodename)), "\"format\": 1");
}

TEST(a_bad_target_is_refused_before_anything_is_written)
{
	input_make();
	ASSERT_EQ(0, mkdir("folder.json", 0700));
	ASSERT_EQ(0, symlink("loop.json", "loop.json"));
	ASSERT_EQ(0, symlink("old.json", "alias.csv"));
	ASSERT_EQ(0, link("in.json", "twin.json"));
	EXPECT_TRUE(
		refused(tool_run("report in.json -o old.json -o no/a.json"), "no/a.json: No such"));
	EXPECT_TRUE(refused(tool_run("report in.json -o folder.json"), "Is a directory"));
	EXPECT_TRUE(refused(tool_run("report in.json -o loop.json"), "loop.json"));
	EXPECT_TRUE(refused(tool_run("report in.json -o a.xml"), "format of 'a.xml'"));
	EXPECT_TRUE(refused(tool_run("report in.json --format xml"), "xml"));
	EXPECT_TRUE(refused(tool_run("report in.json -o old.json -o alias.csv"), "the same file"));
	EXPECT_TRUE(refused(tool_run("report in.json -o twin.json"), "is an input"));
	EXPECT_TRUE(refused(tool_run("report - -o in.json <in.json"), "is an input"));
	EXPECT_TRUE(refused(tool_run("report absent.json -o old.json -o new.json"), "absent.json"));
	EXPECT_STREQ("precious", file_read("old.json"));
	EXPECT_EQ(6, file_count());
}

TEST(permissions_are_respected)
{
	/* Root then runs the tool without the capabilities that override them. */
	if (!geteuid() && prctl(PR_SET_SECUREBITS, SECBIT_NOROOT))
		SKIP(return, "cannot give up root's capabilities");
	input_make();
	ASSERT_EQ(0, chmod("old.json", 0444));
	ASSERT_EQ(0, mkdir("closed", 0500));
	EXPECT_TRUE(refused(tool_run("report in.json -o old.json"), "Permission denied"));
	EXPECT_TRUE(refused(tool_run("report in.json -o closed/a.json"), "Permission denied"));
	EXPECT_STREQ("precious", file_read("old.json"));
}

TEST(links_and_modes_survive)
{
	input_make();
	ASSERT_EQ(0, chmod("old.json", 0604));
	ASSERT_EQ(0, mkdir("links", 0700));
	ASSERT_EQ(0, symlink("../old.json", "links/old.json"));
	ASSERT_EQ(0, symlink("../new.csv", "links/dangling.csv"));
	ASSERT_EQ(0, tool_run("report in.json -o links/old.json -o links/dangling.csv")->status);
	EXPECT_TRUE(S_ISLNK(mode_of("links/old.json")));
	EXPECT_TRUE(S_ISLNK(mode_of("links/dangling.csv")));
	EXPECT_EQ(S_IFREG | 0604, mode_of("old.json"));
	EXPECT_HAS(file_read("old.json"), "\"format\": 1");
	EXPECT_HAS(file_read("new.csv"), "probe,mode,size");
}

TEST(a_named_pipe_is_written_in_place)
{
	struct tool_run *run;

	input_make();
	ASSERT_EQ(0, mkfifo("pipe.csv", 0600));
	run = tool_start("report in.json -o pipe.csv");
	EXPECT_HAS(file_read("pipe.csv"), "probe,mode,size");
	tool_wait(run);
	EXPECT_EQ(0, run->status);
	EXPECT_TRUE(S_ISFIFO(mode_of("pipe.csv")));
}

TEST(a_failed_write_keeps_the_old_file)
{
	struct rlimit before, small;
	struct tool_run *run;

	input_make();
	getrlimit(RLIMIT_FSIZE, &before);
	small = (struct rlimit){ 1000, before.rlim_max };
	ASSERT_EQ(0, setrlimit(RLIMIT_FSIZE, &small));
	run = tool_run("report in.json -o old.json >/dev/null");
	setrlimit(RLIMIT_FSIZE, &before);
	EXPECT_EQ(STATUS_FAILED, run->status);
	EXPECT_HAS(run->err, "old.json: File too large");
	EXPECT_STREQ("precious", file_read("old.json"));
	EXPECT_EQ(2, file_count());
}

TEST(a_closed_pipe_is_quiet_and_a_full_disk_is_not)
{
	struct tool_run *run;
	int ends[2];

	input_make();
	ASSERT_EQ(0, pipe(ends));
	close(ends[0]);
	ASSERT_EQ(9, dup2(ends[1], 9));
	run = tool_run("report in.json -o a.json >&9");
	EXPECT_EQ(0, run->status);
	EXPECT_STREQ("", run->err);
	EXPECT_HAS(file_read("a.json"), "\"format\": 1");

	run = tool_run("report in.json >/dev/full");
	EXPECT_EQ(STATUS_FAILED, run->status);
	EXPECT_HAS(run->err, "No space left");
}

/* What a terminal of @width columns shows; NULL if the machine has none to give. */
static char *terminal_report(unsigned short width)
{
	struct winsize size = { .ws_row = 24, .ws_col = width };
	char name[PATH_MAX], *shown = NULL;
	int controller, terminal;
	struct tool_run *run;
	size_t room = 0;

	if (openpty(&controller, &terminal, name, NULL, &size))
		return NULL;
	dup2(terminal, 9);
	close(terminal);
	run = tool_start("report in.json -o a.txt >&9");
	close(9);
	if (getdelim(&shown, &room, '\0', must(fdopen(controller, "r"))) < 0)
		abort();
	tool_wait(run);
	return shown;
}

TEST(colour_needs_a_terminal_and_no_objection)
{
	char *shown;

	input_make();
	setenv("TERM", "xterm", 1);
	unsetenv("NO_COLOR");
	shown = terminal_report(200);
	if (!shown)
		SKIP(return, "no pseudo-terminals");
	EXPECT_HAS(shown, "\033[1m");
	EXPECT_HAS(shown, "48;5;");
	EXPECT_LACKS(file_read("a.txt"), "\033");
	EXPECT_LACKS(tool_run("report in.json")->out, "\033");

	setenv("NO_COLOR", "1", 1);
	shown = terminal_report(80);
	EXPECT_LACKS(shown, "\033");
	EXPECT_HAS(shown, "24 rows do not fit");
}

TEST_HARNESS_MAIN
