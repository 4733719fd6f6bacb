// SPDX-License-Identifier: GPL-2.0
/* ring, c2c, barrier, rma and tasks. Injected delays are long, so that a busy machine cannot hide them. */
#include "measure.h"

#include "kselftest_harness.h"

#define pair_run(format, ...) \
	quick_run(format " --cpus %d,%d", ##__VA_ARGS__, allowed_cpu(0), allowed_cpu(1))

TEST(every_ring_test_verifies)
{
	struct tool_run *run;
	json_t *row;

	REQUIRE_TWO_CPUS();
	run = pair_run(
		"ring --slots 5 --depth 3 --payload 20 --buffer 640 --passes 3 --spin pause");
	EXPECT_ROWS(4, run);
	for_each_row(row, run) {
		bool buffers = strstr(field_string(row, "test"), "sync");

		EXPECT_TRUE(field_true(row, "verified"));
		EXPECT_TRUE(moves(row, "gb_s", buffers ? 640 : 20));
		EXPECT_EQ(buffers, moves(row, "processed_gb_s", 3 * 640));
	}
	EXPECT_NE(NULL, json_object_get(tool_row(run, 0, 0), "p999_ns"));
	EXPECT_FAILURE(2, "depth is more", pair_run("ring --test async --depth 9 --slots 8"));
}

TEST(reverse_swaps_the_roles)
{
	struct tool_run *run;

	REQUIRE_TWO_CPUS();
	run = pair_run("ring --test stream --slots 1 --reverse");
	EXPECT_ROWS(1, run);
	EXPECT_STREQ(text_format("%d,%d", allowed_cpu(1), allowed_cpu(0)),
		     field_string(tool_row(run, 0, 0), "cpus"));
	EXPECT_NE(0, *field_string(tool_row(run, 0, 0), "winner"));
}

TEST(corruption_is_caught)
{
	static const char *const cases[][2] = {
		{ "ring --test rtt", "wrong data" },
		{ "ring --test async", "wrong data" },
		{ "ring --test stream", "wrong data" },
		{ "barrier --algo central", "left a round before" },
		{ "rma --test put --size 100", "verification failed" },
		{ "rma --test get --size 100", "verification failed" },
		{ "rma --test slice --size 999 --seed 7", "seed 7, round 1, offset" },
	};

	REQUIRE_TWO_CPUS();
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		EXPECT_FAILURE(1, cases[i][1], pair_run("%s --fault corrupt", cases[i][0]));
}

TEST(a_peer_that_never_comes_is_a_time_out)
{
	struct tool_run *run;

	REQUIRE_TWO_CPUS();
	EXPECT_FAILURE(1, "timed out", pair_run("ring --test rtt --fault absent --timeout 0.2"));
	EXPECT_FAILURE(1, "timed out", pair_run("tasks --sync mutex --fault absent --timeout 0.2"));
	run = pair_run("ring --test rtt --spin tight");
	EXPECT_ROWS(1, run);
}

TEST(wrong_cpus_are_named)
{
	int cpu = allowed_cpu(0);

	EXPECT_FAILURE(2, "twice", quick_run("ring --cpus %d,%d", cpu, cpu));
	EXPECT_FAILURE(2, "CPU 5000", quick_run("barrier --cpus %d,5000", cpu));
	EXPECT_FAILURE(2, "needs 2 CPUs", quick_run("c2c --cpus %d", cpu));
}

TEST(c2c_goes_both_ways)
{
	struct tool_run *run;

	REQUIRE_TWO_CPUS();
	run = pair_run("c2c");
	EXPECT_ROWS(2, run);
	EXPECT_TRUE(field_number(tool_row(run, 0, 0), "from") ==
		    field_number(tool_row(run, 0, 1), "to"));
	EXPECT_TRUE(field_number(json_array_get(summary_rows(run, "relations"), 0), "count") == 2);
}

TEST(every_barrier_verifies)
{
	struct tool_run *run;
	json_t *row;

	REQUIRE_TWO_CPUS();
	run = pair_run("barrier --late none,wait --late-cpu 1 --polls 2 --spin tight");
	EXPECT_ROWS(6, run);
	for_each_row(row, run) {
		EXPECT_TRUE(field_true(row, "verified"));
		EXPECT_EQ(!strcmp(field_string(row, "late"), "wait"),
			  field_number(row, "baseline_ns") > 0);
	}
}

TEST(a_late_cpu_s_delay_comes_back_out)
{
	struct tool_run *run;
	json_t *row;

	REQUIRE_TWO_CPUS();
	run = pair_run("barrier --algo tree --late notify --delay 100ms --spin pause");
	EXPECT_ROWS(2, run);
	for_each_row(row, run) {
		EXPECT_TRUE(near(field_number(row, "delay_ns"), 100e6, 0.1));
		EXPECT_TRUE(field_number(row, "net_ns") >= 0 && field_number(row, "net_ns") < 40e6);
		/* A step that long must not be masked. */
		EXPECT_STREQ("none", field_string(row, "quiet"));
	}
	EXPECT_EQ(1, json_array_size(summary_rows(run, "late")));
}

TEST(rma_moves_odd_lengths)
{
	struct tool_run *run;
	json_t *row;

	REQUIRE_TWO_CPUS();
	run = pair_run("rma --size 5001 --lengths all --engine word");
	EXPECT_ROWS(5, run);
	for_each_row(row, run)
		EXPECT_TRUE(field_true(row, "verified") && field_number(row, "gb_s") > 0);
	EXPECT_TRUE(moves(tool_row(run, 0, 0), "gb_s", 2 * 5001));
}

TEST(tasks_share_locks_and_cpus)
{
	struct tool_run *run;
	json_t *row;

	REQUIRE_TWO_CPUS();
	run = pair_run("tasks --sync spinlock,mutex --shared --tasks 1,2 --work 50 --rounds 20");
	EXPECT_ROWS(4, run);
	for_each_row(row, run) {
		EXPECT_TRUE(field_true(row, "verified") && field_true(row, "shared"));
		if (field_number(row, "tasks") == 2 || !strcmp(field_string(row, "sync"), "mutex"))
			EXPECT_STREQ("none", field_string(row, "quiet"));
	}
}

TEST(a_held_lock_s_time_comes_back_out)
{
	struct tool_run *run =
		quick_run("tasks --sync spinlock --hold 50ms --work 1,1000 --cpus %d",
			  allowed_cpu(0));

	EXPECT_ROWS(2, run);
	EXPECT_TRUE(near(field_number(tool_row(run, 0, 1), "overhead_ns"), 50e6, 0.2));
	EXPECT_TRUE(field_number(tool_row(run, 0, 1), "efficiency") < 1);
	EXPECT_STREQ("never", field_string(json_array_get(summary_rows(run, "half"), 0), "found"));
}

TEST_HARNESS_MAIN
