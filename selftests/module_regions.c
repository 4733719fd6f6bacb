// SPDX-License-Identifier: GPL-2.0
/* Who may have memory, how much, and for how long. */
#include <fcntl.h>
#include <linux/capability.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include "client.h"
#include "expect.h"
#include "system.h"

#define NOBODY 65534

static int drop_capability(int capability)
{
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct sets[2];

	syscall(SYS_capget, &header, sets);
	sets[CAP_TO_INDEX(capability)].effective &= ~CAP_TO_MASK(capability);
	return (int)syscall(SYS_capset, &header, sets);
}

TEST(only_root_opens_the_device)
{
	struct stat node;

	REQUIRE_MODULE();
	ASSERT_EQ(0, stat(KALIPER_DEVICE, &node));
	EXPECT_EQ(0600, node.st_mode & 07777);

	ASSERT_EQ(0, drop_capability(CAP_SYS_RAWIO));
	EXPECT_EQ(-1, open(KALIPER_DEVICE, O_RDWR));
	EXPECT_EQ(EPERM, errno);

	ASSERT_EQ(0, setuid(NOBODY));
	EXPECT_REFUSED("sudo", "latency --size 16K");
}

TEST(counting_takes_its_own_capability)
{
	struct client_job *job;

	REQUIRE_MODULE();
	job = client_job(client_open(), 1, QUICK_JOB);
	ASSERT_EQ(0, drop_capability(CAP_PERFMON) | drop_capability(CAP_SYS_ADMIN));
	ASSERT_EQ(0, client_measure(job));
	EXPECT_FALSE(job->samples->flags & KALIPER_SAMPLE_PMU_CYCLES);
	job->setup.event_count = 1;
	EXPECT_EQ(-EPERM, client_measure(job));
}

TEST(nothing_can_be_mapped_or_read)
{
	char byte;
	int fd;

	REQUIRE_MODULE();
	fd = client_open();
	ASSERT_LT(0, client_alloc(fd, 4096));
	EXPECT_EQ(MAP_FAILED, mmap(NULL, 4096, PROT_READ, MAP_SHARED, fd, 0));
	EXPECT_EQ(-1, read(fd, &byte, 1));
}

TEST(a_file_owns_its_regions_and_keeps_others_out)
{
	struct client_job *job;
	int other;

	REQUIRE_MODULE();
	job = client_job(client_open(), 1, QUICK_JOB);
	other = client_open();
	ASSERT_EQ(0, client_start(job));

	EXPECT_EQ(-EINVAL, client_free(other, job->needs->id));
	EXPECT_EQ(-EINVAL, client_call(other, KALIPER_FINISH, &(struct kaliper_finish){}));
	EXPECT_EQ(-EBUSY, client_alloc(other, 4096));
	EXPECT_EQ(-EBUSY, client_call(other, KALIPER_SETUP, &job->setup));
	EXPECT_REFUSED("busy", "latency --size 16K");

	EXPECT_EQ(-EBUSY, client_free(job->fd, job->needs->id));
	EXPECT_EQ(-EBUSY, client_call(job->fd, KALIPER_SETUP, &job->setup));
	EXPECT_EQ(0, client_run(job, 1));
	EXPECT_EQ(0, client_finish(job));
	EXPECT_LT(0, client_alloc(other, 4096));
}

TEST(regions_go_with_their_file)
{
	struct kaliper_alloc region = { .size = 128 * MIB, .contiguous = KALIPER_CONTIGUOUS_YES };
	long long before, during;
	int fd;

	REQUIRE_MODULE();
	fd = client_open();
	before = free_mib(-1);
	ASSERT_EQ(0, client_call(fd, KALIPER_ALLOC, &region))
	TH_LOG("%s", region.error.text);
	EXPECT_EQ(1, region.got_contiguous);
	during = free_mib(-1);
	EXPECT_GT(before - during, (long long)(region.size / MIB / 2));
	close(fd);
	EXPECT_GT(free_mib(-1) - during, (long long)(region.size / MIB / 2));
}

TEST(an_impossible_region_names_the_largest)
{
	struct kaliper_alloc region = { .size = KALIPER_MAX_REGION_SIZE };
	struct kaliper_alloc first = { .contiguous = KALIPER_CONTIGUOUS_YES }, second;
	unsigned long long largest = 0;
	int fd;

	REQUIRE_GUEST();
	fd = client_open();
	EXPECT_EQ(-ENOMEM, client_call(fd, KALIPER_ALLOC, &region));
	EXPECT_SAYS(region.error.text, "the quota leave");

	/* The second of two quarters stays, and cuts what is free in two wherever the kernel lies. */
	ASSERT_EQ(0, file_write(QUOTA_MB, "1000000"));
	first.size = client_available(fd) / 4;
	second = first;
	EXPECT_EQ(0, client_call(fd, KALIPER_ALLOC, &first));
	EXPECT_EQ(0, client_call(fd, KALIPER_ALLOC, &second));
	EXPECT_EQ(0, client_call(fd, KALIPER_FREE, &(struct kaliper_free){ .id = first.id }));
	region.size = client_available(fd) - 8 * MIB;
	region.contiguous = KALIPER_CONTIGUOUS_YES;
	EXPECT_EQ(-ENOMEM, client_call(fd, KALIPER_ALLOC, &region));
	ASSERT_EQ(0, file_write(QUOTA_MB, "0"));
	EXPECT_STREQ("contiguous", region.error.argument);
	ASSERT_EQ(1, sscanf(region.error.text, "%*[^;]; the largest is about %llu MiB", &largest))
	TH_LOG("%s", region.error.text);
	EXPECT_LT(largest * MIB, region.size);
	EXPECT_GE(largest, 64);
}

FIXTURE(quota)
{
	bool lowered;
};

FIXTURE_SETUP(quota)
{
	REQUIRE_GUEST();
	self->lowered = !file_write(QUOTA_MB, "16");
	ASSERT_TRUE(self->lowered);
}

FIXTURE_TEARDOWN(quota)
{
	if (self->lowered)
		file_write(QUOTA_MB, "0");
}

TEST_F(quota, covers_all_regions_together)
{
	int fd = client_open(), id;

	EXPECT_EQ(16 * MIB, client_available(fd));
	EXPECT_EQ(-ENOMEM, client_alloc(fd, 16 * MIB + 1));
	id = client_alloc(fd, 10 * MIB);
	ASSERT_LT(0, id);
	EXPECT_EQ(-ENOMEM, client_alloc(fd, 7 * MIB));
	EXPECT_LT(0, client_alloc(fd, 6 * MIB));
	EXPECT_EQ(0, client_available(fd));
	EXPECT_EQ(0, client_free(fd, id));
	EXPECT_EQ(10 * MIB, client_available(fd));
	close(fd);
	EXPECT_EQ(16 * MIB, client_available(client_open()));
	EXPECT_REFUSED("16M", "latency --size 64M");
}

TEST_F(quota, counts_a_huge_page_whole)
{
	struct kaliper_alloc region = { .size = 4096, .contiguous = KALIPER_CONTIGUOUS_NO };
	int fd = client_open();

	ASSERT_EQ(0, client_call(fd, KALIPER_ALLOC, &region));
	EXPECT_LE(client_available(fd), 16 * MIB - region.page_size);
}

TEST(a_small_region_takes_no_vast_huge_page_unasked)
{
	struct kaliper_alloc region = { .size = 4096, .contiguous = KALIPER_CONTIGUOUS_NO };

	REQUIRE_MODULE();
	ASSERT_EQ(0, client_call(client_open(), KALIPER_ALLOC, &region));
	EXPECT_GE(32 * MIB, region.page_size);
}

TEST(there_is_a_most_regions)
{
	int fd;

	REQUIRE_MODULE();
	fd = client_open();
	for (int id = 1; id <= KALIPER_MAX_REGIONS; id++)
		ASSERT_EQ(id, client_alloc(fd, 1));
	EXPECT_EQ(-ENOSPC, client_alloc(fd, 1));
	EXPECT_EQ(0, client_free(fd, 77));
	EXPECT_EQ(77, client_alloc(fd, 1));
}

/* A chain holds addresses. If one were followed after a job wrote over it, the kernel would oops. */
TEST(no_job_trusts_what_another_left)
{
	static const char *const jobs[] = {
		"latency size=64K",	      "latency size=32K stride=192 order=page",
		"access pattern=set ways=4",  "access pattern=stride op=write size=16K",
		"bandwidth op=write size=8K",
	};
	int fd, id;

	REQUIRE_MODULE();
	fd = client_open();
	id = client_alloc(fd, 128 << 10);
	for (size_t i = 0; i < 2 * ARRAY_SIZE(jobs) * ARRAY_SIZE(jobs); i++) {
		size_t pair = i / 2,
		       which = i % 2 ? pair % ARRAY_SIZE(jobs) : pair / ARRAY_SIZE(jobs);
		struct client_job *job = client_job(fd, 1, jobs[which]);

		job->setup.need_count = 1;
		job->needs[0] = (struct kaliper_need){ .id = id, .offset = i % 7 ? 0 : 4096 };
		ASSERT_EQ(0, client_call(fd, KALIPER_SETUP, &job->setup));
		ASSERT_EQ(0, client_run(job, 1));
		ASSERT_EQ(0, client_call(fd, KALIPER_FINISH, &(struct kaliper_finish){}));
	}
}

TEST_HARNESS_MAIN
