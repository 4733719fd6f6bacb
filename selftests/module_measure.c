// SPDX-License-Identifier: GPL-2.0
/* What only the module can give, as the tool reports it. */
#include <signal.h>

#include "client.h"
#include "expect.h"
#include "system.h"

#ifdef __x86_64__
#define ON_X86 true
#else
#define ON_X86 false
#endif

static bool has_pmu(void)
{
	return !access("/sys/bus/event_source/devices/cpu", F_OK) ||
	       !access("/sys/bus/event_source/devices/cpu_core", F_OK) ||
	       !access("/sys/bus/event_source/devices/armv8_pmuv3", F_OK) ||
	       !access("/sys/bus/event_source/devices/armv8_pmuv3_0", F_OK);
}

static void expect_quiet(struct __test_metadata *_metadata, const struct tool_run *run)
{
	EXPECT_STREQ("kernel", field_string(tool_result(run, 0), "mode"));
	for (size_t i = 0; i < tool_row_count(run, 0); i++) {
		const json_t *row = tool_row(run, 0, i);

		EXPECT_STREQ("irq", field_string(row, "quiet"));
		EXPECT_FIELD(0, row, "irqs");
		EXPECT_FIELD(0, row, "switches");
		EXPECT_TRUE(field_true(row, "contiguous"));
		EXPECT_TRUE(field_number(row, "ns") > 0);
	}
}

TEST(windows_are_quiet_on_contiguous_memory)
{
	struct tool_run *run;

	REQUIRE_MODULE();
	/* The arm64 boards have 1 GiB in all. */
	run = MEASURE("latency --size 16K,%s --stride 4K", ON_X86 ? "512M" : "64M");
	EXPECT_EQ(2, tool_row_count(run, 0));
	expect_quiet(_metadata, run);
	expect_quiet(_metadata, MEASURE("ring --test rtt"));
}

/* A quarter of a second of windows, in which the tick alone comes dozens of times. */
static unsigned int interrupts_at(struct __test_metadata *_metadata, enum kaliper_quiet quiet)
{
	struct client_job *job = client_job(client_open(), 1, QUICK_JOB);
	unsigned int irqs = 0;

	job->setup.quiet = quiet;
	ASSERT_EQ(0, client_start(job));
	ASSERT_EQ(0, client_run(job, KALIPER_MAX_WINDOWS));
	for (__u32 i = 0; i < job->run.windows_done; i++) {
		const struct kaliper_sample *sample = &job->samples[i];

		EXPECT_EQ(quiet, sample->quiet);
		ASSERT_NE(KALIPER_UNKNOWN, sample->irqs);
		EXPECT_TRUE(!sample->irqs || sample->flags & KALIPER_SAMPLE_DISTURBED);
		irqs += sample->irqs;
	}
	close(job->fd);
	return irqs;
}

TEST(interrupts_are_seen_unless_masked)
{
	REQUIRE_MODULE();
	EXPECT_LT(0, interrupts_at(_metadata, KALIPER_QUIET_NONE));
	EXPECT_LT(0, interrupts_at(_metadata, KALIPER_QUIET_PREEMPT));
	EXPECT_EQ(0, interrupts_at(_metadata, KALIPER_QUIET_IRQ));
	EXPECT_STREQ("none", field_string(MEASURE_ROW("latency --size 16K --quiet none"), "quiet"));
}

TEST(contiguity_and_page_size_are_as_asked)
{
	const json_t *row;

	REQUIRE_MODULE();
	row = MEASURE_ROW("latency --size 9M --stride 4K --contiguous yes --pages base");
	EXPECT_TRUE(field_true(row, "contiguous"));
	EXPECT_FIELD(getpagesize(), row, "page_size");

	row = MEASURE_ROW("latency --size 9M --stride 4K --contiguous no --pages base");
	EXPECT_TRUE(json_is_false(json_object_get(row, "contiguous")));
	EXPECT_FIELD(getpagesize(), row, "page_size");

	row = MEASURE_ROW("latency --size 9M --stride 4K --pages huge");
	EXPECT_TRUE(field_number(row, "page_size") > getpagesize());
}

TEST(memory_types_work_or_are_refused_by_name)
{
	static const char *const types[] = { "wc", "uc" };

	REQUIRE_MODULE();
	for (size_t i = 0; i < ARRAY_SIZE(types); i++) {
		const json_t *row;

		if (!ON_X86) {
			EXPECT_REFUSED("only on x86-64", "latency --size 16K --cache %s", types[i]);
			continue;
		}
		row = MEASURE_ROW("bandwidth --op copy --method word --size 16K --cache %s",
				  types[i]);
		EXPECT_STREQ(types[i], field_string(row, "cache"));
		EXPECT_TRUE(field_true(row, "verified"));
	}
	EXPECT_REFUSED("--cache", "latency --size 16K --cache uc --contiguous no");
}

TEST(cycles_and_events_come_from_the_pmu_if_there_is_one)
{
	const json_t *row, *count;

	REQUIRE_MODULE();
	/* Event 0x11 is the cycle count of Arm, and the only one that its emulator has. */
	row = MEASURE_ROW("latency --size 16K --events %s", ON_X86 ? "r3c" : "r11");
	EXPECT_STREQ(has_pmu() ? "pmu" : "calibrated", field_string(row, "cycles_from"));
	EXPECT_TRUE(field_number(row, "cycles") > 0);
	count = json_object_get(row, ON_X86 ? "r3c" : "r11");
	EXPECT_TRUE(has_pmu() ? json_number_value(count) > 0 : json_is_null(count));
}

TEST(the_tool_survives_a_stop_and_ends_on_an_interrupt)
{
	struct tool_run *run;

	REQUIRE_MODULE();
	run = tool_start("ring --test sync --buffer 4M --passes 64K" BRIEFLY);
	while (!worker_count())
		ASSERT_NE('Z', process_state(run->pid));

	kill(run->pid, SIGSTOP);
	while (process_state(run->pid) != 'T')
		usleep(1000);
	kill(run->pid, SIGCONT);
	usleep(200000);
	EXPECT_NE('Z', process_state(run->pid));

	kill(run->pid, SIGINT);
	tool_wait(run);
	EXPECT_EQ(130, run->status);
	EXPECT_TRUE(client_works());
}

TEST_HARNESS_MAIN
