// SPDX-License-Identifier: GPL-2.0
/* Each field of each call, wrong in turn. The error names it, and the file works on. */
#include <limits.h>
#include <sys/ioctl.h>

#include "client.h"
#include "expect.h"
#include "system.h"

#define UNMAPPED 8
#define KERNEL_ADDRESS (~0ULL << 20)

FIXTURE(abi)
{
	int fd;
};

FIXTURE_SETUP(abi)
{
	self->fd = -1;
	REQUIRE_MODULE();
	self->fd = client_open();
}

FIXTURE_TEARDOWN(abi)
{
	if (self->fd < 0)
		return;
	close(self->fd);
	EXPECT_TRUE(client_works());
}

#define EXPECT_BLAMES(code, name, command, request)                          \
	do {                                                                 \
		EXPECT_EQ(-(code), client_call(self->fd, command, request)); \
		EXPECT_STREQ(name, (request)->error.argument);               \
		EXPECT_NE(0, (request)->error.text[0]);                      \
	} while (0)

#define BAD_ALLOC(name, ...)                                          \
	do {                                                          \
		struct kaliper_alloc request = { __VA_ARGS__ };       \
		EXPECT_BLAMES(EINVAL, name, KALIPER_ALLOC, &request); \
		EXPECT_EQ(0, request.id);                             \
	} while (0)

/* Spoils a job that is otherwise ready to be set up. */
#define BAD_SETUP(code, name, field, value)                            \
	do {                                                           \
		const struct client_job good = *job;                   \
		job->field = (value);                                  \
		EXPECT_BLAMES(code, name, KALIPER_SETUP, &job->setup); \
		*job = good;                                           \
	} while (0)

#define BAD_RUN(name, ...)                                                         \
	do {                                                                       \
		struct kaliper_run request = { .samples = UNMAPPED, __VA_ARGS__ }; \
		EXPECT_BLAMES(EINVAL, name, KALIPER_RUN, &request);                \
	} while (0)

static unsigned long resized(unsigned long command, size_t size)
{
	return _IOC(_IOC_DIR(command), _IOC_TYPE(command), _IOC_NR(command), size);
}

TEST_F(abi, commands)
{
	const size_t size = sizeof(struct kaliper_info);
	static char request[8192];

	EXPECT_EQ(-ENOTTY, client_call(self->fd, KALIPER_CHANNEL + 1, request));
	EXPECT_EQ(-ENOTTY, client_call(self->fd, _IOWR('x', 0, struct kaliper_info), request));
	EXPECT_EQ(-ENOTTY,
		  client_call(self->fd, _IOR(KALIPER_IOCTL_TYPE, 0, struct kaliper_info), request));
	EXPECT_EQ(-EINVAL, client_call(self->fd, resized(KALIPER_INFO, size - 1), request));
	EXPECT_EQ(-EINVAL, client_call(self->fd, resized(KALIPER_INFO, sizeof(request)), request));
	EXPECT_EQ(0, client_call(self->fd, resized(KALIPER_INFO, size + 8), request));
	request[size] = 1;
	EXPECT_EQ(-E2BIG, client_call(self->fd, resized(KALIPER_INFO, size + 8), request));
}

TEST_F(abi, addresses)
{
	struct client_job *job = client_job(self->fd, 1, QUICK_JOB);
	__u64 *fields[] = { &job->setup.args, &job->setup.cpus, &job->setup.needs };
	void *read_only = mmap(NULL, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	EXPECT_EQ(-EFAULT, client_call(self->fd, KALIPER_INFO, NULL));
	EXPECT_EQ(-EFAULT, client_call(self->fd, KALIPER_INFO, read_only));
	ASSERT_EQ(0, client_provide(job));
	for (size_t i = 0; i < 2 * ARRAY_SIZE(fields); i++) {
		__u64 good = *fields[i / 2];

		*fields[i / 2] = i % 2 ? UNMAPPED : KERNEL_ADDRESS;
		EXPECT_EQ(-EFAULT, client_call(self->fd, KALIPER_PLAN, &job->setup));
		EXPECT_EQ(-EFAULT, client_call(self->fd, KALIPER_SETUP, &job->setup));
		*fields[i / 2] = good;
	}
	ASSERT_EQ(0, client_call(self->fd, KALIPER_SETUP, &job->setup));
	job->run = (struct kaliper_run){ .samples = KERNEL_ADDRESS, .windows = 1 };
	EXPECT_EQ(-EFAULT, client_call(self->fd, KALIPER_RUN, &job->run));
}

TEST_F(abi, outputs_are_written_whole)
{
	struct kaliper_describe request;

	memset(&request, 0xff, sizeof(request));
	memset(&request, 0, offsetof(struct kaliper_describe, error));
	ASSERT_EQ(0, client_call(self->fd, KALIPER_DESCRIBE, &request));
	EXPECT_EQ(NULL, memchr(&request, 0xff, offsetof(struct kaliper_describe, min)));
}

TEST_F(abi, describe_and_channel)
{
	struct kaliper_describe bad[] = { { .subject = 3 }, { .reserved = 1 }, { .index = 1 } };
	struct kaliper_describe past[] = {
		{ .probe = UINT_MAX },
		{ .subject = KALIPER_SUBJECT_PARAM, .index = UINT_MAX },
		{ .subject = KALIPER_SUBJECT_COUNTER, .index = UINT_MAX },
	};
	struct kaliper_channel channel = { .reserved = 1 };

	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		EXPECT_BLAMES(EINVAL, "subject", KALIPER_DESCRIBE, &bad[i]);
	for (size_t i = 0; i < ARRAY_SIZE(past); i++)
		EXPECT_EQ(-ENOENT, client_call(self->fd, KALIPER_DESCRIBE, &past[i]));
	EXPECT_BLAMES(EINVAL, "reserved", KALIPER_CHANNEL, &channel);
	channel = (struct kaliper_channel){ .index = UINT_MAX };
	EXPECT_EQ(-ENOENT, client_call(self->fd, KALIPER_CHANNEL, &channel));
}

TEST_F(abi, alloc)
{
	BAD_ALLOC("size", .size = 0);
	BAD_ALLOC("size", .size = KALIPER_MAX_REGION_SIZE + 1);
	BAD_ALLOC("size", .size = ULLONG_MAX);
	BAD_ALLOC("node", .size = 1, .node = -1);
	BAD_ALLOC("node", .size = 1, .node = -2);
	BAD_ALLOC("node", .size = 1, .node = 1023);
	BAD_ALLOC("node", .size = 1, .node = INT_MAX);
	BAD_ALLOC("node", .size = 1, .node = INT_MIN);
	BAD_ALLOC("contiguous", .size = 1, .contiguous = 3);
	BAD_ALLOC("pages", .size = 1, .pages = 3);
	BAD_ALLOC("cache", .size = 1, .cache = 4);
	BAD_ALLOC("reserved", .size = 1, .reserved = 1);
	BAD_ALLOC("reserved", .size = 1, .bar = 1);
	BAD_ALLOC("reserved", .size = 1, .device = "x", .node = 1);
	if (!access("/sys/bus/pci", F_OK))
		BAD_ALLOC("mem", .size = 1, .device = "%s%n");
}

TEST_F(abi, free)
{
	struct kaliper_free bad[] = {
		{ 0 }, { .id = 2 }, { .id = KALIPER_MAX_REGIONS + 1 }, { .id = UINT_MAX }
	};
	struct kaliper_free reserved = { .id = 1, .reserved = 1 };

	EXPECT_EQ(-EINVAL, client_free(self->fd, 1));
	ASSERT_EQ(1, client_alloc(self->fd, 1));
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		EXPECT_BLAMES(EINVAL, "id", KALIPER_FREE, &bad[i]);
	EXPECT_BLAMES(EINVAL, "reserved", KALIPER_FREE, &reserved);
	EXPECT_EQ(0, client_free(self->fd, 1));
	EXPECT_EQ(-EINVAL, client_free(self->fd, 1));
}

TEST_F(abi, settings)
{
	struct client_job *job = client_job(self->fd, 1, QUICK_JOB);

	ASSERT_EQ(0, client_provide(job));
	BAD_SETUP(EINVAL, "probe", setup.probe[0], 'x');
	BAD_SETUP(EINVAL, "flags", setup.flags, 2);
	BAD_SETUP(EINVAL, "flags", setup.reserved, 1);
	BAD_SETUP(EINVAL, "cache_size", setup.cache_size, ULLONG_MAX);
	BAD_SETUP(EINVAL, "line_size", setup.line_size, 96);
	BAD_SETUP(EINVAL, "timeout", setup.timeout_ms, KALIPER_MAX_TIMEOUT_MS + 1);
	BAD_SETUP(EINVAL, "quiet", setup.quiet, 3);
	BAD_SETUP(EINVAL, "fault", setup.fault, UINT_MAX);
	BAD_SETUP(EINVAL, "fault", setup.fault, KALIPER_FAULT_ABSENT);
	BAD_SETUP(EINVAL, "events", setup.event_count, KALIPER_MAX_EVENTS + 1);
	BAD_SETUP(EINVAL, "events", setup.events[0].type, 2);
	BAD_SETUP(EINVAL, "events", setup.events[0].reserved, 1);
	BAD_SETUP(EINVAL, "events", setup.events[5].config, 1);
}

TEST_F(abi, cpus_and_needs)
{
	struct client_job *job = client_job(self->fd, 2, "ring test=rtt");

	ASSERT_EQ(0, client_provide(job));
	BAD_SETUP(EINVAL, "cpus", setup.cpu_count, 0);
	BAD_SETUP(EINVAL, "cpus", setup.cpu_count, 1);
	BAD_SETUP(EINVAL, "cpus", setup.cpu_count, UINT_MAX);
	BAD_SETUP(EINVAL, "cpus", cpus[0], job->cpus[1]);
	BAD_SETUP(EINVAL, "cpus", cpus[0], 8191);
	BAD_SETUP(EINVAL, "cpus", cpus[0], UINT_MAX);
	BAD_SETUP(EINVAL, "needs", setup.need_count, 1);
	BAD_SETUP(EINVAL, "needs", setup.need_count, UINT_MAX);
	BAD_SETUP(EINVAL, "needs", needs[1].id, 0);
	BAD_SETUP(EINVAL, "needs", needs[1].id, UINT_MAX);
	BAD_SETUP(EINVAL, "needs", needs[1].id, job->needs[0].id);
	BAD_SETUP(EINVAL, "needs", needs[1].id, client_alloc(self->fd, 4096));
	BAD_SETUP(EINVAL, "needs", needs[1].offset, 8);
	BAD_SETUP(EINVAL, "needs", needs[1].offset, 64 << 10);
	BAD_SETUP(EINVAL, "needs", needs[1].offset, -4096ULL);

	ASSERT_EQ(0, run_only_on(job->cpus[0]));
	EXPECT_BLAMES(EPERM, "cpus", KALIPER_SETUP, &job->setup);
	/* The teardown would need the other CPU. */
	self->fd = -1;
}

TEST_F(abi, arguments)
{
	struct client_job *job = client_job(self->fd, 1, "latency size=16K stride=64 order=page");

	ASSERT_EQ(0, client_provide(job));
	BAD_SETUP(EINVAL, "args", setup.arg_count, UINT_MAX);
	BAD_SETUP(EINVAL, "xize", args[0].name[0], 'x');
	BAD_SETUP(EINVAL, "size", args[1], job->args[0]);
	BAD_SETUP(EINVAL, "size", args[0].number, 0);
	BAD_SETUP(EINVAL, "size", args[0].number, ULLONG_MAX);
	BAD_SETUP(EINVAL, "size", args[0].word[0], 'x');
	BAD_SETUP(EINVAL, "needs", args[0].number, (4ULL << 30) + 4096);
	BAD_SETUP(EINVAL, "stride", args[1].number, 60);
	BAD_SETUP(EOPNOTSUPP, "stride", args[1].number, MIB);
	BAD_SETUP(EINVAL, "order", args[2].word[0], 0);
	BAD_SETUP(EINVAL, "order", args[2].number, 1);
}

TEST_F(abi, strings_without_an_end)
{
	struct client_job *job = client_job(self->fd, 1, QUICK_JOB);
	struct kaliper_alloc region = { .size = 1 };

	memset(region.device, 'x', sizeof(region.device));
	EXPECT_BLAMES(EINVAL, "device", KALIPER_ALLOC, &region);
	memset(job->args->word, 'x', KALIPER_NAME_LEN);
	EXPECT_BLAMES(EINVAL, "args", KALIPER_PLAN, &job->setup);
	memset(job->setup.probe, 'x', KALIPER_NAME_LEN);
	EXPECT_BLAMES(EINVAL, "probe", KALIPER_PLAN, &job->setup);
}

TEST_F(abi, run)
{
	struct client_job *job = client_job(self->fd, 1, QUICK_JOB);

	BAD_RUN("", .windows = 1);
	ASSERT_EQ(0, client_start(job));
	BAD_RUN("windows", .windows = 0);
	BAD_RUN("windows", .windows = KALIPER_MAX_WINDOWS + 1);
	BAD_RUN("trip_room", .windows = 1, .trip_room = KALIPER_MAX_TRIPS + 1);
	BAD_RUN("limit_us", .windows = 1, .limit_us = UINT_MAX);
	BAD_RUN("reserved", .windows = 1, .reserved = 1);
	EXPECT_EQ(0, client_run(job, 1));
}

TEST_HARNESS_MAIN
