// SPDX-License-Identifier: GPL-2.0
/* Each allocation and each copy of a call fails in turn, by the kernel's fault injection. */
#include <fcntl.h>

#include "card.h"
#include "client.h"
#include "dma_lab.h"
#include "expect.h"
#include "system.h"

#define QUOTA_MIB 64
/* Enough to reach an empty queue, a filling one and a full one. */
#define DESCRIPTOR_FAULTS 12
#define KTHREADD "/proc/2/fail-nth"
#define CALLER "/proc/thread-self/fail-nth"

typedef int (*attempt_fn)(struct client_job *job);

FIXTURE(faults)
{
	bool armed;
};

FIXTURE_SETUP(faults)
{
	static const char *const exemptions[] = {
		"failslab/ignore-gfp-wait",	   "failslab/verbose",
		"fail_page_alloc/ignore-gfp-wait", "fail_page_alloc/ignore-gfp-highmem",
		"fail_page_alloc/min-order",	   "fail_page_alloc/verbose",
		"fail_usercopy/verbose",
	};

	REQUIRE_GUEST();
	for (size_t i = 0; i < ARRAY_SIZE(exemptions); i++)
		ASSERT_EQ(0, file_write(text_format("/sys/kernel/debug/%s", exemptions[i]), "0"));
	self->armed = true;
	ASSERT_EQ(0, file_write(QUOTA_MB, text_format("%d", QUOTA_MIB)));
}

FIXTURE_TEARDOWN(faults)
{
	if (!self->armed)
		return;
	file_write(QUOTA_MB, "0");
	provider_unload();
	EXPECT_TRUE(client_works());
}

static void arm(int control, unsigned int nth)
{
	char text[16];

	/* Disarming copies from here too, and may be what fails. */
	while (pwrite(control, text, sprintf(text, "%u", nth), 0) < 0)
		continue;
}

static bool disarm_if_unspent(int control)
{
	char left[16] = "";
	bool spent = pread(control, left, sizeof(left), 0) > 0 && left[0] == '0';

	arm(control, 0);
	return !spent;
}

static int attempt_on_new_file(struct client_job *job, attempt_fn attempt)
{
	int err;

	job->fd = open(KALIPER_DEVICE, O_RDWR);
	if (job->fd < 0)
		return -errno;
	err = attempt(job);
	close(job->fd);
	return err;
}

/* Fails the first allocation of @task, then the second, until one attempt gets through whole. */
static void fail_in_turn(struct __test_metadata *_metadata, const char *task,
			 struct client_job *job, attempt_fn attempt)
{
	int control = open(task, O_RDWR), watcher = client_open();
	unsigned int nth = 0, failures = 0;
	bool whole;

	ASSERT_EQ(0, attempt_on_new_file(job, attempt))
	TH_LOG("%s: %s", job->setup.probe, job->error.text);
	do {
		int err;

		arm(control, ++nth);
		err = attempt_on_new_file(job, attempt);
		whole = disarm_if_unspent(control);
		failures += !!err;
		/* A thread or a huge page that cannot be had has an error of its own. */
		ASSERT_TRUE(!err || err == -ENOMEM || err == -EFAULT || err == -EAGAIN ||
			    (err == -EOPNOTSUPP && job->place.pages == KALIPER_PAGES_HUGE))
		TH_LOG("fault %u gave %s: %s", nth, strerror(-err), job->error.text);
		ASSERT_EQ(QUOTA_MIB * MIB, client_available(watcher));
	} while (!whole);

	TH_LOG("%s: %u faults, of which %u ended the attempt", job->setup.probe, nth - 1, failures);
	EXPECT_LT(0, failures);
	EXPECT_EQ(0, worker_count());
	close(watcher);
}

static int ask(struct client_job *job)
{
	int err = client_call(job->fd, KALIPER_INFO, &(struct kaliper_info){})		       ?:
			  client_call(job->fd, KALIPER_DESCRIBE, &(struct kaliper_describe){}) ?:
			  client_call(job->fd, KALIPER_CHANNEL, &(struct kaliper_channel){});

	return err == -ENOENT ? 0 : err;
}

static int start_and_finish(struct client_job *job)
{
	return client_start(job) ?: client_finish(job);
}

TEST_F(faults, in_questions)
{
	fail_in_turn(_metadata, CALLER, client_job(-1, 1, "questions"), ask);
}

TEST_F(faults, in_each_kind_of_region)
{
	static const struct {
		const char *text;
		struct kaliper_alloc place;
	} kinds[] = {
		{ "latency size=20K", { .contiguous = KALIPER_CONTIGUOUS_AUTO } },
		{ "latency size=20K", { .contiguous = KALIPER_CONTIGUOUS_NO } },
		{ "latency size=20K",
		  { .contiguous = KALIPER_CONTIGUOUS_NO, .pages = KALIPER_PAGES_BASE } },
		{ "latency size=20K", { .pages = KALIPER_PAGES_HUGE } },
		{ "latency size=20K", { .cache = KALIPER_CACHE_UC, .pages = KALIPER_PAGES_BASE } },
		{ "latency size=5M", { .cache = KALIPER_CACHE_WC } },
	};

	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
		struct client_job *job = client_job(-1, 1, kinds[i].text);

		job->place = kinds[i].place;
		fail_in_turn(_metadata, CALLER, job, client_provide);
	}
}

TEST_F(faults, in_device_memory)
{
	struct client_job *job = client_job(-1, 1, QUICK_JOB);
	const char *card = card_find(CARD_ID);

	ASSERT_NE(NULL, card);
	ASSERT_EQ(0, card_bind(card));
	snprintf(job->place.device, sizeof(job->place.device), "%s", card);
	job->place.bar = CARD_BAR;
	fail_in_turn(_metadata, CALLER, job, start_and_finish);
	EXPECT_EQ(0, card_unbind(card));
}

TEST_F(faults, in_setting_up_each_probe)
{
	struct client_job *job;

	for (unsigned int i = 0; (job = client_small_job(-1, i)); i++)
		fail_in_turn(_metadata, CALLER, job, start_and_finish);
}

TEST_F(faults, in_a_run)
{
	fail_in_turn(_metadata, CALLER, client_job(-1, 1, QUICK_JOB), client_measure);
}

static struct client_job *channel_job(const char *text)
{
	if (!provider_load(""))
		abort();
	return client_job(-1, strncmp(text, "dma", 3) ? 2 : 1,
			  text_format("%s engine=%s", text, provider_channel(0)));
}

TEST_F(faults, in_taking_channels)
{
	fail_in_turn(_metadata, CALLER, channel_job("dma channels=2 depth=4"), client_measure);
	fail_in_turn(_metadata, CALLER, channel_job("rma size=1K"), client_measure);
	fail_in_turn(_metadata, CALLER, channel_job("offload size=1K"), client_measure);
	EXPECT_EQ(0, channels_in_use());
}

/* A driver that cannot allocate a descriptor looks like one whose ring is full. */
TEST_F(faults, in_a_transfer_cost_nothing_but_time)
{
	struct client_job *job = channel_job("dma depth=4");

	job->fd = client_open();
	for (unsigned int nth = 1; nth <= DESCRIPTOR_FAULTS; nth++) {
		int control;

		ASSERT_EQ(0, client_start(job));
		control = open(text_format("/proc/%d/fail-nth", worker_find()), O_RDWR);
		ASSERT_LE(0, control);
		arm(control, nth);
		EXPECT_EQ(0, client_run(job, 1));
		EXPECT_FALSE(disarm_if_unspent(control));
		EXPECT_EQ(0, client_finish(job));
		close(control);
	}
	close(job->fd);
}

TEST_F(faults, in_making_threads)
{
	fail_in_turn(_metadata, KTHREADD, client_job(-1, 2, "tasks tasks=2"), start_and_finish);
}

TEST_HARNESS_MAIN
