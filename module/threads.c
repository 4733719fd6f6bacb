// SPDX-License-Identifier: GPL-2.0
#include <linux/cpu.h>
#include <linux/kthread.h>
#include <linux/sched/signal.h>
#include <linux/sched/task.h>

#include "host.h"

struct host_thread {
	struct task_struct *task;
	void (*fn)(void *arg);
	void *arg;
};

bool host_cpu_online(u32 cpu)
{
	return cpu < nr_cpu_ids && cpu_online(cpu);
}

/* A bound kernel thread ignores cpusets, so the caller's own mask stands in. */
bool host_cpu_allowed(u32 cpu)
{
	return cpumask_test_cpu(cpu, current->cpus_ptr);
}

bool host_interrupted(void)
{
	return signal_pending(current);
}

static int thread_main(void *arg)
{
	const struct host_thread *thread = arg;

	thread->fn(thread->arg);
	return 0;
}

int host_thread_start(struct host_thread **started, u32 cpu, void (*fn)(void *), void *arg)
{
	struct host_thread *thread = kmalloc(sizeof(*thread), GFP_KERNEL);
	struct task_struct *task;

	if (!thread)
		return -ENOMEM;
	thread->fn = fn;
	thread->arg = arg;
	task = kthread_create_on_node(thread_main, thread, cpu_to_node(cpu), "kaliper/%u", cpu);
	if (IS_ERR(task)) {
		kfree(thread);
		return PTR_ERR(task);
	}
	/* It may have ended by the time that it is joined. */
	thread->task = get_task_struct(task);
	kthread_bind(task, cpu);
	wake_up_process(task);
	*started = thread;
	return 0;
}

bool host_thread_is_on(u32 cpu)
{
	return cpumask_equal(current->cpus_ptr, cpumask_of(cpu)) && raw_smp_processor_id() == cpu;
}

/* To the caller's own CPU, as no load balancer would fetch it from an isolated one. */
void host_thread_unbind(struct host_thread *thread)
{
	set_cpus_allowed_ptr(thread->task, cpumask_of(raw_smp_processor_id()));
}

void host_thread_join(struct host_thread *thread)
{
	/* It has yet to exit, and its CPU may be taken from it before it does. */
	set_cpus_allowed_ptr(thread->task, cpu_online_mask);
	kthread_stop(thread->task);
	put_task_struct(thread->task);
	kfree(thread);
}
