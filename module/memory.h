/* SPDX-License-Identifier: GPL-2.0 */
/* The memory behind a region. It outlives the region while a DMA engine holds a reference. */
#ifndef KALIPER_MEMORY_H
#define KALIPER_MEMORY_H

#include <linux/kref.h>
#include <linux/list.h>

#include "error.h"
#include "region.h"

enum kaliper_backing {
	KALIPER_BACKING_NONE,
	KALIPER_BACKING_RANGE, /* single pages in a row */
	KALIPER_BACKING_VMALLOC,
	KALIPER_BACKING_PAGES, /* single pages, in @pages */
	KALIPER_BACKING_DEVICE,
};

struct host_memory {
	struct kref references;
	enum kaliper_backing backing;
	u64 size;
	phys_addr_t start; /* unless it is scattered */
	void *address;
	void *alias; /* from vmap() */
	struct page **pages;
	u64 retyped; /* bytes from @start whose direct mapping may not be write-back */

	/* Of device memory; pci.c has the lock. */
	struct list_head on_card;
	struct kaliper_region *region;
	void __iomem *io;
};

static inline void kaliper_memory_get(struct host_memory *memory)
{
	kref_get(&memory->references);
}

/* May sleep. */
void kaliper_memory_put(struct host_memory *memory);

/* Gives the physical address of @offset, and how many of @bytes follow on from it. */
u64 kaliper_memory_run(const struct host_memory *memory, u64 offset, u64 bytes, phys_addr_t *start);

/* Ways to back memory->size bytes on @node. None zeroes; huge pages round the size up. */
int kaliper_contiguous_alloc(struct host_memory *memory, int node, struct kaliper_error *error);
void kaliper_contiguous_free(struct host_memory *memory);
int kaliper_scattered_alloc(struct host_memory *memory, int node, bool huge);
void kaliper_scattered_free(struct host_memory *memory);

/* The smallest page in the mapping of memory->address, or 0 if that is unknown. */
u64 kaliper_mapping_page_size(const struct host_memory *memory);

/* Of contiguous RAM: changes its memory type, and maps it again in base pages if asked. */
int kaliper_mapping_change(struct host_memory *memory, enum kaliper_cache cache, bool base_pages);
void kaliper_mapping_restore(struct host_memory *memory);

#endif
