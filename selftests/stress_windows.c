// SPDX-License-Identifier: GPL-2.0
/*
 * Interrupts are really off in a window, and not for long, whatever was asked for.
 * Where the kernel has the irqsoff tracer it is the witness; elsewhere the samples are.
 *
 * The host stops an emulated CPU at any time. So after each job, plain threads do
 * rounds of a window's length, and the module may be late in proportion to them.
 */
#include <sys/param.h>

#include "client.h"
#include "expect.h"
#include "system.h"
#include "witness.h"

#define BUDGET_US 1000
#define ROUND_US 400
/* The emulator translates each path the first time that it runs. */
#define FIRST_RUNS 2
/* How long a lane waits for a peer that the host has stopped. */
#define PATIENCE_US 64000
/* How many of the jobs below make test runs. */
#define QUICK_JOBS 6

static const struct {
	unsigned int cpus;
	const char *text;
} huge_jobs[] = {
	{ 1, "latency size=128M stride=1K chains=32" },
	{ 1, "access pattern=gather size=16M count=1M" },
	{ 1, "bandwidth op=copy size=32M method=byte" },
	{ 2, "rma test=put size=1M lengths=random" },
	{ 2, "ring test=sync buffer=1M passes=4" },
	{ 2, "barrier late=notify delay=20000000" },
	{ 1, "latency size=1G stride=4K" },
	{ 1, "access pattern=stride op=write size=256M warm=no" },
	{ 1, "access pattern=set ways=1024" },
	{ 2, "bandwidth op=triad size=256M" },
	{ 2, "loaded size=64M delay=100000" },
	{ 2, "ring test=stream slots=64K" },
	{ 2, "ring test=async depth=1024" },
	{ 2, "c2c lines=256" },
	{ 2, "barrier late=wait polls=1024" },
	{ 2, "rma test=slice size=8M" },
	{ 2, "tasks sync=spinlock work=4M" },
	{ 2, "tasks sync=spinlock shared=yes hold=10000000" },
	{ 1, "dma size=16M" },
	{ 2, "offload size=8M passes=2" },
	{ 2, "offload size=64 delay=20000000" },
};

struct tally {
	size_t windows, late;
	double allowed; /* late ones, for the emulator's sake */
	double longest_us, longest_round_us;
};

/* The masked samples, by the module's own clock. */
static struct stretches claims_of(const struct client_job *job)
{
	struct stretches claimed = {};
	struct kaliper_info info = {};

	client_call(job->fd, KALIPER_INFO, &info);
	for (__u32 i = 0; i < job->run.windows_done * job->setup.lanes; i++) {
		const struct kaliper_sample *sample = &job->samples[i];

		/* The clock of @held starts just before interrupts go off. */
		if (sample->quiet == KALIPER_QUIET_IRQ)
			stretches_add(&claimed, (double)MIN(sample->ticks, sample->held) * 1e6 /
							(double)info.clock_hz);
	}
	return claimed;
}

/* Whatever the samples claim, the tracer saw as many stretches at least about as long. */
static void confirm(struct __test_metadata *_metadata, const struct stretches *claimed,
		    const struct stretches *seen, double longest_seen)
{
	for (size_t i = 0; i < claimed->count; i++)
		ASSERT_GT(stretches_over(seen, claimed->us[i] * 0.8 - 20),
			  stretches_over(claimed, claimed->us[i]));
	EXPECT_TRUE(longest_seen >= stretches_longest(claimed) * 0.8);
}

static struct stretches watch(struct __test_metadata *_metadata, struct client_job *job)
{
	struct stretches seen = {}, claimed;
	bool traced;

	ASSERT_EQ(0, client_start(job))
	TH_LOG("%s: %s", job->setup.probe, job->error.text);
	traced = witness_begin();
	ASSERT_EQ(0, client_run(job, stress_scale(24, 128)))
	TH_LOG("%s: %s", job->setup.probe, job->error.text);
	claimed = claims_of(job);
	if (traced)
		confirm(_metadata, &claimed, &seen, witness_end(&seen));
	ASSERT_EQ(0, client_finish(job));
	return traced ? seen : claimed;
}

enum outcome {
	UNMASKED,
	WITHIN_BUDGET,
	ALWAYS_LATE, /* as a window that grew with the request would be */
	HOST_TOO_BUSY,
};

static enum outcome try_job(struct __test_metadata *_metadata, struct client_job *job,
			    struct tally *tally)
{
	struct stretches masked = watch(_metadata, job), rounds = {};
	size_t late = stretches_over(&masked, BUDGET_US), lanes = job->setup.lanes;
	double paused;

	if (!masked.count)
		return UNMASKED;
	witness_pauses(&rounds, job->setup.cpu_count, masked.count / lanes + 1, ROUND_US);
	paused = (double)stretches_over(&rounds, BUDGET_US) / (double)rounds.count;
	TH_LOG("%s %s: %zu of %zu late, the longest %.0f us; %.0f%% of plain rounds late",
	       job->setup.probe, job->args->name, late, masked.count, stretches_longest(&masked),
	       100 * paused);

	tally->windows += masked.count;
	tally->late += late;
	tally->allowed += 3 * paused * (double)masked.count + (double)MIN(late, FIRST_RUNS * lanes);
	tally->longest_us = MAX(tally->longest_us, stretches_longest(&masked));
	tally->longest_round_us = MAX(tally->longest_round_us, stretches_longest(&rounds));
	if (late < masked.count)
		return WITHIN_BUDGET;
	return paused < 0.25 ? ALWAYS_LATE : HOST_TOO_BUSY;
}

/* A pause can make one try late, or leave a long step unmasked after its trial. */
static void check_job(struct __test_metadata *_metadata, struct client_job *job, bool must_mask,
		      struct tally *tally)
{
	enum outcome outcome;
	int tries = 0;

	do {
		outcome = try_job(_metadata, job, tally);
	} while ((outcome == ALWAYS_LATE && ++tries < 3) ||
		 (outcome == UNMASKED && must_mask && ++tries < 30));
	EXPECT_NE(ALWAYS_LATE, outcome);
	EXPECT_TRUE(outcome != UNMASKED || !must_mask);
}

static void judge(struct __test_metadata *_metadata, const struct tally *tally)
{
	TH_LOG("%zu of %zu late; 1%% and another %.0f may be", tally->late, tally->windows,
	       tally->allowed);
	EXPECT_TRUE((double)tally->late <= 0.01 * (double)tally->windows + tally->allowed);
	EXPECT_TRUE(tally->longest_us <= 4 * PATIENCE_US + 10 * tally->longest_round_us);
}

TEST(every_probe_masks_and_keeps_to_the_budget)
{
	struct tally tally = {};
	struct client_job *job;
	int fd;

	REQUIRE_GUEST();
	fd = client_open();
	for (unsigned int i = 0; (job = client_small_job(fd, i)); i++)
		check_job(_metadata, job, true, &tally);
	judge(_metadata, &tally);
}

TEST(no_window_grows_with_the_request)
{
	struct tally tally = {};
	int fd;

	REQUIRE_GUEST();
	fd = client_open();
	for (size_t i = 0; i < stress_scale(QUICK_JOBS, ARRAY_SIZE(huge_jobs)); i++)
		check_job(_metadata, client_job(fd, huge_jobs[i].cpus, huge_jobs[i].text), false,
			  &tally);
	judge(_metadata, &tally);
}

TEST_HARNESS_MAIN
