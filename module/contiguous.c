// SPDX-License-Identifier: GPL-2.0
/* Physically contiguous RAM, past the page allocator's limit without CMA. */
#include <linux/hugetlb.h>
#include <linux/memory_hotplug.h>
#include <linux/mmzone.h>
#include <linux/sizes.h>

#include "memory.h"

/* Ranges start and are judged in these, which are whole pageblocks. */
#define BLOCK_PAGES ((unsigned long)MAX_ORDER_NR_PAGES)
#define PIECE_PAGES max_t(unsigned long, SZ_64M / PAGE_SIZE, BLOCK_PAGES)
#define MAX_TRIES 16

struct search {
	unsigned long pages; /* wanted */
	unsigned long longest; /* run of blocks that looked free or movable */
	unsigned long found;
	int tries;
};

static void free_pages_from(unsigned long first, unsigned long pages)
{
	for (unsigned long pfn = first; pfn < first + pages; pfn++) {
		__free_page(pfn_to_page(pfn));
		if (pfn % BLOCK_PAGES == 0)
			cond_resched();
	}
}

#ifdef CONFIG_CONTIG_ALLOC

/* A guess made without locks; alloc_contig_range() has the last word. */
static bool page_looks_stuck(struct page *page)
{
	page = compound_head(page);
	return PageReserved(page) || PageHuge(page) || PageSlab(page) ||
	       (page_ref_count(page) && !PageLRU(page) && !READ_ONCE(page->mapping));
}

static bool block_looks_movable(struct zone *zone, unsigned long first)
{
	for (unsigned long pfn = first; pfn < first + BLOCK_PAGES; pfn++) {
		struct page *page = pfn_to_online_page(pfn);

		if (!page || page_zone(page) != zone || page_looks_stuck(page))
			return false;
	}
	return true;
}

/*
 * Takes all of @pages or none, and gives how many could be had from @first on. It
 * goes by pieces: under init_on_alloc, one call zeroes its whole range without a break.
 */
static unsigned long take_range(unsigned long first, unsigned long pages)
{
	unsigned long taken = 0;

	while (taken < pages && !host_interrupted()) {
		unsigned long piece = min(pages - taken, PIECE_PAGES);

		if (alloc_contig_range(first + taken, first + taken + piece, COMPAT_CONTIG_MODE,
				       GFP_KERNEL | __GFP_NOWARN))
			break;
		taken += piece;
		cond_resched();
	}
	if (taken < pages)
		free_pages_from(first, taken);
	return taken;
}

/* From the top down, which leaves low memory to the devices that need it. */
static int search_zone(struct zone *zone, struct search *search)
{
	unsigned long run = 0;

	for (unsigned long end = round_down(zone_end_pfn(zone), BLOCK_PAGES);
	     end >= zone->zone_start_pfn + BLOCK_PAGES; end -= BLOCK_PAGES) {
		unsigned long first = end - BLOCK_PAGES;

		if (host_interrupted())
			return -EINTR;
		cond_resched();
		run = block_looks_movable(zone, first) ? run + BLOCK_PAGES : 0;
		if (run < search->pages) {
			search->longest = max(search->longest, run);
			continue;
		}
		/* If a piece will not move, the next try ends where that began. */
		run = take_range(first, search->pages);
		if (run == search->pages) {
			search->found = first;
			return 0;
		}
		if (++search->tries == MAX_TRIES)
			break;
	}
	return host_interrupted() ? -EINTR : -ENOMEM;
}

static bool zone_is_usable(struct zone *zone)
{
#ifdef CONFIG_ZONE_DMA
	/* On x86 it is a scarce 16 MiB; on arm64 boards it may be all there is. */
	if (zone_idx(zone) == ZONE_DMA && zone->present_pages < SZ_256M / PAGE_SIZE)
		return false;
#endif
	return populated_zone(zone) && zone_idx(zone) < ZONE_MOVABLE;
}

/* Where a block is 512 MiB, none may be movable while far more than nothing is free. */
static void note_free_blocks(const struct zone *zone, struct search *search)
{
	for (size_t order = 0; order < ARRAY_SIZE(zone->free_area); order++) {
		/* Without the zone's lock: the answer only goes into a message. */
		if (data_race(zone->free_area[order].nr_free) && BIT(order) < search->pages)
			search->longest = max(search->longest, BIT(order));
	}
}

static int search_node(int node, struct search *search)
{
	int err = -ENOMEM;

	for (int i = MAX_NR_ZONES - 1; i >= 0 && err == -ENOMEM && search->tries < MAX_TRIES; i--) {
		struct zone *zone = &NODE_DATA(node)->node_zones[i];

		if (!zone_is_usable(zone))
			continue;
		note_free_blocks(zone, search);
		err = search_zone(zone, search);
	}
	return err;
}

#else

static int search_node(int node, struct search *search)
{
	return -ENOMEM;
}

#endif

/* As alloc_pages_exact_nid(), which is not exported. */
static bool take_block(int node, struct search *search)
{
	const gfp_t gfp = GFP_KERNEL | __GFP_THISNODE | __GFP_NOWARN | __GFP_NORETRY;
	unsigned int order = order_base_2(search->pages);
	struct page *block = search->pages <= BLOCK_PAGES ? alloc_pages_node(node, gfp, order) :
							    NULL;

	if (!block)
		return false;
	split_page(block, order);
	search->found = page_to_pfn(block);
	free_pages_from(search->found + search->pages, BIT(order) - search->pages);
	return true;
}

int kaliper_contiguous_alloc(struct host_memory *memory, int node, struct kaliper_error *error)
{
	struct search search = { .pages = memory->size >> PAGE_SHIFT };
	int err = take_block(node, &search) ? 0 : search_node(node, &search);

	if (err == -ENOMEM && !IS_ENABLED(CONFIG_CONTIG_ALLOC))
		return kaliper_error(error, err, "contiguous",
				     "without CONFIG_CONTIG_ALLOC, the largest range is %lu KiB",
				     BLOCK_PAGES * PAGE_SIZE / SZ_1K);
	if (err == -ENOMEM)
		return kaliper_error(
			error, err, "contiguous",
			"node %d has no free range of %llu MiB; the largest is about %lu MiB", node,
			DIV_ROUND_UP(memory->size, SZ_1M), search.longest * PAGE_SIZE / SZ_1M);
	if (err)
		return err;

	memory->backing = KALIPER_BACKING_RANGE;
	memory->start = PFN_PHYS(search.found);
	memory->address = page_address(pfn_to_page(search.found));
	return 0;
}

void kaliper_contiguous_free(struct host_memory *memory)
{
	if (memory->backing == KALIPER_BACKING_RANGE)
		free_pages_from(PHYS_PFN(memory->start), memory->size >> PAGE_SHIFT);
}
