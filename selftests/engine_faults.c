// SPDX-License-Identifier: GPL-2.0
/*
 * Each allocation and thread of a job fails in turn, in the tool's copy of the engine.
 * stress_faults.c does the same to the module, on a kernel that can inject faults.
 */
#include <stdatomic.h>

#include "backend/backend.h"
#include "client.h"
#include "clock.h"
#include "kselftest_harness.h"
#include "machine/topology.h"
#include "measure.h"
#include "probe.h"

/* The linker sends the program's own calls here; those of its libraries pass by. */
__typeof__(malloc) __real_malloc;
__typeof__(calloc) __real_calloc;
__typeof__(free) __real_free;
__typeof__(pthread_create) __real_pthread_create;

#define MOST_LIVE 64

static atomic_int countdown;
static void *_Atomic live[MOST_LIVE];
static bool counting;

static bool is_due(void)
{
	return counting && --countdown == 0;
}

static void replace_live(void *from, void *to)
{
	for (size_t i = 0; counting && from != to && i < MOST_LIVE; i++) {
		if (atomic_compare_exchange_strong(&live[i], &(void *){ from }, to))
			return;
	}
}

static void *noted(void *memory)
{
	replace_live(NULL, memory);
	return memory;
}

void *__wrap_malloc(size_t size)
{
	return is_due() ? NULL : noted(__real_malloc(size));
}

void *__wrap_calloc(size_t count, size_t size)
{
	return is_due() ? NULL : noted(__real_calloc(count, size));
}

void __wrap_free(void *memory)
{
	replace_live(memory, NULL);
	__real_free(memory);
}

int __wrap_pthread_create(pthread_t *id, const pthread_attr_t *attributes, void *(*fn)(void *),
			  void *arg)
{
	return is_due() ? EAGAIN : __real_pthread_create(id, attributes, fn, arg);
}

static size_t live_count(void)
{
	size_t count = 0;

	for (size_t i = 0; i < MOST_LIVE; i++)
		count += !!live[i];
	return count;
}

/* Every call of a measurement. Closing is left to clean up after the one that fails. */
static int measure(struct client_job *job)
{
	struct kaliper_sample samples[CLIENT_MAX_CPUS];
	struct kaliper_run run = { .samples = (uintptr_t)samples, .windows = 1 };
	struct backend backend = { .fd = -1 };
	int err;

	job->setup.need_count = CLIENT_MAX_NEEDS;
	err = backend_call(&backend, KALIPER_PLAN, &job->setup);
	job->setup.need_count = job->setup.needed;
	for (u32 i = 0; !err && i < job->setup.need_count; i++) {
		struct kaliper_alloc region = { .size = job->needs[i].size,
						.pages = KALIPER_PAGES_BASE,
						.node = topology_cpu_memory_node(job->cpus[0]) };

		err = backend_call(&backend, KALIPER_ALLOC, &region);
		job->needs[i].id = region.id;
	}
	err = err ?: backend_call(&backend, KALIPER_SETUP, &job->setup);
	err = err ?: backend_call(&backend, KALIPER_RUN, &run);
	err = err ?: backend_call(&backend, KALIPER_FINISH, &(struct kaliper_finish){});
	backend_close(&backend);
	return err;
}

static void fail_in_turn(struct __test_metadata *_metadata, struct client_job *job)
{
	int nth = 0, failures = 0;

	ASSERT_EQ(0, measure(job));
	do {
		int err;

		countdown = ++nth;
		counting = true;
		err = measure(job);
		counting = false;
		failures += !!err;
		ASSERT_TRUE(!err || (countdown <= 0 && (err == -ENOMEM || err == -EAGAIN)))
		TH_LOG("%s: fault %d gave %s", job->setup.probe, nth, strerror(-err));
		ASSERT_EQ(0, live_count())
		TH_LOG("%s: fault %d leaked", job->setup.probe, nth);
	} while (countdown <= 0);
	EXPECT_LT(10, failures);
}

TEST(a_job_that_fails_anywhere_leaves_nothing_and_frees_the_machine)
{
	const struct kaliper_probe *probe;

	kaliper_clock_measure();
	for (unsigned int i = 0; (probe = kaliper_probe_at(i)); i++) {
		struct client_job *job = client_small_job(-1, i);

		for (unsigned int lane = 0; lane < probe->min_cpus; lane++)
			job->cpus[lane] = allowed_cpu((int)lane);
		if (allowed_cpu((int)probe->min_cpus - 1) >= 0)
			fail_in_turn(_metadata, job);
	}
}

TEST_HARNESS_MAIN
