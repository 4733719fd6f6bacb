// SPDX-License-Identifier: GPL-2.0
/* Regions of RAM: the quota, and the choice of backing. */
#include <linux/module.h>
#include <linux/sizes.h>
#include <linux/vmalloc.h>

#include "memory.h"
#include "pci.h"

static unsigned int quota_mb;
module_param(quota_mb, uint, 0644);
MODULE_PARM_DESC(quota_mb, "MiB that all regions together may take (0: three quarters of RAM)");

/* These pages escape memory cgroups, so the module keeps its own count. */
static atomic64_t charged;

/* What may be taken of @free pages, out of @total, without starving their other users. */
static s64 spare_bytes(unsigned long free, unsigned long total)
{
	return ((s64)free << PAGE_SHIFT) - max_t(s64, (total << PAGE_SHIFT) / 16, SZ_32M);
}

u64 host_memory_available(void)
{
	unsigned long total = totalram_pages();
	s64 quota = (s64)READ_ONCE(quota_mb) * SZ_1M ?: (s64)(total / 4 * 3) << PAGE_SHIFT;

	return max_t(s64,
		     min(quota - atomic64_read(&charged), spare_bytes(si_mem_available(), total)),
		     0);
}

/* alloc_contig_range() heeds no watermark, and would leave tasks bound to the node with nothing. */
static u64 node_available(int node)
{
	static const enum node_stat_item reclaimable[] = { NR_ACTIVE_FILE, NR_INACTIVE_FILE,
							   NR_SLAB_RECLAIMABLE_B };
	pg_data_t *data = NODE_DATA(node);
	unsigned long free = 0, total = 0;

	for (struct zone *zone = data->node_zones; zone < data->node_zones + MAX_NR_ZONES; zone++) {
		free += zone_page_state(zone, NR_FREE_PAGES);
		total += zone_managed_pages(zone);
	}
	/* node_page_state() is not exported. All three are kept in pages. */
	for (size_t i = 0; i < ARRAY_SIZE(reclaimable); i++)
		free += max(atomic_long_read(&data->vm_stat[reclaimable[i]]), 0L);
	return max_t(s64, spare_bytes(free, total), 0);
}

static void drop_backing(struct host_memory *memory)
{
	kaliper_mapping_restore(memory);
	kaliper_contiguous_free(memory);
	kaliper_scattered_free(memory);
	memory->backing = KALIPER_BACKING_NONE;
}

static void release(struct kref *references)
{
	struct host_memory *memory = container_of(references, struct host_memory, references);

	if (memory->backing == KALIPER_BACKING_DEVICE) {
		kaliper_pci_free(memory);
	} else {
		drop_backing(memory);
		atomic64_sub(memory->size, &charged);
	}
	kfree(memory);
}

void kaliper_memory_put(struct host_memory *memory)
{
	kref_put(&memory->references, release);
}

static bool is_scattered(const struct host_memory *memory)
{
	return memory->backing == KALIPER_BACKING_VMALLOC ||
	       memory->backing == KALIPER_BACKING_PAGES;
}

u64 kaliper_memory_run(const struct host_memory *memory, u64 offset, u64 bytes, phys_addr_t *start)
{
	const void *at = memory->address + offset;
	u64 run = PAGE_SIZE - offset_in_page(at);

	if (!is_scattered(memory)) {
		*start = memory->start + offset;
		return bytes;
	}
	*start = PFN_PHYS(vmalloc_to_pfn(at)) + offset_in_page(at);
	while (run < bytes && PFN_PHYS(vmalloc_to_pfn(at + run)) == *start + run)
		run += PAGE_SIZE;
	return min(run, bytes);
}

static int zero(const struct host_memory *memory)
{
	/* Then the page allocator has just done it, as it does on most distributions. */
	if (want_init_on_alloc(GFP_KERNEL))
		return 0;
	for (u64 done = 0; done < memory->size; done += SZ_256K) {
		if (host_interrupted())
			return -EINTR;
		memset(memory->address + done, 0, min_t(u64, memory->size - done, SZ_256K));
		cond_resched();
	}
	return 0;
}

static int check_request(struct kaliper_alloc *request, u64 size)
{
	struct kaliper_error *error = &request->error;
	u64 available = host_memory_available();
	int node = request->node;

	if (node < 0 || node >= MAX_NUMNODES || !node_state(node, N_MEMORY))
		return kaliper_error(error, -EINVAL, "node", "there is no memory on a node %d",
				     node);
	if (request->got_cache != KALIPER_CACHE_WB && !IS_ENABLED(CONFIG_X86_64))
		return kaliper_error(error, -EOPNOTSUPP, "cache",
				     "RAM can be write-combining or uncached only on x86-64");
	if (request->got_cache != KALIPER_CACHE_WB && request->contiguous == KALIPER_CONTIGUOUS_NO)
		return kaliper_error(error, -EOPNOTSUPP, "cache",
				     "write-combining and uncached regions must be contiguous");
	if (size > available)
		return kaliper_error(
			error, -ENOMEM, "size",
			"%llu MiB is too much: free memory and the quota leave %llu MiB",
			DIV_ROUND_UP(size, SZ_1M), available / SZ_1M);
	available = node_available(node);
	if (size > available)
		return kaliper_error(error, -ENOMEM, "size",
				     "%llu MiB is too much: node %d can spare %llu MiB",
				     DIV_ROUND_UP(size, SZ_1M), node, available / SZ_1M);
	return 0;
}

static int find_backing(struct host_memory *memory, struct kaliper_alloc *request)
{
	bool must = request->contiguous == KALIPER_CONTIGUOUS_YES ||
		    request->got_cache != KALIPER_CACHE_WB;
	int err;

	if (request->contiguous != KALIPER_CONTIGUOUS_NO) {
		err = kaliper_contiguous_alloc(memory, request->node, &request->error);
		if (must || err == -EINTR)
			return err;
		/* arm64 maps RAM in base pages, so huge ones have to come from vmalloc. */
		if (!err && (request->pages != KALIPER_PAGES_HUGE ||
			     kaliper_mapping_page_size(memory) != PAGE_SIZE))
			return 0;
		drop_backing(memory);
		memset(&request->error, 0, sizeof(request->error));
	}

	err = kaliper_scattered_alloc(memory, request->node,
				      kaliper_wants_huge(request->pages, memory->size, PMD_SIZE) &&
					      round_up(memory->size, PMD_SIZE) <=
						      host_memory_available());
	if (err == -ENOMEM)
		kaliper_error_set(&request->error, "size", "node %d does not have %llu MiB free",
				  request->node, DIV_ROUND_UP(memory->size, SZ_1M));
	return err;
}

static int alloc_ram(struct host_memory *memory, struct kaliper_alloc *request)
{
	int err;

	if (request->pages == KALIPER_PAGES_HUGE)
		memory->size = round_up(memory->size, PMD_SIZE);
	request->got_cache = request->cache ?: KALIPER_CACHE_WB;
	request->got_node = request->node;
	err = check_request(request, memory->size) ?: find_backing(memory, request);
	/* Only the one file that owns the machine gets here, so checking first is no race. */
	atomic64_add(memory->size, &charged);

	err = err ?: zero(memory);
	if (!err && !is_scattered(memory))
		err = kaliper_mapping_change(memory, request->got_cache,
					     request->pages == KALIPER_PAGES_BASE);
	if (err)
		return err;

	request->got_contiguous = !is_scattered(memory);
	request->page_size = kaliper_mapping_page_size(memory);
	if (request->pages == KALIPER_PAGES_HUGE && request->page_size == PAGE_SIZE)
		return kaliper_error(&request->error, -EOPNOTSUPP, "pages",
				     "this kernel gave no huge mapping for the region");
	return 0;
}

int host_region_alloc(struct kaliper_region *region, struct kaliper_alloc *request)
{
	struct host_memory *memory = kzalloc(sizeof(*memory), GFP_KERNEL);
	int err;

	if (!memory)
		return -ENOMEM;
	kref_init(&memory->references);
	memory->size = region->size;

	region->device = request->device[0];
	if (region->device) {
		memory->backing = KALIPER_BACKING_DEVICE;
		INIT_LIST_HEAD(&memory->on_card);
		err = kaliper_pci_alloc(memory, region, request);
	} else {
		err = alloc_ram(memory, request);
	}
	if (err) {
		kaliper_memory_put(memory);
		return err;
	}

	region->host = memory;
	region->memory = memory->address;
	region->size = memory->size;
	return 0;
}

void host_region_free(struct kaliper_region *region)
{
	if (region->device)
		kaliper_pci_unmap(region->host);
	kaliper_memory_put(region->host);
}
