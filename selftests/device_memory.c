// SPDX-License-Identifier: GPL-2.0
/* A card's memory as a place. card_backing_file.sh looks at it from the other side. */
#include <signal.h>

#include "card.h"
#include "client.h"
#include "expect.h"
#include "system.h"

FIXTURE(card)
{
	char address[KALIPER_NAME_LEN], place[2 * KALIPER_NAME_LEN];
	struct kaliper_alloc region;
};

FIXTURE_SETUP(card)
{
	REQUIRE_GUEST();
	ASSERT_NE(NULL, card_find(CARD_ID));
	snprintf(self->address, sizeof(self->address), "%s", card_find(CARD_ID));
	snprintf(self->place, sizeof(self->place), "pci:%s/bar%d", self->address, CARD_BAR);
	self->region.bar = CARD_BAR;
	memcpy(self->region.device, self->address, sizeof(self->address));
	ASSERT_EQ(0, card_bind(self->address));
}

FIXTURE_TEARDOWN(card)
{
	card_unbind(self->address);
}

TEST_F(card, every_probe_takes_it_uncached_and_write_combining)
{
	static const struct {
		const char *command; /* the place follows */
		const char *field; /* that shows the place */
		bool verifies;
	} uses[] = {
		{ "latency --size 12K --chains 1,3 --mem", "mem", false },
		{ "access --size 16K --ways 4 --mem", "mem", false },
		{ "bandwidth --size 24K --op read,write,copy,triad --method vector --mem", "mem",
		  true },
		{ "ring --slots 8 --channel-at", "requests_place", true },
		{ "ring --test sync --buffer-at", "buffers_place", true },
		{ "rma --size 1001 --mem", "mem", true },
		{ "offload --size 4K --buffer-at", "window_place", true },
		{ "offload --size 4K --channel-at", "doorbells_place", true },
	};

	for (size_t i = 0; i < 2 * ARRAY_SIZE(uses); i++) {
		const char *cache = i % 2 ? "wc" : "uc";
		struct tool_run *run = MEASURE("%s %s --cache %s", uses[i / 2].command, self->place,
					       cache);

		for (size_t at = 0; at < tool_row_count(run, 0); at++) {
			const json_t *row = tool_row(run, 0, at);

			EXPECT_STREQ(self->place, field_string(row, uses[i / 2].field));
			EXPECT_STREQ(cache, field_string(row, "cache"));
			EXPECT_EQ(uses[i / 2].verifies, field_true(row, "verified"));
		}
	}
}

TEST_F(card, info_lists_it_while_it_is_bound)
{
	EXPECT_SAYS(tool_run("info")->out, self->place);
	ASSERT_EQ(0, card_unbind(self->address));
	EXPECT_EQ(NULL, strstr(tool_run("info")->out, self->place));
}

TEST_F(card, only_its_memory_is_offered)
{
	const char *ports = card_find(PORTS_ID);

	EXPECT_REFUSED("not prefetchable", "latency --size 4K --mem pci:%s/bar0", self->address);
	EXPECT_REFUSED("has no BAR 3", "latency --size 4K --mem pci:%s/bar3", self->address);
	EXPECT_REFUSED("past the end", "latency --size 65M --mem %s", self->place);

	ASSERT_NE(NULL, ports);
	EXPECT_REFUSED("not bound", "latency --size 4K --mem pci:%s/bar1", ports);
	ASSERT_EQ(0, card_bind(ports));
	EXPECT_REFUSED("I/O ports", "latency --size 4K --mem pci:%s/bar1", ports);
	EXPECT_EQ(0, card_unbind(ports));

	self->region.size = 4096;
	self->region.bar = ~0U;
	EXPECT_EQ(-EINVAL, client_call(client_open(), KALIPER_ALLOC, &self->region));
}

TEST_F(card, the_driver_claims_nothing_by_itself)
{
	ASSERT_EQ(0, card_unbind(self->address));
	EXPECT_EQ(-ENODEV, file_write("/sys/bus/pci/drivers/kaliper/bind", self->address));
	EXPECT_REFUSED("not bound", "latency --size 4K --mem %s", self->place);
}

TEST_F(card, what_is_not_legal_there_is_refused)
{
	static const char *const unfit[] = { "barrier", "c2c", "tasks", "loaded size=64K" };
	struct client_job *job;
	int fd = client_open();

	EXPECT_REFUSED("never wb", "latency --size 4K --cache wb --mem %s", self->place);
	EXPECT_REFUSED("not legal", "bandwidth --size 4K --op copy --method libc --mem %s",
		       self->place);
	EXPECT_REFUSED("multiples of 8", "access --pattern gather --size 4K --align 4 --mem %s",
		       self->place);

	/* These keep addresses in their regions, or use atomics on them. */
	for (size_t i = 0; i < ARRAY_SIZE(unfit); i++) {
		job = client_job(fd, 2, unfit[i]);
		job->place = self->region;
		EXPECT_EQ(-EINVAL, client_measure(job));
		EXPECT_STREQ("mem", job->error.argument);
	}

	/* Whoever could write gather's list would choose the addresses. */
	job = client_job(fd, 1, "access pattern=gather");
	ASSERT_EQ(0, client_provide(job));
	self->region.size = job->needs[1].size;
	ASSERT_EQ(0, client_call(fd, KALIPER_ALLOC, &self->region));
	job->needs[1].id = self->region.id;
	EXPECT_EQ(-EINVAL, client_call(fd, KALIPER_SETUP, &job->setup));
}

static int take(int fd, struct kaliper_alloc region, __u64 size)
{
	region.size = size;
	return client_call(fd, KALIPER_ALLOC, &region) ?: (int)region.id;
}

TEST_F(card, regions_fill_the_bar_and_no_more)
{
	int fd = client_open(), small = take(fd, self->region, 1), half;

	half = take(fd, self->region, CARD_SIZE / 2);
	ASSERT_TRUE(small > 0 && half > 0);
	EXPECT_LT(0, take(fd, self->region, CARD_SIZE / 4));
	EXPECT_EQ(-ENOMEM, take(fd, self->region, CARD_SIZE / 4));
	EXPECT_EQ(0, client_free(fd, small));
	EXPECT_LT(0, take(fd, self->region, CARD_SIZE / 4));
	EXPECT_EQ(-ENOMEM, take(fd, self->region, 1));
	close(fd);
	EXPECT_LT(0, take(client_open(), self->region, CARD_SIZE));
}

TEST_F(card, unbinding_ends_a_run)
{
	static const char *const runs[] = { QUICK_JOB, "ring test=stream", ENDLESS_JOB };
	int fd = client_open();

	for (size_t i = 0; i < ARRAY_SIZE(runs); i++) {
		struct client_job *job = client_job(fd, i ? 2 : 1, runs[i]);
		pid_t child;

		job->place = self->region;
		ASSERT_EQ(0, client_start(job));
		child = client_spawn(job);
		ASSERT_EQ(0, card_unbind(self->address));
		ASSERT_EQ(-ENODEV, client_reap(child));
		EXPECT_EQ(-ENODEV, client_call(fd, KALIPER_FINISH, &(struct kaliper_finish){}));

		/* The old regions stay lost, though the card is back. */
		ASSERT_EQ(0, card_bind(self->address));
		EXPECT_EQ(-ENODEV, client_call(fd, KALIPER_SETUP, &job->setup));
		client_finish(job);
	}
	MEASURE("latency --size 4K --mem %s", self->place);
}

TEST_F(card, unbinding_between_calls_fails_the_next)
{
	struct client_job *job = client_job(client_open(), 1, QUICK_JOB);

	job->place = self->region;
	ASSERT_EQ(0, client_start(job));
	ASSERT_EQ(0, card_unbind(self->address));
	EXPECT_EQ(-ENODEV, client_run(job, 1));
	EXPECT_SAYS(job->error.text, "unbound");
}

TEST_F(card, unbinding_does_not_wait_for_a_run_in_ram)
{
	struct client_job *job = client_job(client_open(), 2, ENDLESS_JOB);
	pid_t child;

	ASSERT_EQ(0, client_start(job));
	child = client_spawn(job);
	EXPECT_EQ(0, card_unbind(self->address));
	kill(child, SIGKILL);
	EXPECT_EQ(SIGKILL, client_reap(child));
}

TEST_F(card, unloading_lets_go_of_it)
{
	ASSERT_EQ(0, module_unload("kaliper"));
	/* The override still stands, so the driver has it again when it loads. */
	ASSERT_EQ(0, module_load("kaliper", ""));
	MEASURE("latency --size 4K --mem %s", self->place);
}

TEST_HARNESS_MAIN
