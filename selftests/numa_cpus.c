// SPDX-License-Identifier: GPL-2.0
/* Jobs of three and four CPUs, and CPUs that cannot be had. */
#include "client.h"
#include "expect.h"
#include "system.h"

static const struct {
	unsigned int cpus;
	const char *text;
} jobs[] = {
	{ 3, "bandwidth op=copy size=48K" },
	{ 4, "bandwidth op=triad size=48K" },
	{ 3, "loaded size=64K reads=50" },
	{ 4, "loaded size=64K delay=idle" },
	{ 3, "barrier algo=dissemination" },
	{ 4, "barrier algo=central late=wait late-cpu=3 polls=2" },
	{ 3, "barrier algo=tree late=notify late-cpu=2" },
	{ 3, "rma test=slice size=1000" },
	{ 4, "rma test=put" },
	{ 3, "tasks sync=spinlock shared=yes" },
	{ 4, "tasks sync=mutex shared=yes tasks=2" },
};

/*
 * A masked window needs all its CPUs running at once, which a host with fewer
 * cores grants only by chance. Unmasked lanes wait for each other instead.
 */
static struct client_job *crowd_job(int fd, size_t index)
{
	struct client_job *job = client_job(fd, jobs[index].cpus, jobs[index].text);

	job->setup.quiet = KALIPER_QUIET_NONE;
	return job;
}

TEST(probes_verify_on_three_and_four_cpus)
{
	int fd;

	REQUIRE_NUMA_GUEST();
	fd = client_open();
	for (size_t i = 0; i < ARRAY_SIZE(jobs); i++) {
		struct client_job *job = crowd_job(fd, i);

		EXPECT_EQ(0, client_start(job) ?: client_run(job, 1) ?: client_finish(job))
		TH_LOG("%s: %s", jobs[i].text, job->error.text);
		ASSERT_LE(jobs[i].cpus, job->setup.lanes);
		for (__u32 lane = 0; lane < job->setup.lanes; lane++)
			EXPECT_NE(0, job->samples[lane].ticks);
	}
}

TEST(every_cpu_of_four_is_masked)
{
	struct client_job *job;

	REQUIRE_NUMA_GUEST();
	job = client_job(client_open(), 4, "bandwidth op=read size=64K");
	ASSERT_EQ(0, client_measure(job))
	TH_LOG("%s", job->error.text);
	for (int lane = 0; lane < 4; lane++) {
		EXPECT_EQ(KALIPER_QUIET_IRQ, job->samples[lane].quiet);
		EXPECT_EQ(0, job->samples[lane].irqs);
	}
}

TEST(c2c_takes_each_pair)
{
	REQUIRE_NUMA_GUEST();
	EXPECT_LE(3, tool_row_count(MEASURE("c2c --cpus 0,2,3 --lines 1 --quiet none"), 0));
}

TEST(corruption_is_caught_on_three_cpus)
{
	int fd;

	REQUIRE_NUMA_GUEST();
	fd = client_open();
	for (size_t i = 0; i < ARRAY_SIZE(jobs); i++) {
		struct client_job *job = crowd_job(fd, i);

		if (jobs[i].cpus != 3)
			continue;
		job->setup.fault = KALIPER_FAULT_CORRUPT;
		EXPECT_EQ(-EIO, client_measure(job))
		TH_LOG("%s: %s", jobs[i].text, job->error.text);
	}
	EXPECT_REFUSED("verification failed",
		       "rma --test slice --size 4K --cpus 0-2 --fault corrupt");
	EXPECT_TRUE(field_true(MEASURE_ROW("rma --test put --size 4K --cpus 0-2 --quiet none"),
			       "verified"));
}

TEST(an_absent_cpu_is_a_time_out)
{
	struct tool_run *run;
	int fd;

	REQUIRE_NUMA_GUEST();
	run = tool_run("barrier --algo tree --cpus 0-2 --mode kernel --fault absent --timeout 0.2");
	EXPECT_EQ(1, run->status);
	EXPECT_SAYS(run->err, "timed out");

	fd = client_open();
	for (__u32 quiet = KALIPER_QUIET_IRQ; quiet <= KALIPER_QUIET_NONE; quiet++) {
		struct client_job *job = client_job(fd, 4, "barrier");

		job->setup.quiet = quiet;
		job->setup.fault = KALIPER_FAULT_ABSENT;
		job->setup.timeout_ms = 200;
		EXPECT_EQ(-ETIMEDOUT, client_measure(job));
	}
	EXPECT_EQ(0, client_measure(crowd_job(fd, 1)));
}

TEST(a_forbidden_cpu_is_refused)
{
	REQUIRE_NUMA_GUEST();
	EXPECT_REFUSED("twice", "ring --test rtt --cpus 2,2");
	ASSERT_EQ(0, run_only_on(2));
	EXPECT_REFUSED("CPU 1", "latency --size 16K --cpus 1");
	EXPECT_REFUSED("CPU", "ring --test rtt");
	EXPECT_STREQ("2", field_string(MEASURE_ROW("latency --size 16K"), "cpus"));
}

TEST(an_offline_cpu_is_refused_and_left_out)
{
	struct client_job *job;
	struct tool_run *all;

	REQUIRE_NUMA_GUEST();
	job = client_job(client_open(), 1, QUICK_JOB);
	job->cpus[0] = 1;
	ASSERT_EQ(0, cpu_set_online(1, false));
	EXPECT_EQ(-EINVAL, client_measure(job));
	EXPECT_SAYS(job->error.text, "CPU 1 is not online");
	EXPECT_REFUSED("CPU 1", "latency --size 16K --cpus 1");
	all = tool_run(
		"bandwidth --op read --method word --size 48K --cpus all --quiet none" BRIEFLY);
	ASSERT_EQ(0, cpu_set_online(1, true));
	EXPECT_STREQ("0,2-3", field_string(tool_row(all, 0, 0), "cpus"));
}

TEST_HARNESS_MAIN
