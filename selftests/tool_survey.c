// SPDX-License-Identifier: GPL-2.0
/* The survey, run for real in whichever mode there is, and worded from results made by hand. */
#include <pty.h>
#include <signal.h>
#include <sys/mount.h>
#include <sys/stat.h>

#include "machine/topology.h"
#include "survey/survey.h"

#include "kselftest_harness.h"
#include "tool.h"

#define SCREEN_LINES 30

/* The @field of the entry whose @key starts with @start, or NULL. */
static const char *entry_find(const json_t *list, const char *key, const char *start,
			      const char *field)
{
	json_t *entry;
	size_t i;

	json_array_foreach(list, i, entry) {
		if (!strncmp(field_string(entry, key), start, strlen(start)))
			return field_string(entry, field);
	}
	return NULL;
}

static const char *finding(const struct tool_run *run, const char *label)
{
	return entry_find(json_object_get(run->json, "overview"), "label", label, "text");
}

static const char *remedy(const json_t *doubts, const char *cause)
{
	return entry_find(doubts, "cause", cause, "remedy");
}

TEST(the_bare_command_fills_one_screen)
{
	char *path = scratch_path("survey.txt"), *screen;
	struct tool_run *run = tool_run("--time 1ms --format json -o %s", path);
	bool several = hwloc_bitmap_weight(topology_allowed()) > 1;
	json_t *titles = json_object();
	size_t lines = 0;

	ASSERT_EQ(0, run->status)
	TH_LOG("%s", run->err);
	EXPECT_STREQ("", run->err);
	EXPECT_STREQ("latency", field_string(tool_result(run, 0), "probe"));
	EXPECT_GT(tool_row_count(run, 0), 20);
	for (size_t i = 0; tool_result(run, i); i++) {
		json_object_set(titles, field_string(tool_result(run, i), "title"), json_null());
		EXPECT_EQ(i + 1, json_object_size(titles));
	}
	EXPECT_TRUE(finding(run, "Memory") && finding(run, "Parallelism") && finding(run, "TLB"));
	EXPECT_EQ(several, finding(run, "All CPUs") && finding(run, "Under load") &&
				   finding(run, "Core to core") && finding(run, "Messages") &&
				   finding(run, "Barrier"));
	EXPECT_EQ(module_present(), !remedy(json_object_get(run->json, "doubts"), "User mode"));

	screen = file_read(path);
	EXPECT_EQ(NULL, strstr(screen, "nan"));
	for (const char *c = screen; *c; c++)
		lines += *c == '\n';
	EXPECT_LE(lines, SCREEN_LINES)
	TH_LOG("%s", screen);
}

TEST(one_cpu_leaves_steps_out)
{
	int cpu = hwloc_bitmap_last(topology_allowed());
	struct tool_run *run = tool_run("--full --dry-run --cpus %d --format json", cpu);

	ASSERT_EQ(0, run->status);
	ASSERT_GT(tool_row_count(run, 0), 4);
	EXPECT_EQ(NULL, strstr(run->out, "kaliper ring"));
	for (size_t i = 0; i < tool_row_count(run, 0); i++)
		EXPECT_NE(NULL, strstr(field_string(tool_row(run, 0, i), "command"),
				       text_format("--cpus %d", cpu)));
}

TEST(ctrl_c_keeps_what_is_done)
{
	struct tool_run *run;
	int terminal, side;
	char *line = NULL;
	size_t size;
	FILE *progress;

	ASSERT_EQ(0, openpty(&terminal, &side, NULL, NULL, NULL));
	progress = fdopen(terminal, "r");
	run = tool_start("--time 1ms --format json 2>%s", ttyname(side));
	while (getdelim(&line, &size, ':', progress) > 0 && !strstr(line, "bandwidth"))
		continue;
	kill(run->pid, SIGINT);
	tool_wait(run);
	EXPECT_EQ(130, run->status);
	EXPECT_TRUE(field_true(run->json, "interrupted"));
	EXPECT_NE(NULL, finding(run, "Parallelism"));
	EXPECT_EQ(NULL, finding(run, "Barrier"));
}

/* Only where the kernel's command line says that the machine is there to be thrown away. */
TEST(a_memory_cgroup_is_kept_to)
{
	struct tool_run *run;

	if (!getenv("throw_away"))
		SKIP(return, "only a guest's cgroups may be changed");
	ASSERT_EQ(0, mount("none", "/sys/fs/cgroup", "cgroup2", 0, NULL));
	ASSERT_EQ(0, file_write("/sys/fs/cgroup/cgroup.subtree_control", "+memory"));
	ASSERT_EQ(0, mkdir("/sys/fs/cgroup/survey", 0755));
	ASSERT_EQ(0, file_write("/sys/fs/cgroup/survey/memory.max", "128M"));
	ASSERT_EQ(0, file_write("/sys/fs/cgroup/survey/cgroup.procs", "0"));

	run = tool_run("--mode user --time 1ms --format json");
	ASSERT_EQ(0, run->status)
	TH_LOG("%s", run->err);
	EXPECT_NE(NULL, finding(run, "Under load"));
	EXPECT_NE(NULL, remedy(json_object_get(run->json, "doubts"), "Memory is short"));
}

static json_t *doubts_of(const char *machine, const char *row)
{
	struct survey survey = { .run.backend.fd = -1, .run.settings.precision = 0.03 };

	survey.run.document = json_pack("{so}", "machine", json_loads(machine, 0, NULL));
	survey.steps[STEP_LATENCY].result = json_pack("{s[o]}", "rows", json_loads(row, 0, NULL));
	return survey_doubts(&survey);
}

TEST(each_doubt_has_its_cause)
{
	json_t *calm = doubts_of("{\"hypervisor\": \"none\", \"governor\": \"performance\"}",
				 "{\"stable\": true, \"clock_drift\": 1}");
	json_t *all = doubts_of(
		"{\"hypervisor\": \"Xen\", \"governor\": \"powersave\", \"thp\": \"never\"}",
		text_format("{\"stable\": false, \"clock_drift\": 20, \"page_size\": %llu}",
			    PAGE_SIZE));

	EXPECT_EQ(1, json_array_size(calm));
	EXPECT_NE(NULL, remedy(calm, "User mode"));
	EXPECT_NE(NULL, remedy(doubts_of("{\"emulated\": true}", "{}"), "Emulated"));
	EXPECT_NE(NULL, strstr(remedy(all, "The powersave governor") ?: "", "cpupower"));
	EXPECT_NE(NULL, strstr(remedy(all, "No huge pages") ?: "", "madvise"));
	EXPECT_NE(NULL, remedy(all, "Under Xen"));
	EXPECT_NE(NULL, remedy(all, "The core clock drifted"));
	EXPECT_NE(NULL, remedy(all, "1 of 1 points"));
}

static json_t *result_of(const char *rows)
{
	return json_pack("{so}", "rows", json_loads(rows, 0, NULL));
}

TEST(nodes_are_split_into_local_and_remote)
{
	struct survey survey = {};
	json_t *overview;

	survey.steps[STEP_NODE_LATENCY].result = result_of(
		"[{\"cpu_node\": 0, \"node\": 0, \"ns\": 80},"
		" {\"cpu_node\": 0, \"node\": 1, \"ns\": 130},"
		" {\"cpu_node\": 0, \"node\": 2, \"ns\": 250}]");
	survey.steps[STEP_NODE_BANDWIDTH].result =
		result_of("[{\"cpu_node\": 0, \"node\": 0, \"gb_s\": 90}]");
	overview = survey_overview(&survey);
	ASSERT_EQ(2, json_array_size(overview));
	EXPECT_STREQ("80 ns a load, 90 GB/s read by one node's CPUs",
		     entry_find(overview, "label", "Local", "text"));
	EXPECT_STREQ("130-250 ns a load", entry_find(overview, "label", "Remote", "text"));
}

TEST(tlb_reach_is_told_from_the_caches)
{
	json_t *dense = json_array(), *sparse = json_array();
	struct survey survey = {};
	const char *text;

	setenv("HWLOC_SYNTHETIC", "pu:1", 1);
	for (int lines = 8; lines <= 16384; lines *= 2) {
		double cache = lines > 512 ? 8 : 1, tlb = lines > 2048 ? 30 : lines > 64 ? 2 : 0;

		json_array_append(dense, json_pack("{si si sf}", "size", lines * 64, "stride", 64,
						   "ns", cache));
		json_array_append(sparse, json_pack("{si si sf}", "size", lines * 4096, "stride",
						    4096, "ns", cache + tlb));
	}
	survey.steps[STEP_LATENCY].result = json_pack("{so}", "rows", dense);
	survey.steps[STEP_TLB].result = json_pack("{so}", "rows", sparse);
	text = entry_find(survey_overview(&survey), "label", "TLB", "text") ?: "";
	EXPECT_STREQ("4K pages add 2 ns to a load beyond 256K, and 30 ns beyond 8M", text);
}

TEST_HARNESS_MAIN
