// SPDX-License-Identifier: GPL-2.0
/* Device memory as an end of a transfer, between the provider and QEMU's ivshmem device. */
#include "card.h"
#include "dma_lab.h"
#include "kselftest_harness.h"

FIXTURE(card)
{
	const char *address, *place, *channel;
};

FIXTURE_SETUP(card)
{
	REQUIRE_GUEST();
	REQUIRE_PROVIDER("");
	self->address = card_find(CARD_ID);
	ASSERT_NE(NULL, self->address);
	ASSERT_EQ(0, card_bind(self->address));
	self->place = text_format("pci:%s/bar%d", self->address, CARD_BAR);
	self->channel = provider_channel(0);
}

FIXTURE_TEARDOWN(card)
{
	provider_unload();
	if (self->address)
		EXPECT_EQ(0, card_unbind(self->address));
}

/* Device memory cannot be bounced, and later kernels refuse it where all else must be. */
#define REQUIRE_MAPPING()                                                                      \
	do {                                                                                   \
		if (booted_with("swiotlb=force") &&                                            \
		    strstr(dma_run("--engine %s --size 4K --dst-at %s", self->channel,         \
				   self->place)                                                \
				   ->err,                                                      \
			   "does not map device memory"))                                      \
			SKIP(return, "this kernel refuses device memory under swiotlb=force"); \
	} while (0)

TEST_F(card, is_either_end_or_both)
{
	struct tool_run *run;

	REQUIRE_MAPPING();
	run = dma_run("--engine word,%s --size 4099 --src-at local,%s --dst-at local,%s",
		      self->channel, self->place, self->place);
	ASSERT_TRUE(all_verified(run, 8));
	EXPECT_STREQ(self->place, field_string(tool_row(run, 0, 7), "src_place"));
	EXPECT_STREQ(self->place, field_string(tool_row(run, 0, 7), "dst_place"));
	EXPECT_FALSE(field_true(tool_row(run, 0, 7), "bounced"));
}

TEST_F(card, takes_memsets_and_write_combining)
{
	REQUIRE_MAPPING();
	EXPECT_TRUE(
		all_verified(dma_run("--engine cpu,%s --op all --size 64K --dst-at %s --cache wc",
				     self->channel, self->place),
			     4));
}

TEST_F(card, holds_the_window_of_an_offload)
{
	REQUIRE_MAPPING();
	EXPECT_TRUE(all_verified(
		tool_run("offload --format json --time 1ms --size 64K --engine %s --buffer-at %s",
			 self->channel, self->place),
		1));
}

/* The guest's RAM lies below 2 GiB, and its PCI memory above. */
TEST_F(card, beyond_the_engines_reach_takes_an_iommu)
{
	struct tool_run *run;

	provider_load("address_bits=31");
	run = dma_run("--engine %s --size 4K --dst-at %s", provider_channel(0), self->place);
	if (field_true(channel_find(PROVIDER, 0), "iommu")) {
		EXPECT_TRUE(all_verified(run, 1));
	} else {
		EXPECT_EQ(1, run->status);
		EXPECT_NE(NULL, strstr(run->err, "31 address bits do not reach the destination"));
	}
}

TEST_HARNESS_MAIN
