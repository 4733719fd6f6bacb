// SPDX-License-Identifier: GPL-2.0
/* offload, and the phase trees of every probe. */
#include "measure.h"

#include "kselftest_harness.h"

static json_t *node_named(const json_t *nodes, const char *name)
{
	for (size_t i = 0; i < json_array_size(nodes); i++) {
		if (!strcmp(field_string(json_array_get(nodes, i), "name"), name))
			return json_array_get(nodes, i);
	}
	return NULL;
}

/* By a path such as "host/input/send". */
static json_t *phase(const struct tool_run *run, const char *path)
{
	json_t *nodes = json_object_get(tool_row(run, 0, 0), "phases"), *node = NULL;

	for (char *rest = text_format("%s", path); rest; nodes = json_object_get(node, "children"))
		node = node_named(nodes, strsep(&rest, "/"));
	return node;
}

static bool adds_up(const json_t *node)
{
	json_t *children = json_object_get(node, "children");
	double sum = 0;

	for (size_t i = 0; i < json_array_size(children); i++)
		sum += field_number(json_array_get(children, i), "ns");
	return node_named(children, "other") && near(sum, field_number(node, "ns"), 0.005);
}

TEST(an_offload_s_phases_add_up)
{
	struct tool_run *run;

	REQUIRE_TWO_CPUS();
	run = quick_run("offload --size 64K --output-size 200K --passes 3 --engine word");
	EXPECT_ROWS(1, run);
	EXPECT_TRUE(field_true(tool_row(run, 0, 0), "verified"));
	EXPECT_TRUE(field_number(tool_row(run, 0, 0), "last_tag") > 0);
	EXPECT_TRUE(adds_up(phase(run, "host")) && adds_up(phase(run, "host/input")));
	EXPECT_TRUE(adds_up(phase(run, "target")));
	EXPECT_TRUE(field_number(phase(run, "host/input/send"), "bytes") == 64 * 1024);
	EXPECT_TRUE(field_number(phase(run, "target/gather"), "bytes") == 200 * 1024);
}

TEST(a_delay_shows_in_its_own_phase_alone)
{
	/* The two sides' waits mirror each other's work, and are left out. */
	static const char *const paths[] = { "host/acquire",  "host/input/send", "target/compute",
					     "host/doorbell", "host/output",	 "host/other",
					     "target/decode", "target/gather",	 "target/other" };

	REQUIRE_TWO_CPUS();
	for (size_t delayed = 0; delayed < 3; delayed++) {
		struct tool_run *run =
			quick_run("offload --size 4K --engine word --delay 50ms --delay-in %s",
				  strrchr(paths[delayed], '/') + 1);

		EXPECT_ROWS(1, run);
		for (size_t i = 0; i < ARRAY_SIZE(paths); i++) {
			double ns = field_number(phase(run, paths[i]), "ns");

			EXPECT_TRUE(i == delayed ? ns > 49e6 && ns < 70e6 : ns < 10e6)
			TH_LOG("%s took %.0f ns with the delay in %s", paths[i], ns,
			       paths[delayed]);
		}
	}
}

TEST(a_wrong_computation_is_caught)
{
	REQUIRE_TWO_CPUS();
	EXPECT_FAILURE(1, "wrong output",
		       quick_run("offload --size 8K --output-size 64 --fault corrupt"));
}

TEST(a_sweep_names_the_break_even)
{
	struct tool_run *run;

	REQUIRE_TWO_CPUS();
	run = quick_run("offload --size 64,128 --engine libc --delay 1ms");
	EXPECT_ROWS(2, run);
	EXPECT_STREQ("never",
		     field_string(json_array_get(summary_rows(run, "break_even"), 0), "found"));
}

TEST(each_level_shows_more)
{
	for (int level = 0; level <= 3; level++) {
		struct tool_run *run =
			quick_run("bandwidth --op read --size 16K --method word --phases %d",
				  level);

		EXPECT_ROWS(1, run);
		EXPECT_EQ(level >= 1, adds_up(phase(run, "run")));
		EXPECT_EQ(level >= 2, field_number(phase(run, "run/sample"), "bytes") > 0);
		EXPECT_EQ(level >= 3, field_number(phase(run, "run/sample/windows"), "ns") > 0);
	}
}

TEST(a_race_is_part_of_the_run)
{
	struct tool_run *raced = quick_run("bandwidth --op copy --size 16K --phases 1");
	struct tool_run *named =
		quick_run("bandwidth --op copy --size 16K --phases 1 --method word");

	EXPECT_ROWS(1, raced);
	EXPECT_TRUE(adds_up(phase(raced, "run")));
	EXPECT_TRUE(field_number(phase(raced, "run/rivals"), "ns") > 0);
	EXPECT_ROWS(1, named);
	EXPECT_EQ(NULL, phase(named, "run/rivals"));
}

TEST_HARNESS_MAIN
