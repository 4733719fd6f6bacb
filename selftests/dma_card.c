// SPDX-License-Identifier: GPL-2.0
/* Device memory as an end of a transfer, between the provider and QEMU's ivshmem device. */
#include <glob.h>

#include "dma_lab.h"
#include "kselftest_harness.h"
#include "machine/sysfs.h"

#define IVSHMEM_VENDOR 0x1af4
#define IVSHMEM_DEVICE 0x1110

/* Its contents are overwritten, so the guest has to say that it may be. */
static char *bind_card(void)
{
	glob_t devices = {};

	if (strstr(file_read("/proc/cmdline"), "throw_away=1"))
		glob("/sys/bus/pci/devices/*", 0, NULL, &devices);
	for (size_t i = 0; i < devices.gl_pathc; i++) {
		const char *path = devices.gl_pathv[i];

		if (sysfs_number(0, "%s/vendor", path) != IVSHMEM_VENDOR ||
		    sysfs_number(0, "%s/device", path) != IVSHMEM_DEVICE)
			continue;
		file_write(text_format("%s/driver_override", path), "kaliper");
		file_write("/sys/bus/pci/drivers_probe", basename(path));
		return text_format("pci:%s/bar2", basename(path));
	}
	return NULL;
}

FIXTURE(card)
{
	const char *place, *channel;
};

FIXTURE_SETUP(card)
{
	self->place = bind_card();
	if (!self->place)
		SKIP(return, "no card was set aside for this");
	REQUIRE_PROVIDER("");
	self->channel = provider_channel(0);
}

FIXTURE_TEARDOWN(card)
{
	provider_unload();
}

TEST_F(card, is_either_end_or_both)
{
	struct tool_run *run =
		dma_run("--engine word,%s --size 4099 --src-at local,%s --dst-at local,%s",
			self->channel, self->place, self->place);

	ASSERT_TRUE(all_verified(run, 8));
	EXPECT_STREQ(self->place, field_string(tool_row(run, 0, 7), "src_place"));
	EXPECT_STREQ(self->place, field_string(tool_row(run, 0, 7), "dst_place"));
	EXPECT_FALSE(field_true(tool_row(run, 0, 7), "bounced"));
}

TEST_F(card, takes_memsets_and_write_combining)
{
	EXPECT_TRUE(
		all_verified(dma_run("--engine cpu,%s --op all --size 64K --dst-at %s --cache wc",
				     self->channel, self->place),
			     4));
}

TEST_F(card, holds_the_window_of_an_offload)
{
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
