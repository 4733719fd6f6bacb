// SPDX-License-Identifier: GPL-2.0
/* Transfers on the machine's own channels, or on the provider's where it has none. */
#include <math.h>

#include "dma_lab.h"
#include "kselftest_harness.h"

FIXTURE(channel)
{
	json_t *row;
	const char *name;
	size_t in_use;
};

FIXTURE_SETUP(channel)
{
	REQUIRE_MODULE();
	if (!channel_find(NULL, 0) && !provider_load(""))
		SKIP(return, "there is no DMA channel");
	self->row = channel_find(NULL, 0);
	self->name = field_string(self->row, "channel");
	self->in_use = channels_in_use();
}

FIXTURE_TEARDOWN(channel)
{
	EXPECT_EQ(self->in_use, channels_in_use());
	provider_unload();
}

TEST_F(channel, sizes_to_4m_verify_and_rows_tell_the_path)
{
	struct tool_run *run = dma_run("--engine %s --size 256,4K,65792,4M", self->name);
	bool bounced = booted_with("swiotlb=force");
	const char *driver = field_string(self->row, "driver");

	ASSERT_TRUE(all_verified(run, 4));
	for (size_t i = 0; i < 4; i++) {
		json_t *row = tool_row(run, 0, i);

		EXPECT_STREQ(driver, field_string(row, "driver"));
		EXPECT_EQ(!strcmp(driver, PROVIDER), field_true(row, "software"));
		EXPECT_EQ(bounced, field_true(row, "bounced"));
		EXPECT_EQ(field_true(self->row, "iommu"), field_true(row, "iommu"));
		EXPECT_STREQ("irq", field_string(row, "quiet"));
		EXPECT_TRUE(field_number(row, "irqs") == 0);
		EXPECT_TRUE(field_number(row, "landed_ns") < field_number(row, "ns"));
		EXPECT_TRUE(field_number(row, "cpu_ns") < field_number(row, "ns"));
		EXPECT_TRUE(field_number(row, "max_ns") > 0);
	}
	if (bounced)
		EXPECT_TRUE(field_number(tool_row(run, 0, 3), "piece_size") == 256 << 10);
	if (booted_with("intel_iommu=on"))
		EXPECT_TRUE(field_true(self->row, "iommu"));
}

TEST_F(channel, every_wait_and_depths_past_the_ring_verify)
{
	struct tool_run *run = dma_run("--engine %s --size 4K --depth 1,8 --wait all", self->name);

	EXPECT_TRUE(all_verified(run, 6));
	run = dma_run("--engine %s --size 1K --depth 32,100", self->name);
	ASSERT_TRUE(all_verified(run, 2));
	if (!strcmp(field_string(self->row, "driver"), "xilinx-zynqmp-dma"))
		EXPECT_TRUE(field_number(tool_row(run, 0, 1), "depth_reached") == 32);
}

TEST_F(channel, long_transfers_in_depth_and_on_scattered_pages_verify)
{
	EXPECT_TRUE(all_verified(dma_run("--engine %s --size 4M --depth 4", self->name), 1));
	EXPECT_TRUE(all_verified(dma_run("--engine %s --size 2M --dst-offset 256 --contiguous no "
					 "--pages base",
					 self->name),
				 1));
}

TEST_F(channel, several_run_at_once_and_too_many_are_refused)
{
	struct tool_run *run = dma_run("--engine %s --size 4K --channels 64", self->name);

	EXPECT_EQ(2, run->status);
	EXPECT_NE(NULL, strstr(run->err, "has only"));
	EXPECT_TRUE(
		all_verified(dma_run("--engine %s --size 4K --channels 3 --depth 2", self->name),
			     1));
}

TEST_F(channel, unaligned_transfers_verify_or_are_refused)
{
	struct tool_run *run = dma_run("--engine %s --size 1,4099 --src-offset 1 --dst-offset 4093",
				       self->name);

	if (field_number(self->row, "align") == 1) {
		EXPECT_TRUE(all_verified(run, 2));
	} else {
		EXPECT_EQ(2, run->status);
		EXPECT_NE(NULL, strstr(run->err, "takes only multiples of"));
	}
}

TEST_F(channel, all_takes_one_channel_of_each_controller)
{
	struct tool_run *run = dma_run("--size 4K");
	json_t *controllers = json_object(), *row;

	for (size_t i = 0; (row = channel_find(NULL, i)); i++)
		json_object_set_new(controllers, field_string(row, "controller"), json_true());
	EXPECT_TRUE(all_verified(run, 3 + json_object_size(controllers)));
	EXPECT_STREQ(self->name, field_string(tool_row(run, 0, 3), "engine"));
}

TEST_F(channel, a_spoiled_transfer_gives_no_figure)
{
	struct tool_run *run = dma_run("--engine %s --size 4K --fault corrupt", self->name);

	EXPECT_EQ(1, run->status);
	EXPECT_NE(NULL, strstr(run->err, "verification failed"));
	EXPECT_TRUE(isnan(field_number(tool_row(run, 0, 0), "gb_s")));
}

TEST_F(channel, rma_and_offload_move_their_data_by_it)
{
	const char *options = "--mode kernel --format json --time 1ms --engine";
	struct tool_run *run = tool_run("rma %s %s --size 4K,512K", options, self->name);

	EXPECT_TRUE(all_verified(run, 6));
	EXPECT_STREQ(field_string(self->row, "driver"),
		     field_string(tool_row(run, 0, 0), "driver"));
	EXPECT_TRUE(all_verified(tool_run("offload %s %s --size 4K,1M", options, self->name), 2));
}

TEST_HARNESS_MAIN
