// SPDX-License-Identifier: GPL-2.0
/* Callers that are killed, compete, share a file or unload the module, all in mid-run. */
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <sys/param.h>

#include "client.h"
#include "expect.h"
#include "system.h"

#define CALLERS 3
#define SIGNAL_AFTER_US 50000

FIXTURE(callers)
{
	bool began;
};

FIXTURE_SETUP(callers)
{
	REQUIRE_GUEST();
	self->began = true;
	srandom(stress_seed());
}

FIXTURE_TEARDOWN(callers)
{
	if (!self->began)
		return;
	EXPECT_EQ(0, worker_count());
	EXPECT_TRUE(client_works());
}

TEST_F(callers, a_signal_ends_a_run_within_100_ms)
{
	static const char *const jobs[] = { QUICK_JOB, ENDLESS_JOB,
					    "tasks sync=mutex shared=yes hold=10000000" };
	int fd = client_open();

	interrupt_calls_with(SIGALRM);
	for (size_t i = 0; i < ARRAY_SIZE(jobs); i++) {
		double least = 1e9;

		/* The emulator's pauses only ever add, so the quickest try is the module's time. */
		for (int try = 0; try < 30 && least > 0.1; try++) {
			struct client_job *job = client_job(fd, i ? 2 : 1, jobs[i]);
			double due;
			int err;

			ASSERT_EQ(0, client_start(job));
			due = seconds_now() + SIGNAL_AFTER_US / 1e6;
			/* One that comes between two calls is simply handled, so more follow. */
			ualarm(SIGNAL_AFTER_US, SIGNAL_AFTER_US);
			do {
				err = client_run(job, KALIPER_MAX_WINDOWS);
			} while (!err);
			least = MIN(least, seconds_now() - due);
			ualarm(0, 0);
			ASSERT_EQ(-EINTR, err);
			client_finish(job);
		}
		EXPECT_TRUE(least <= 0.1)
		TH_LOG("%s took %.3f s", jobs[i], least);
	}
	close(fd);
}

static void measure_for_ever(unsigned int round)
{
	static const char *const jobs[] = { "latency size=48M", "ring test=rtt", ENDLESS_JOB,
					    "tasks sync=yield tasks=16", "offload size=1M" };
	struct client_job *job = client_job(client_open(), round % ARRAY_SIZE(jobs) ? 2 : 1,
					    jobs[round % ARRAY_SIZE(jobs)]);

	job->place.contiguous = round % 3;
	job->place.pages = round % 2 ? KALIPER_PAGES_BASE : KALIPER_PAGES_AUTO;
	while (!client_measure(job))
		continue;
	fprintf(stderr, "%s: %s\n", job->setup.probe, job->error.text);
}

TEST_F(callers, a_kill_at_any_moment_frees_everything)
{
	int watcher = client_open();

	ASSERT_EQ(0, file_write(QUOTA_MB, "64"));
	for (unsigned int round = 0; round < stress_scale(10, 120); round++) {
		pid_t child = fork();

		if (!child) {
			measure_for_ever(round);
			_exit(1);
		}
		usleep(random() % (1000 << random() % 10));
		kill(child, SIGKILL);
		EXPECT_EQ(SIGKILL, client_reap(child));
		EXPECT_EQ(64 * MIB, client_available(watcher));
	}
	EXPECT_EQ(0, file_write(QUOTA_MB, "0"));
}

/* Measures @times times, on @fd or on a file of its own. Nothing but being second may stop it. */
static pid_t compete(int fd, unsigned int times)
{
	pid_t child = fork();

	if (child)
		return child;
	while (times) {
		struct client_job *job = client_job(fd < 0 ? client_open() : fd, 1,
						    "bandwidth op=copy");
		int err = client_provide(job) ?: client_call(job->fd, KALIPER_SETUP, &job->setup);

		if (!err) {
			err = client_run(job, 2) ?: client_finish(job);
			times--;
		} else if (err == -EBUSY) {
			err = 0;
			client_free(job->fd, job->needs->id);
		}
		if (err)
			_exit(-err);
		if (fd < 0)
			close(job->fd);
		usleep(1000 + random() % 4000);
	}
	_exit(ECANCELED);
}

static void race(struct __test_metadata *_metadata, int fd)
{
	pid_t children[CALLERS];

	for (int i = 0; i < CALLERS; i++)
		children[i] = compete(fd, stress_scale(4, 40));
	for (int i = 0; i < CALLERS; i++)
		EXPECT_EQ(-ECANCELED, client_reap(children[i]));
}

TEST_F(callers, competing_files_take_turns)
{
	race(_metadata, -1);
}

TEST_F(callers, processes_that_share_a_file_take_turns)
{
	int fd = client_open();

	race(_metadata, fd);
	close(fd);
}

TEST_F(callers, one_that_waits_for_a_shared_file_can_be_killed)
{
	struct client_job *job = client_job(client_open(), 2, ENDLESS_JOB);
	pid_t runner, waiter;

	ASSERT_EQ(0, client_start(job));
	runner = client_spawn(job);
	waiter = fork();
	if (!waiter)
		_exit(-client_finish(job));
	close(job->fd);
	while (!strchr("SZ", process_state(waiter)))
		usleep(1000);
	kill(waiter, SIGKILL);
	EXPECT_EQ(SIGKILL, client_reap(waiter));
	EXPECT_EQ(2, worker_count());
	kill(runner, SIGKILL);
	EXPECT_EQ(SIGKILL, client_reap(runner));
}

static pid_t knock_for_ever(void)
{
	pid_t child = fork();

	if (child)
		return child;
	for (;;) {
		int fd = open(KALIPER_DEVICE, O_RDWR);

		client_available(fd);
		close(fd);
		usleep(5000);
	}
}

TEST_F(callers, the_module_stays_for_a_run_and_then_goes)
{
	pid_t knocker = knock_for_ever();

	for (unsigned int cycle = 0; cycle < stress_scale(5, 100); cycle++) {
		struct client_job *job = client_job(client_open(), 1, QUICK_JOB);
		pid_t child;
		int err;

		EXPECT_EQ(0, client_start(job));
		child = client_spawn(job);
		close(job->fd);
		EXPECT_EQ(-EWOULDBLOCK, module_unload("kaliper"));
		/* The unloading races with the last close. */
		kill(child, SIGKILL);
		while ((err = module_unload("kaliper")) == -EWOULDBLOCK)
			sched_yield();
		EXPECT_EQ(0, err);
		EXPECT_EQ(SIGKILL, client_reap(child));
		EXPECT_EQ(0, module_load("kaliper", ""));
	}
	kill(knocker, SIGKILL);
	EXPECT_EQ(SIGKILL, client_reap(knocker));
}

TEST_HARNESS_MAIN
