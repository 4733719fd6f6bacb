// SPDX-License-Identifier: GPL-2.0
#include "host.h"
#include "interrupt.h"
#include "machine/topology.h"

struct host_thread {
	pthread_t id;
	void (*fn)(void *arg);
	void *arg;
};

bool host_cpu_online(u32 cpu)
{
	return topology_cpu_online(cpu);
}

bool host_cpu_allowed(u32 cpu)
{
	return topology_cpu_allowed(cpu);
}

bool host_interrupted(void)
{
	return interrupt_seen();
}

static void *thread_main(void *arg)
{
	const struct host_thread *thread = arg;

	thread->fn(thread->arg);
	return NULL;
}

int host_thread_start(struct host_thread **started, u32 cpu, void (*fn)(void *), void *arg)
{
	struct host_thread *thread = malloc(sizeof(*thread));
	cpu_set_t *set = CPU_ALLOC(cpu + 1);
	size_t size = CPU_ALLOC_SIZE(cpu + 1);
	pthread_attr_t attributes;
	int err = ENOMEM;

	if (thread && set) {
		*thread = (struct host_thread){ .fn = fn, .arg = arg };
		CPU_ZERO_S(size, set);
		CPU_SET_S(cpu, size, set);
		pthread_attr_init(&attributes);
		err = pthread_attr_setaffinity_np(&attributes, size, set) ?:
			      pthread_create(&thread->id, &attributes, thread_main, thread);
		pthread_attr_destroy(&attributes);
	}
	CPU_FREE(set);
	if (err)
		free(thread);
	else
		*started = thread;
	return -err;
}

bool host_thread_is_on(u32 cpu)
{
	return sched_getcpu() == (int)cpu;
}

void host_thread_unbind(struct host_thread *thread)
{
	hwloc_set_thread_cpubind(topology(), thread->id, topology_allowed(), 0);
}

void host_thread_join(struct host_thread *thread)
{
	pthread_join(thread->id, NULL);
	free(thread);
}

bool wait_for_completion_timeout(struct completion *completion, unsigned int ms)
{
	struct timespec until;

	clock_gettime(CLOCK_REALTIME, &until);
	until.tv_nsec += ms * NSEC_PER_MSEC;
	until.tv_sec += until.tv_nsec / NSEC_PER_SEC;
	until.tv_nsec %= NSEC_PER_SEC;
	return !sem_timedwait(&completion->count, &until);
}

void kaliper_wait_idle(struct completion *completion)
{
	while (sem_wait(&completion->count))
		continue;
}
