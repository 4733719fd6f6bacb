// SPDX-License-Identifier: GPL-2.0
/*
 * Threads make random calls on one file, valid and invalid, while signals rain on
 * them. Jobs come from KALIPER_DESCRIBE, so a new probe is driven too.
 */
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/ioctl.h>

#include "client.h"
#include "expect.h"
#include "system.h"

#undef TEST_TIMEOUT_DEFAULT
#define TEST_TIMEOUT_DEFAULT 720

#define THREADS 4
#define COMMANDS (_IOC_NR(KALIPER_CHANNEL) + 1)
#define MAX_PROBES 32
#define MAX_SAMPLES 65536
#define UNMAPPED 8

struct driver {
	pthread_t thread;
	unsigned short random[3];
	struct client_job *job;
	void *samples, *trips;
};

static struct probe {
	struct kaliper_describe itself, params[KALIPER_MAX_ARGS];
	unsigned int param_count;
} probes[MAX_PROBES];

static unsigned int probe_count, cpus, wanted_calls, wanted_runs;
static atomic_uint calls, successes[COMMANDS], surprises, working;
static int shared;

static unsigned int below(struct driver *driver, unsigned int limit)
{
	return nrand48(driver->random) % limit;
}

static bool one_in(struct driver *driver, unsigned int times)
{
	return !below(driver, times);
}

static __u32 awkward(struct driver *driver)
{
	static const __u32 values[] = { 0,    1,    2,	   3,	    4,	      7,      63,  64, 255,
					4095, 4096, 65536, INT_MAX, 1U << 31, -4096U, -2U, -1U };

	return values[below(driver, ARRAY_SIZE(values))];
}

/* Spoils one word of the first @size bytes. */
static void spoil(struct driver *driver, void *request, size_t size)
{
	((__u32 *)request)[below(driver, size / sizeof(__u32))] = awkward(driver);
}

/* A spoiled address must not happen to be one of this program's. */
static void keep_or_unmap(__u64 *address, const void *good)
{
	*address = *address == (uintptr_t)good ? *address : UNMAPPED;
}

/* No job is asked to corrupt its data, so EIO is a surprise too. */
static int call(int fd, unsigned long command, void *request, const struct kaliper_error *error)
{
	static const int expected[] = { 0,	   EINVAL, EOPNOTSUPP, EBUSY, ENOMEM,
					ETIMEDOUT, EFAULT, ENOENT,     EINTR, ENODEV };
	int err = client_call(fd, command, request);
	bool known = false;

	for (size_t i = 0; i < ARRAY_SIZE(expected); i++)
		known |= err == -expected[i];
	if (!known || !memchr(error->text, 0, sizeof(error->text))) {
		fprintf(stderr, "ioctl %lu: %s: %.256s\n", _IOC_NR(command), strerror(-err),
			error->text);
		surprises++;
	}
	calls++;
	successes[_IOC_NR(command)] += !err;
	return err;
}

#define CALL(fd, command, request) call(fd, command, request, &(request)->error)
#define INPUTS(type) offsetof(struct type, error)

static void choose_word(struct driver *driver, const char *words, struct kaliper_value *value)
{
	const char *word = words;

	/* Each word in turn replaces the choice, which leaves them equally likely. */
	for (unsigned int seen = 2; (words = strchr(words, ',')); seen++) {
		words++;
		word = one_in(driver, seen) ? words : word;
	}
	snprintf(value->word, sizeof(value->word), "%.*s", (int)strcspn(word, ","), word);
}

static void choose_value(struct driver *driver, const struct kaliper_describe *param,
			 struct kaliper_value *value)
{
	__u64 number = 1 + below(driver, 1U << below(driver, 20));

	*value = (struct kaliper_value){};
	memcpy(value->name, param->name, sizeof(value->name));
	if (!param->max || (param->words[0] && one_in(driver, 3))) {
		choose_word(driver, param->words, value);
		return;
	}
	if (one_in(driver, 24))
		number = param->max;
	else if (param->min > 1 && !one_in(driver, 3))
		number -= number % param->min;
	value->number = number < param->min ? param->min :
			number > param->max ? param->min + number % (param->max - param->min + 1) :
					      number;
}

static void choose_job(struct driver *driver)
{
	const struct probe *probe = &probes[below(driver, probe_count)];
	unsigned int first = below(driver, cpus);
	struct client_job *job = driver->job;
	struct kaliper_setup *setup = &job->setup;

	*setup = (struct kaliper_setup){
		.args = (uintptr_t)job->args,
		.cpus = (uintptr_t)job->cpus,
		.needs = (uintptr_t)job->needs,
		.cpu_count = probe->itself.max > 1 ?
				     2 - (probe->itself.min < 2 && one_in(driver, 2)) :
				     1,
		.need_count = CLIENT_MAX_NEEDS,
		.event_count = one_in(driver, 4),
		.seed = nrand48(driver->random),
		.cache_size = 1ULL << below(driver, 20),
		.line_size = 64 << below(driver, 3),
		.timeout_ms = 1 + below(driver, 500),
		.quiet = below(driver, 3),
		.fault = one_in(driver, 32) ? KALIPER_FAULT_ABSENT : KALIPER_FAULT_NONE,
		.flags = below(driver, 2),
	};
	memcpy(setup->probe, probe->itself.name, sizeof(setup->probe));
	for (unsigned int i = 0; i < setup->cpu_count; i++)
		job->cpus[i] = (first + i) % cpus;
	for (unsigned int i = 0; i < probe->param_count; i++) {
		if (!strcmp(probe->params[i].name, "size") || one_in(driver, 2))
			choose_value(driver, &probe->params[i], &job->args[setup->arg_count++]);
	}
}

static void spoil_job(struct driver *driver)
{
	struct client_job *job = driver->job;

	if (one_in(driver, 2))
		spoil(driver, &job->setup, INPUTS(kaliper_setup));
	else if (one_in(driver, 4))
		spoil(driver, job->cpus, 2 * sizeof(*job->cpus));
	else
		spoil(driver, job->args, 2 * sizeof(*job->args));
	keep_or_unmap(&job->setup.args, job->args);
	keep_or_unmap(&job->setup.cpus, job->cpus);
	keep_or_unmap(&job->setup.needs, job->needs);
	if (job->setup.fault == KALIPER_FAULT_CORRUPT)
		job->setup.fault = KALIPER_FAULT_NONE;
}

static __u32 allocate(struct driver *driver, int fd, __u64 size, bool spoiled)
{
	struct kaliper_alloc region = { .size = size };

	if (one_in(driver, 4)) {
		region.contiguous = below(driver, 3);
		region.pages = below(driver, 3);
		region.cache = one_in(driver, 2) ? below(driver, 4) : 0;
	}
	for (int i = 0; spoiled && i < 3; i++)
		spoil(driver, &region, INPUTS(kaliper_alloc));
	return CALL(fd, KALIPER_ALLOC, &region) ? 0 : region.id;
}

static void release(int fd, __u32 id)
{
	struct kaliper_free request = { .id = id };

	CALL(fd, KALIPER_FREE, &request);
}

static void run(struct driver *driver, int fd, bool spoiled)
{
	struct kaliper_run request = { .samples = (uintptr_t)driver->samples,
				       .trips = (uintptr_t)driver->trips,
				       .windows = 1 + below(driver, 4),
				       .trip_room = below(driver, 64),
				       .limit_us = 1000 };

	if (spoiled)
		spoil(driver, &request, INPUTS(kaliper_run));
	keep_or_unmap(&request.samples, driver->samples);
	keep_or_unmap(&request.trips, driver->trips);
	CALL(fd, KALIPER_RUN, &request);
}

static void finish(int fd)
{
	struct kaliper_finish request = {};

	CALL(fd, KALIPER_FINISH, &request);
}

/* Jobs in their right order, two on the same regions, so that the second meets what the first left. */
static void measure(struct driver *driver)
{
	struct client_job *job = driver->job;
	__u32 ids[CLIENT_MAX_NEEDS] = {};

	for (int round = 0; round < 2; round++) {
		choose_job(driver);
		if (CALL(shared, KALIPER_PLAN, &job->setup))
			continue;
		job->setup.need_count = job->setup.needed;
		for (__u32 i = 0; i < job->setup.needed; i++) {
			__u64 size = job->needs[i].size + 8192;

			ids[i] = ids[i] ?:
					  allocate(driver, shared, size < MIB / 4 ? MIB / 4 : size,
						   false);
			job->needs[i].id = ids[i];
			job->needs[i].offset = 4096ULL * below(driver, 3);
		}
		if (!CALL(shared, KALIPER_SETUP, &job->setup)) {
			run(driver, shared, false);
			finish(shared);
		}
	}
	for (size_t i = 0; i < ARRAY_SIZE(ids); i++)
		release(shared, ids[i]);
}

static void ask(struct driver *driver, int fd)
{
	struct kaliper_describe describe = { .probe = below(driver, probe_count + 1),
					     .subject = below(driver, 4),
					     .index = below(driver, 8) };
	struct kaliper_channel channel = { .index = awkward(driver),
					   .reserved = one_in(driver, 4) };
	struct kaliper_info info = {};

	if (one_in(driver, 4))
		spoil(driver, &describe, INPUTS(kaliper_describe));
	CALL(fd, KALIPER_DESCRIBE, &describe);
	if (one_in(driver, 4))
		CALL(fd, KALIPER_CHANNEL, &channel);
	if (one_in(driver, 4))
		CALL(fd, KALIPER_INFO, &info);
}

/* One call out of its order, which may well cut across another thread's job. */
static void meddle(struct driver *driver, int fd)
{
	struct client_job *job = driver->job;
	unsigned int choice = below(driver, 100);

	if (choice < 30) {
		ask(driver, fd);
	} else if (choice < 80) {
		choose_job(driver);
		if (choice % 2)
			spoil_job(driver);
		if (!CALL(fd, KALIPER_PLAN, &job->setup) && one_in(driver, 2))
			job->setup.need_count = job->setup.needed;
		if (one_in(driver, 2))
			spoil(driver, &job->needs->id, 3 * sizeof(__u32));
		CALL(fd, KALIPER_SETUP, &job->setup);
	} else if (choice < 88) {
		release(fd, allocate(driver, fd, awkward(driver), true));
	} else if (choice < 93) {
		release(fd, awkward(driver));
	} else if (choice < 98) {
		run(driver, fd, true);
	} else {
		finish(fd);
	}
}

static void *drive(void *arg)
{
	struct driver *driver = arg;

	while (calls < wanted_calls || successes[_IOC_NR(KALIPER_RUN)] < wanted_runs) {
		int other;

		if (one_in(driver, 200)) {
			measure(driver);
		} else if (one_in(driver, 50)) {
			other = client_open();
			meddle(driver, other);
			/* This closes the shared file, perhaps under a call. */
			if (one_in(driver, 20))
				dup2(other, shared);
			close(other);
		} else {
			meddle(driver, shared);
		}
	}
	working--;
	return NULL;
}

static void describe_probes(void)
{
	for (struct probe *probe = probes; probe < probes + MAX_PROBES; probe++, probe_count++) {
		probe->itself.probe = probe_count;
		if (client_call(shared, KALIPER_DESCRIBE, &probe->itself))
			return;
		for (; probe->param_count < KALIPER_MAX_ARGS; probe->param_count++) {
			struct kaliper_describe *param = &probe->params[probe->param_count];

			*param = (struct kaliper_describe){ .probe = probe_count,
							    .subject = KALIPER_SUBJECT_PARAM,
							    .index = probe->param_count };
			if (client_call(shared, KALIPER_DESCRIBE, param))
				break;
		}
	}
}

static void start_driver(struct driver *driver, unsigned long long seed)
{
	*driver = (struct driver){
		.random = { seed, seed >> 16, seed >> 32 },
		.job = client_job(shared, 1, QUICK_JOB),
		.samples = must(calloc(MAX_SAMPLES, sizeof(struct kaliper_sample))),
		.trips = must(calloc(KALIPER_MAX_TRIPS, sizeof(__u64))),
	};
	working++;
	if (pthread_create(&driver->thread, NULL, drive, driver))
		abort();
}

TEST(random_calls_leave_nothing_behind)
{
	struct driver drivers[THREADS];

	REQUIRE_GUEST();
	wanted_calls = stress_scale(10000, 200000);
	wanted_runs = stress_scale(10, 200);
	cpus = cpu_count();
	shared = client_open();
	describe_probes();
	ASSERT_EQ(0, file_write(QUOTA_MB, "32"));
	interrupt_calls_with(SIGUSR1);

	for (int i = 0; i < THREADS; i++)
		start_driver(&drivers[i], stress_seed() * THREADS + i);
	/* This is also what ends the jobs that would take hours. */
	for (int i = 0; working; i++) {
		usleep(100000);
		pthread_kill(drivers[i % THREADS].thread, SIGUSR1);
	}
	for (int i = 0; i < THREADS; i++)
		pthread_join(drivers[i].thread, NULL);
	close(shared);

	TH_LOG("seed %llu: %u calls; %u jobs were set up, and %u runs succeeded", stress_seed(),
	       calls, successes[_IOC_NR(KALIPER_SETUP)], successes[_IOC_NR(KALIPER_RUN)]);
	EXPECT_EQ(0, (unsigned int)surprises);
	EXPECT_EQ(32 * MIB, client_available(client_open()));
	EXPECT_EQ(0, file_write(QUOTA_MB, "0"));
	EXPECT_EQ(0, worker_count());
	EXPECT_TRUE(client_works());
}

TEST_HARNESS_MAIN
