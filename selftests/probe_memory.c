// SPDX-License-Identifier: GPL-2.0
/* latency, access, bandwidth and loaded, as users run them. No test here judges a speed. */
#include "measure.h"

#include "kselftest_harness.h"

TEST(a_row_has_what_the_format_promises)
{
	static const char *const numbers[] = { "ns", "cycles", "windows", "window_max_us",
					       "page_size" };
	struct tool_run *run = tool_run("latency --size 16K --time 0.2 --format json");
	json_t *row = tool_row(run, 0, 0);

	EXPECT_ROWS(1, run);
	for (size_t i = 0; i < ARRAY_SIZE(numbers); i++)
		EXPECT_TRUE(field_number(row, numbers[i]) > 0);
	EXPECT_TRUE(field_number(row, "size") == 16384);
	EXPECT_STREQ("random", field_string(row, "order"));
	EXPECT_FALSE(field_number(row, "ns_low") > field_number(row, "ns"));
	EXPECT_FALSE(field_number(row, "ns_high") < field_number(row, "ns"));
	EXPECT_TRUE(json_is_boolean(json_object_get(row, "stable")));
	EXPECT_TRUE(field_true(row, "contiguous") || !module_present());
	EXPECT_STREQ(module_present() ? "kernel" : "user",
		     field_string(tool_result(run, 0), "mode"));
	EXPECT_STREQ(module_present() ? "irq" : "none", field_string(row, "quiet"));
	EXPECT_EQ(module_present(), json_is_integer(json_object_get(row, "irqs")));
}

TEST(a_point_out_of_time_is_unstable)
{
	struct tool_run *run = quick_run("latency --size 16K --precision 0.000001");

	EXPECT_ROWS(1, run);
	EXPECT_TRUE(json_is_false(json_object_get(tool_row(run, 0, 0), "stable")));
}

TEST(latency_takes_every_shape)
{
	struct tool_run *run =
		quick_run("latency --size 260K --stride 24,4K --order all --chains 1,13");

	EXPECT_ROWS(12, run);
	run = quick_run("latency --size 4K,64K --stride 64,8K");
	EXPECT_ROWS(3, run);
	EXPECT_NE(NULL, strstr(run->err, "left out"));
	EXPECT_FAILURE(2, "stride is larger", quick_run("latency --size 4K --stride 8K"));
}

TEST(base_pages_are_reported)
{
	struct tool_run *run = quick_run("latency --size 4M --pages base");

	EXPECT_ROWS(1, run);
	EXPECT_TRUE(field_number(tool_row(run, 0, 0), "page_size") == getpagesize());
}

TEST(every_access_pattern)
{
	struct tool_run *run = quick_run("access --op all --size 100K --ways 3");
	json_t *row;

	/* forward and set have no --op. */
	EXPECT_ROWS(12, run);
	for_each_row(row, run) {
		EXPECT_TRUE(field_number(row, "ns") > 0 &&
			    field_number(row, "bytes_per_cycle") > 0);
		EXPECT_EQ(!strcmp(field_string(row, "pattern"), "random"),
			  field_number(row, "generator_ns") > 0);
	}
}

TEST(size_by_count_is_a_matrix)
{
	struct tool_run *run =
		quick_run("access --pattern gather --size 4K,64K --count 1,999 --align 1");

	EXPECT_ROWS(4, run);
	EXPECT_STREQ("matrix", field_string(tool_result(run, 0), "layout"));
}

TEST(cold_passes)
{
	struct tool_run *run =
		quick_run("access --pattern stride,batch,gather,random --size 8K,2M --warm no");

	if (run->status == 2 && strstr(run->err, "no cache flush"))
		SKIP(return, "the generic loops cannot flush");
	EXPECT_ROWS(8, run);
}

TEST(every_method_verifies_and_counts_its_bytes)
{
	struct tool_run *run = quick_run("bandwidth --op all --method all --size 100000");
	json_t *row;

	ASSERT_EQ(0, run->status);
	EXPECT_GE(tool_row_count(run, 0), 13);
	for_each_row(row, run) {
		const char *op = field_string(row, "op");
		int arrays = !strcmp(op, "triad") ? 3 : !strcmp(op, "copy") ? 2 : 1;

		EXPECT_TRUE(field_true(row, "verified"));
		EXPECT_TRUE(moves(row, "gb_s", arrays == 3 ? 192 : 64));
		EXPECT_TRUE(moves(row, "traffic_gb_s", 64 * arrays));
		EXPECT_EQ(!strcmp(field_string(row, "method"), "best"),
			  !!*field_string(row, "winner"));
	}
}

TEST(a_method_that_cannot_be_is_refused_by_name)
{
#ifdef __aarch64__
	EXPECT_FAILURE(2, "avx512", quick_run("bandwidth --method avx512"));
#else
	EXPECT_FAILURE(2, "neon", quick_run("bandwidth --method neon"));
#endif
	EXPECT_FAILURE(2, "libc has no read", quick_run("bandwidth --op read --method libc"));
	EXPECT_FAILURE(0, "left out", quick_run("bandwidth --method libc --size 4K"));
	EXPECT_FAILURE(2, "--cache",
		       quick_run("bandwidth --mode user --cache uc --size 4K --op read"));
}

TEST(corrupted_data_gives_no_figure)
{
	static const char *const ops[] = { "read", "write", "copy", "triad" };

	for (int i = 0; i < 4; i++) {
		struct tool_run *run = quick_run("bandwidth --op %s --size 64K --fault corrupt",
						 ops[i]);

		EXPECT_FAILURE(1, "verification failed", run);
		EXPECT_TRUE(isnan(field_number(tool_row(run, 0, 0), "gb_s")));
	}
}

TEST(a_failed_run_saves_only_to_new_files)
{
	char *old = scratch_path("old.json"), *new = scratch_path("new.json");

	ASSERT_EQ(0, file_write(old, "earlier"));
	EXPECT_FAILURE(1, "left as it was",
		       quick_run("bandwidth --size 4K --fault corrupt -o %s -o %s", old, new));
	EXPECT_STREQ("earlier", file_read(old));
	EXPECT_NE(NULL, strstr(file_read(new) ?: "", "verification failed"));
}

TEST(two_cpus_stream_together)
{
	struct tool_run *run;

	REQUIRE_TWO_CPUS();
	run = quick_run("bandwidth --op read --method word --size 4K --cpus %d,%d", allowed_cpu(0),
			allowed_cpu(1));
	EXPECT_ROWS(1, run);
	EXPECT_TRUE(moves(tool_row(run, 0, 0), "gb_s", 128));
	EXPECT_TRUE(field_number(tool_row(run, 0, 0), "spread") >= 0);
}

TEST(loaded_streams_only_when_asked)
{
	struct tool_run *run;
	json_t *row;

	EXPECT_FAILURE(2, "needs 2 CPUs", quick_run("loaded --cpus %d", allowed_cpu(0)));
	REQUIRE_TWO_CPUS();
	run = quick_run("loaded --size 1M --delay idle,0 --reads 70 --cpus %d,%d", allowed_cpu(0),
			allowed_cpu(1));
	EXPECT_ROWS(2, run);
	EXPECT_TRUE(field_number(tool_row(run, 0, 0), "gb_s") == 0);
	/* If the machine never ran both CPUs at once, every window must say so. */
	row = tool_row(run, 0, 1);
	EXPECT_TRUE(field_number(row, "gb_s") > 0 ||
		    field_number(row, "disturbed") >= field_number(row, "windows"));
	EXPECT_TRUE(field_true(tool_row(run, 0, 1), "verified"));
}

TEST(events_are_null_without_a_pmu)
{
	struct tool_run *run = quick_run("latency --size 16K --events instructions,r11");
	json_t *row = tool_row(run, 0, 0);

	EXPECT_ROWS(1, run);
	ASSERT_NE(NULL, json_object_get(row, "r11"));
	if (!strcmp(field_string(row, "cycles_from"), "calibrated"))
		EXPECT_TRUE(json_is_null(json_object_get(row, "instructions")));
}

TEST_HARNESS_MAIN
