// SPDX-License-Identifier: GPL-2.0
/* Engines that fail, and drivers with limits, played by the provider. */
#include <math.h>
#include <signal.h>

#include "backend/backend.h"
#include "dma_lab.h"
#include "kselftest_harness.h"
#include "machine/sysfs.h"

#define ALLOWED_MB 64

static unsigned long long module_references(void)
{
	return sysfs_number(0, "/sys/module/kaliper/refcnt");
}

static bool all_is_released(void)
{
	double end = seconds_now() + 20;

	while (module_references() && seconds_now() < end)
		usleep(10000);
	return !module_references() && !sysfs_number(1, "/sys/module/" PROVIDER "/refcnt");
}

/* Every row of the faulty channel has the error and no rate; the other engines' are whole. */
static bool fails_alone(const char *faulty, const char *options, const char *cause)
{
	struct tool_run *run = dma_run("--engine %s,libc,%s --size 1000,2000 --dst-offset 64 %s",
				       faulty, provider_channel(1), options);
	bool right = run->status == 1 && tool_row_count(run, 0) == 6 &&
		     strstr(run->err, text_format("%s: ", faulty)) && strstr(run->err, cause);

	for (size_t i = 0; right && i < 6; i++) {
		json_t *row = tool_row(run, 0, i);

		right = i >= 2 ? field_true(row, "verified") && field_number(row, "gb_s") > 0 :
				 isnan(field_number(row, "gb_s")) &&
					 strstr(field_string(row, "error"), cause);
	}
	if (!right)
		printf("# status %d: %s\n", run->status, run->err);
	return right;
}

static bool works_again(void)
{
	provider_set("fault", "none");
	provider_set("latency_us", "0");
	return all_is_released() &&
	       all_verified(dma_run("--engine %s --size 4K", provider_channel(0)), 1);
}

FIXTURE(fault)
{
	const char *channel;
};

FIXTURE_VARIANT(fault)
{
	const char *parameters, *options, *cause;
};

#define FAULT(name) FIXTURE_VARIANT_ADD(fault, name)

/* clang-format off */
FAULT(never_completes) { "fault=stall", "--timeout 0.5", "did not complete in 500 ms" };
FAULT(never_completes_polled) { "fault=stall", "--timeout 0.5 --wait poll", "did not complete" };
FAULT(never_wakes) { "fault=stall", "--timeout 0.5 --wait sleep --depth 4", "did not complete" };
FAULT(only_lands) { "fault=mute", "--timeout 0.5", "though its data landed" };
FAULT(cannot_be_stopped) { "fault=stall has_terminate=0", "--timeout 0.5", "did not complete" };
FAULT(ring_stays_full) { "fault=stall ring=2", "--timeout 0.5 --depth 4", "did not complete" };
FAULT(blocks_for_ever) { "fault=stall ring=2 blocks=1 has_terminate=0", "--timeout 0.5 --depth 4",
			 "no descriptor came free" };
FAULT(reports_an_error) { "fault=error", "--depth 4", "reported a failed write" };
FAULT(writes_nothing) { "fault=nothing", "", "the data did not arrive" };
FAULT(leaves_a_hole) { "fault=hole", "", "wrong data, at byte 250" };
FAULT(writes_too_far) { "fault=overrun", "", "past the destination's end" };
FAULT(writes_too_early) { "fault=underrun", "", "before the destination" };
FAULT(writes_to_the_source) { "fault=source", "", "the source was overwritten" };
FAULT(gives_no_descriptor) { "fault=no-descriptor", "", "gives no descriptor" };
FAULT(refuses_to_submit) { "fault=no-submit", "", "refused a descriptor" };
/* clang-format on */

FIXTURE_SETUP(fault)
{
	REQUIRE_PROVIDER(variant->parameters);
	self->channel = provider_channel(0);
}

FIXTURE_TEARDOWN(fault)
{
	provider_unload();
}

TEST_F(fault, is_named_and_costs_only_its_own_rows)
{
	EXPECT_TRUE(fails_alone(self->channel, variant->options, variant->cause));
	EXPECT_TRUE(works_again());
}

FIXTURE(provider)
{
	const char *channel;
};

FIXTURE_SETUP(provider)
{
	REQUIRE_PROVIDER("has_terminate=0");
	self->channel = provider_channel(0);
}

FIXTURE_TEARDOWN(provider)
{
	file_write(QUOTA_MB, "0");
	provider_unload();
}

static u64 quota_left_mb(void)
{
	struct backend backend = {};
	u64 left = backend_open(&backend, "kernel") ? 0 : backend.info.available >> 20;

	backend_close(&backend);
	return left;
}

TEST_F(provider, a_stuck_engine_keeps_its_memory_and_the_module)
{
	struct tool_run *run;

	ASSERT_EQ(0, file_write(QUOTA_MB, __stringify(ALLOWED_MB)));
	provider_set("fault", "stall");
	run = dma_run("--engine %s --size 4M", self->channel);
	EXPECT_EQ(1, run->status);
	EXPECT_NE(NULL, strstr(run->err, "did not complete in 2000 ms"));
	EXPECT_GE(ALLOWED_MB - 8, quota_left_mb());
	EXPECT_EQ(1, module_references());

	run = dma_run("--engine %s,libc --size 4K --timeout 60", self->channel);
	EXPECT_EQ(1, run->status);
	EXPECT_NE(NULL, strstr(run->err, "is quarantined"));
	EXPECT_TRUE(field_true(tool_row(run, 0, 1), "verified"));

	EXPECT_TRUE(works_again());
	EXPECT_EQ(ALLOWED_MB, quota_left_mb());
}

TEST_F(provider, an_engine_that_completes_late_is_released_by_itself)
{
	struct tool_run *run;

	provider_set("latency_us", "2000000");
	run = dma_run("--engine %s --size 64K --depth 4 --channels 2 --timeout 0.2", self->channel);
	EXPECT_EQ(1, run->status);
	EXPECT_NE(NULL, strstr(run->err, "timed out"));
	EXPECT_TRUE(works_again());
}

TEST_F(provider, a_driver_that_knows_only_the_plain_callback_works)
{
	provider_set("plain_callback", "1");
	EXPECT_TRUE(all_verified(dma_run("--engine %s --size 4K --wait watch,poll,sleep",
					 self->channel),
				 3));
	EXPECT_TRUE(all_is_released());
}

TEST_F(provider, rma_and_offload_survive_a_stuck_engine)
{
	for (int i = 0; i < 2; i++) {
		struct tool_run *run;

		provider_set("fault", "stall");
		run = tool_run("%s --engine %s --size 4K --timeout 0.5", i ? "rma" : "offload",
			       self->channel);
		EXPECT_EQ(1, run->status);
		EXPECT_NE(NULL, strstr(run->err, text_format("%s: timed out", self->channel)));
		EXPECT_TRUE(works_again());
	}
}

/* The time-out is a minute, so a wait that missed the signal would be seen. */
TEST_F(provider, a_signal_ends_every_kind_of_wait)
{
	static const char *const waits[] = { "watch", "poll", "sleep", "sleep --depth 4" };

	provider_set("ring", "2");
	provider_set("blocks", "1");
	for (size_t i = 0; i < ARRAY_SIZE(waits); i++) {
		struct tool_run *run;
		double signalled;

		provider_set("fault", "stall");
		run = tool_start("dma --engine %s --size 4K --timeout 60 --wait %s", self->channel,
				 waits[i]);
		while (!sysfs_number(0, "/sys/class/dma/%s/in_use", self->channel))
			usleep(10000);
		usleep(300000);
		signalled = seconds_now();
		kill(run->pid, SIGINT);
		tool_wait(run);
		EXPECT_EQ(130, run->status);
		EXPECT_TRUE(seconds_now() - signalled < 10);
		provider_set("fault", "none");
		ASSERT_TRUE(all_is_released());
	}
}

TEST_F(provider, completions_out_of_order_are_no_fault)
{
	provider_set("fault", "reorder");
	provider_set("latency_us", "500");
	EXPECT_TRUE(
		all_verified(dma_run("--engine %s --size 4K --depth 4 --wait all", self->channel),
			     3));
	EXPECT_LT(0, sysfs_number(0, "/sys/module/" PROVIDER "/parameters/overtaken"));
}

TEST_F(provider, a_short_ring_and_short_descriptors_are_worked_around)
{
	provider_set("ring", "3");
	provider_set("longest", "5000");
	provider_set("latency_us", "200");
	for (int blocks = 0; blocks < 2; blocks++) {
		struct tool_run *run;

		provider_set("blocks", blocks ? "1" : "0");
		run = dma_run("--engine %s --size 64,10000 --depth 4", self->channel);
		ASSERT_TRUE(all_verified(run, 2));
		EXPECT_TRUE(field_number(tool_row(run, 0, 0), "depth_reached") <= 3);
		EXPECT_TRUE(field_number(tool_row(run, 0, 1), "piece_size") == 4096);
	}
}

TEST_F(provider, what_an_engine_lacks_is_left_out_or_refused)
{
	struct tool_run *run;

	EXPECT_TRUE(
		all_verified(dma_run("--engine %s --op memset --size 1,4099", provider_channel(0)),
			     2));
	provider_load("has_memset=0 align_shift=7");
	run = dma_run("--engine %s --op memset --size 4K", provider_channel(0));
	EXPECT_EQ(2, run->status);
	EXPECT_NE(NULL, strstr(run->err, "cannot set memory"));

	run = dma_run("--engine libc,%s --size 64,128", provider_channel(0));
	EXPECT_TRUE(all_verified(run, 3));
	EXPECT_NE(NULL, strstr(run->err, "takes only multiples of 128"));

	run = tool_run("offload --engine %s --size 64", provider_channel(0));
	EXPECT_EQ(2, run->status);
	EXPECT_NE(NULL, strstr(run->err, "multiples of 128"));
}

TEST_HARNESS_MAIN
