// SPDX-License-Identifier: GPL-2.0
/*
 * Figures against the provider's known latency and rate. A busy host only ever
 * adds time, and not always, so each check has a few attempts; an error in the
 * probe would fail them all.
 */
#include <math.h>

#include "dma_lab.h"
#include "kselftest_harness.h"

#define ATTEMPTS 5
#define MS 1e6

static bool near(const json_t *row, const char *figure, double expected)
{
	double got = field_number(row, figure);

	printf("# %s: %g, expected %g\n", figure, got, expected);
	return fabs(got - expected) <= 0.1 * expected;
}

FIXTURE(provider)
{
	const char *channel;
};

FIXTURE_SETUP(provider)
{
	REQUIRE_PROVIDER("");
	self->channel = provider_channel(0);
}

FIXTURE_TEARDOWN(provider)
{
	provider_unload();
}

static bool eventually(bool (*check)(const char *channel), const char *channel)
{
	bool held = false;

	for (int i = 0; !held && i < ATTEMPTS; i++)
		held = check(channel);
	return held;
}

/* 100 ms, and as long again for 1000000 bytes. */
static bool latency_and_rate_show(const char *channel)
{
	struct tool_run *run = dma_run("--engine %s --size 64,1000000", channel);
	json_t *small = tool_row(run, 0, 0), *large = tool_row(run, 0, 1);

	return near(small, "ns", 100 * MS) && near(small, "landed_ns", 100 * MS) &&
	       near(small, "p50_ns", 100 * MS) && near(large, "ns", 200 * MS) &&
	       near(large, "gb_s", 0.005) && field_number(small, "cpu_ns") < 10 * MS;
}

TEST_F(provider, latency_and_rate)
{
	provider_set("latency_us", "100000");
	provider_set("mb_s", "10");
	EXPECT_TRUE(eventually(latency_and_rate_show, self->channel));
}

static json_t *phase(const json_t *row, const char *name)
{
	json_t *root = json_array_get(json_object_get(row, "phases"), 0), *child;
	size_t i;

	json_array_foreach(json_object_get(root, "children"), i, child) {
		if (!strcmp(field_string(child, "name"), name))
			return child;
	}
	return NULL;
}

static bool only_the_completion_is_late(const char *channel)
{
	struct tool_run *run = dma_run("--engine %s --size 4K --wait all --phases 1", channel);
	json_t *watch = tool_row(run, 0, 0), *poll = tool_row(run, 0, 1),
	       *sleep = tool_row(run, 0, 2);

	return near(watch, "landed_ns", 100 * MS) && near(watch, "ns", 200 * MS) &&
	       near(phase(watch, "land"), "ns", 100 * MS) &&
	       near(phase(watch, "complete"), "ns", 100 * MS) && near(poll, "ns", 200 * MS) &&
	       isnan(field_number(poll, "landed_ns")) && isnan(field_number(poll, "cpu_free")) &&
	       near(sleep, "ns", 200 * MS) && near(sleep, "cpu_free", 100);
}

TEST_F(provider, a_late_completion_leaves_landed_ns_alone)
{
	provider_set("latency_us", "100000");
	provider_set("completion_us", "100000");
	EXPECT_TRUE(eventually(only_the_completion_is_late, self->channel));
}

/* Each of the eight takes 100 ms, and they share it. */
static bool latencies_overlap(const char *channel)
{
	struct tool_run *run = dma_run("--engine %s --size 1M --depth 4 --channels 2", channel);
	json_t *row = tool_row(run, 0, 0);

	return near(row, "ns", 100 * MS / 8) && near(row, "p50_ns", 100 * MS) &&
	       near(row, "landed_ns", 100 * MS) && field_number(row, "depth_reached") == 4;
}

TEST_F(provider, depth_and_channels_hide_latency)
{
	provider_set("latency_us", "100000");
	provider_set("shortcut", "1");
	EXPECT_TRUE(eventually(latencies_overlap, self->channel));
}

static bool the_rate_is_reached(const char *channel)
{
	struct tool_run *run = dma_run("--engine %s --size 16K --depth 6 --wait sleep", channel);

	return near(tool_row(run, 0, 0), "gb_s", 0.002);
}

TEST_F(provider, a_deep_queue_reaches_the_rate)
{
	provider_set("latency_us", "15000");
	provider_set("mb_s", "2");
	EXPECT_TRUE(eventually(the_rate_is_reached, self->channel));
}

/*
 * The engine gets a latency of half the CPU's longest copy, and a rate of 1000 GB/s.
 * Mapping comes on top of those, and takes milliseconds on a debug kernel.
 */
static bool the_crossover_is_right(const char *channel)
{
	struct tool_run *run = dma_run("--engine cpu --size 128M");
	double latency = field_number(tool_row(run, 0, 0), "ns") / 2, size[2], lead[2];
	json_t *summary;

	provider_set("latency_us", text_format("%.0f", latency / 1000));
	run = dma_run("--engine cpu,%s --size 1M,128M --wait sleep", channel);
	summary = json_array_get(json_object_get(tool_result(run, 0), "summaries"), 0);
	for (size_t i = 0; i < 2; i++) {
		size[i] = field_number(tool_row(run, 0, i), "size");
		lead[i] = field_number(tool_row(run, 0, i), "ns") - (latency + size[i] / 1000) -
			  field_number(tool_row(run, 0, 2 + i), "cpu_ns");
	}
	return near(json_array_get(json_object_get(summary, "rows"), 0), "size",
		    size[0] - lead[0] * (size[1] - size[0]) / (lead[1] - lead[0]));
}

TEST_F(provider, crossover)
{
	provider_set("mb_s", "1000000");
	provider_set("shortcut", "1");
	EXPECT_TRUE(eventually(the_crossover_is_right, self->channel));
}

TEST_HARNESS_MAIN
