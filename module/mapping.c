// SPDX-License-Identifier: GPL-2.0
/* How RAM is mapped: the size of its pages, and its memory type. */
#include <linux/io.h>
#include <linux/pgtable.h>
#include <linux/sizes.h>
#include <linux/vmalloc.h>

#include "memory.h"

#if defined(CONFIG_X86_64)
#include <asm/set_memory.h>

static u64 page_size_at(unsigned long address)
{
	unsigned int level;

	return lookup_address(address, &level) ? page_level_size(level) : 0;
}

#elif defined(CONFIG_ARM64)

static u64 page_size_at(unsigned long address)
{
	/* init_mm is not exported. The kernel's image, and so its table, lies below 2^48. */
	pgd_t *table = phys_to_virt(read_sysreg(ttbr1_el1) & GENMASK(47, PAGE_SHIFT));
	pud_t *pud = pud_offset(p4d_offset(pgd_offset_pgd(table, address), address), address);

	if (pud_leaf(READ_ONCE(*pud)))
		return PUD_SIZE;
	return pmd_leaf(READ_ONCE(*pmd_offset(pud, address))) ? PMD_SIZE : PAGE_SIZE;
}

#else

static u64 page_size_at(unsigned long address)
{
	return 0;
}

#endif

u64 kaliper_mapping_page_size(const struct host_memory *memory)
{
	unsigned long address = (unsigned long)memory->address, end = address + memory->size;
	u64 smallest = U64_MAX;

	while (address < end && smallest > PAGE_SIZE) {
		u64 size = page_size_at(address);

		smallest = min(smallest, size);
		address = round_down(address, size ?: 1) + size;
	}
	return smallest;
}

#ifdef CONFIG_X86_64

static int set_type(phys_addr_t start, u64 size, enum kaliper_cache cache)
{
	unsigned long address = (unsigned long)phys_to_virt(start);
	int pages = size >> PAGE_SHIFT;

	if (cache == KALIPER_CACHE_WB)
		return set_memory_wb(address, pages);
	return cache == KALIPER_CACHE_WC ? set_memory_wc(address, pages) :
					   set_memory_uc(address, pages);
}

#else

static int set_type(phys_addr_t start, u64 size, enum kaliper_cache cache)
{
	return -EOPNOTSUPP;
}

#endif

/* A change of type flushes every line without a break, so it goes by the largest page there is. */
static u64 piece_at(const struct host_memory *memory, u64 offset)
{
	return min_t(u64, memory->size - offset, SZ_1G - (memory->start + offset) % SZ_1G);
}

static int retype(struct host_memory *memory, enum kaliper_cache cache)
{
	int err = 0;

	while (!err && memory->retyped < memory->size) {
		u64 piece = piece_at(memory, memory->retyped);

		if (host_interrupted())
			return -EINTR;
		err = set_type(memory->start + memory->retyped, piece, cache);
		/* A call that fails does not undo the pages that it had got to. */
		memory->retyped += piece;
		cond_resched();
	}
	return err;
}

static int restore_type(const struct host_memory *memory)
{
	int err = 0;

	for (u64 done = 0; !err && done < memory->retyped; done += piece_at(memory, done)) {
		err = set_type(memory->start + done, piece_at(memory, done), KALIPER_CACHE_WB);
		cond_resched();
	}
	return err;
}

/* All aliases of a page must have one memory type. */
static int map_alias(struct host_memory *memory, enum kaliper_cache cache)
{
	unsigned long count = memory->size >> PAGE_SHIFT;
	struct page **pages = kvmalloc_array(count, sizeof(*pages), GFP_KERNEL | __GFP_NOWARN);
	pgprot_t protection = PAGE_KERNEL;

	if (!pages)
		return -ENOMEM;
	if (cache != KALIPER_CACHE_WB)
		protection = cache == KALIPER_CACHE_WC ? pgprot_writecombine(protection) :
							 pgprot_noncached(protection);
	for (unsigned long i = 0; i < count; i++)
		pages[i] = pfn_to_page(PHYS_PFN(memory->start) + i);
	memory->alias = vmap(pages, count, VM_MAP, protection);
	kvfree(pages);
	if (!memory->alias)
		return -ENOMEM;
	memory->address = memory->alias;
	return 0;
}

int kaliper_mapping_change(struct host_memory *memory, enum kaliper_cache cache, bool base_pages)
{
	int err = cache == KALIPER_CACHE_WB ? 0 : retype(memory, cache);

	return err || !base_pages ? err : map_alias(memory, cache);
}

void kaliper_mapping_restore(struct host_memory *memory)
{
	vunmap(memory->alias);
	memory->alias = NULL;
	/* Pages of the wrong type would poison their next user, so those are never freed. */
	if (restore_type(memory)) {
		pr_err("keeping %llu bytes that could not be made write-back again\n",
		       memory->size);
		memory->backing = KALIPER_BACKING_NONE;
	}
	memory->retyped = 0;
}
