// SPDX-License-Identifier: GPL-2.0
/* The machine changes under a run: a CPU goes, or is taken, or memory runs short. */
#include <sched.h>
#include <signal.h>
#include <sys/sysinfo.h>

#include "client.h"
#include "expect.h"
#include "system.h"

#define HOG_SECONDS 15
/* Beyond the sixteenth of RAM that the module never takes. */
#define HEADROOM_MIB 170

static const struct {
	unsigned int cpus;
	const char *text;
} jobs[] = {
	{ 1, QUICK_JOB },
	{ 2, ENDLESS_JOB },
	{ 2, "ring test=rtt" },
	{ 2, "tasks sync=mutex shared=yes hold=10000000" },
};

/* Each of the jobs has a lane on the last CPU. */
static struct client_job *start_job(struct __test_metadata *_metadata, unsigned int round,
				    unsigned int timeout_ms)
{
	struct client_job *job = client_job(client_open(), jobs[round % ARRAY_SIZE(jobs)].cpus,
					    jobs[round % ARRAY_SIZE(jobs)].text);

	job->setup.timeout_ms = timeout_ms;
	ASSERT_EQ(0, client_start(job))
	TH_LOG("%s", job->error.text);
	return job;
}

TEST(unplugging_a_cpu_ends_the_run)
{
	unsigned int last = cpu_count() - 1;

	REQUIRE_GUEST();
	for (unsigned int round = 0; round < stress_scale(3, 20); round++) {
		struct client_job *job = start_job(_metadata, round, 30000);
		pid_t child = client_spawn(job);

		ASSERT_EQ(0, cpu_set_online(last, false));
		EXPECT_EQ(-ENODEV, client_reap(child));
		EXPECT_EQ(-ENODEV, client_finish(job));
		EXPECT_SAYS(job->error.text, "went offline");
		ASSERT_EQ(0, cpu_set_online(last, true));
		close(job->fd);
	}
	EXPECT_TRUE(client_works());
}

/* Whether ordinary tasks now get nothing at all of a CPU that a real-time task wants. */
static bool set_starving(unsigned int cpu, bool starving)
{
	char *server = text_format("/sys/kernel/debug/sched/fair_server/cpu%u/runtime", cpu);

	file_write("/proc/sys/kernel/sched_rt_runtime_us", starving ? "-1" : "950000");
	return !access(server, F_OK) && !file_write(server, starving ? "0" : "50000000");
}

static pid_t hog(unsigned int cpu)
{
	const struct sched_param lowest = { .sched_priority = 1 };
	double end = seconds_now() + HOG_SECONDS;
	pid_t child = fork();
	cpu_set_t set;

	while (!child && seconds_now() < end)
		continue;
	if (!child)
		_exit(0);
	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	if (sched_setaffinity(child, sizeof(set), &set) ||
	    sched_setscheduler(child, SCHED_FIFO, &lowest))
		abort();
	return child;
}

/* Gives how the run ended. It has, and its threads are gone, while the hog still runs. */
static int run_beside_hog(struct __test_metadata *_metadata, unsigned int round, bool killed)
{
	struct client_job *job = start_job(_metadata, round, killed ? 30000 : 500);
	pid_t child, taker;
	cpu_set_t all;
	int end;

	sched_getaffinity(0, sizeof(all), &all);
	ASSERT_EQ(0, run_only_on(0));
	child = client_spawn(job);
	taker = hog(cpu_count() - 1);
	if (killed) {
		usleep(50000);
		kill(child, SIGKILL);
	}
	end = client_reap(child);
	client_finish(job);
	close(job->fd);
	EXPECT_EQ(0, worker_count());
	kill(taker, SIGKILL);
	EXPECT_EQ(SIGKILL, client_reap(taker));
	sched_setaffinity(0, sizeof(all), &all);
	return end;
}

TEST(a_real_time_task_takes_a_lanes_cpu)
{
	bool starving;

	REQUIRE_GUEST();
	starving = set_starving(cpu_count() - 1, true);
	for (unsigned int round = 0; round < stress_scale(4, 24); round++)
		EXPECT_EQ(SIGKILL, run_beside_hog(_metadata, round, true));
	/* Where the kernel keeps a share for ordinary tasks, a lone lane gets by on that. */
	TH_LOG("ordinary tasks %s", starving ? "starve" : "may keep a share");
	EXPECT_EQ(-ETIMEDOUT, run_beside_hog(_metadata, starving ? 0 : 2, false));
	set_starving(cpu_count() - 1, false);
	EXPECT_TRUE(client_works());
}

static __u64 word_for(size_t page)
{
	return page * 0x9e3779b97f4a7c15ULL + 1;
}

TEST(under_memory_pressure_regions_are_refused_and_nothing_is_killed)
{
	size_t size, step = getpagesize() / sizeof(__u64);
	struct client_job *job;
	unsigned int intact = 0;
	__u64 *filler;

	REQUIRE_GUEST();
	job = start_job(_metadata, 0, 30000);
	size = (free_mib(-1) - HEADROOM_MIB) * MIB - get_phys_pages() / 16 * getpagesize();
	filler = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	ASSERT_NE(MAP_FAILED, filler);
	madvise(filler, size, MADV_HUGEPAGE);
	for (size_t at = 0; at < size / sizeof(__u64); at += step)
		filler[at] = word_for(at);

	/* Ranges now have to be cleared of this process's pages. */
	for (__u32 round = 0; round < stress_scale(2, 9); round++) {
		struct kaliper_alloc region = { .size = 12 * MIB, .contiguous = round % 3 };
		__u32 last = job->needs->id;
		int err;

		while (!(err = client_call(job->fd, KALIPER_ALLOC, &region)))
			last = region.id;
		EXPECT_EQ(-ENOMEM, err);
		EXPECT_TRUE(last > job->needs->id || region.contiguous == KALIPER_CONTIGUOUS_YES);
		EXPECT_LE(24, free_mib(-1));
		EXPECT_EQ(0, client_run(job, 4));
		while (last > job->needs->id)
			EXPECT_EQ(0, client_free(job->fd, last--));
	}
	for (size_t at = 0; at < size / sizeof(__u64); at += step)
		intact += filler[at] == word_for(at);
	EXPECT_EQ(size / getpagesize(), intact);
}

/* The kernel's watchdogs are on, and the harness fails a guest in which one barks. */
TEST(workers_on_every_cpu_leave_room_for_others)
{
	unsigned int seconds = stress_scale(2, 60), turns = 0;
	struct client_job *job;
	pid_t child;

	REQUIRE_GUEST();
	job = client_job(client_open(), cpu_count(), "bandwidth op=copy size=4M");
	ASSERT_EQ(0, client_start(job));
	child = client_spawn(job);
	close(job->fd);
	for (double end = seconds_now() + seconds; seconds_now() < end; turns++) {
		ASSERT_EQ(0, run_only_on(turns % job->setup.cpu_count));
		usleep(1000);
	}
	EXPECT_LT(2 * seconds, turns);
	kill(child, SIGKILL);
	EXPECT_EQ(SIGKILL, client_reap(child));
	EXPECT_EQ(0, worker_count());
}

TEST_HARNESS_MAIN
