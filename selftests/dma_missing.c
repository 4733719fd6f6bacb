// SPDX-License-Identifier: GPL-2.0
/* With no channel to be had, the tool says what would give one. */
#include "dma_lab.h"
#include "expect.h"

#define COMMAND "dma --size 4K --engine all"

TEST(without_a_controller_it_names_drivers)
{
	REQUIRE_GUEST();
	if (channel_find(NULL, 0))
		SKIP(return, "there is a DMA channel");
	EXPECT_SAYS(MEASURE(COMMAND)->err, "a driver such as ioatdma");
	EXPECT_REFUSED("a driver such as ioatdma", "dma --engine dma0chan0");
}

TEST(with_every_channel_held_it_names_them_and_their_likely_holders)
{
	struct tool_run *run;

	REQUIRE_GUEST();
	if (access(beside_test("dmatest.ko"), F_OK))
		SKIP(return, "dmatest is not built here");
	ASSERT_EQ(0, module_load("dmatest", "iterations=1 test_buf_size=64 run=1"));
	run = tool_run(COMMAND BRIEFLY);
	EXPECT_REFUSED("another driver holds it", "dma --engine dma0chan0");
	ASSERT_EQ(0, module_unload("dmatest"));

	EXPECT_EQ(0, run->status);
	EXPECT_SAYS(run->err, "are in use, such as dma0chan0 (");
	EXPECT_SAYS(run->err, "dmatest");
	EXPECT_NE(NULL, channel_find(NULL, 0));
}

TEST_HARNESS_MAIN
