// SPDX-License-Identifier: GPL-2.0
/* RAM that is contiguous only in its virtual addresses. */
#include <linux/topology.h>
#include <linux/vmalloc.h>
#include <linux/workqueue.h>

#include "memory.h"

#define GFP_GENTLE (GFP_KERNEL | __GFP_NOWARN | __GFP_NORETRY)

static long vmalloc_here(void *arg)
{
	struct host_memory *memory = arg;

	memory->address = vmalloc_huge(round_up(memory->size, PMD_SIZE), GFP_GENTLE);
	return 0;
}

static bool all_on_node(const struct host_memory *memory, int node)
{
	for (u64 at = 0; at < round_up(memory->size, PMD_SIZE); at += PAGE_SIZE) {
		if (page_to_nid(vmalloc_to_page(memory->address + at)) != node)
			return false;
		cond_resched();
	}
	return true;
}

/* vmalloc_huge() alone maps huge pages. It takes no node, but prefers its CPU's. */
static bool alloc_huge(struct host_memory *memory, int node)
{
	unsigned int cpu = cpumask_any_and(cpumask_of_node(node), cpu_online_mask);

	if (cpu >= nr_cpu_ids)
		return false;
	/* In the caller, a fatal signal ends it, and no other CPU has to be free. */
	if (cpu_to_node(raw_smp_processor_id()) == node)
		vmalloc_here(memory);
	else
		work_on_cpu(cpu, vmalloc_here, memory);
	if (memory->address && all_on_node(memory, node)) {
		memory->backing = KALIPER_BACKING_VMALLOC;
		memory->size = round_up(memory->size, PMD_SIZE);
		return true;
	}
	vfree(memory->address);
	return false;
}

static int alloc_single_pages(struct host_memory *memory, int node)
{
	unsigned long count = memory->size >> PAGE_SHIFT;

	memory->pages = kvcalloc(count, sizeof(*memory->pages), GFP_KERNEL | __GFP_NOWARN);
	if (!memory->pages)
		return -ENOMEM;
	memory->backing = KALIPER_BACKING_PAGES;

	for (unsigned long i = 0; i < count; i++) {
		if (host_interrupted())
			return -EINTR;
		memory->pages[i] = alloc_pages_node(node, GFP_GENTLE | __GFP_THISNODE, 0);
		if (!memory->pages[i])
			return -ENOMEM;
		cond_resched();
	}
	memory->alias = vmap(memory->pages, count, VM_MAP, PAGE_KERNEL);
	memory->address = memory->alias;
	return memory->alias ? 0 : -ENOMEM;
}

int kaliper_scattered_alloc(struct host_memory *memory, int node, bool huge)
{
	return huge && alloc_huge(memory, node) ? 0 : alloc_single_pages(memory, node);
}

void kaliper_scattered_free(struct host_memory *memory)
{
	if (memory->backing == KALIPER_BACKING_VMALLOC)
		vfree(memory->address);
	if (memory->backing != KALIPER_BACKING_PAGES)
		return;
	for (u64 i = 0; i < memory->size >> PAGE_SHIFT && memory->pages[i]; i++) {
		__free_page(memory->pages[i]);
		cond_resched();
	}
	kvfree(memory->pages);
}
