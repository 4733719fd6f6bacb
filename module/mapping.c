// SPDX-License-Identifier: GPL-2.0
/* How RAM is mapped: the size of its pages, and its memory type. */
#include <linux/io.h>
#include <linux/pgtable.h>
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

	if (pud_sect(READ_ONCE(*pud)))
		return PUD_SIZE;
	return pmd_sect(READ_ONCE(*pmd_offset(pud, address))) ? PMD_SIZE : PAGE_SIZE;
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

static int retype(struct host_memory *memory, enum kaliper_cache cache)
{
	unsigned long address = (unsigned long)phys_to_virt(memory->start);
	int pages = memory->size >> PAGE_SHIFT;

	if (cache == KALIPER_CACHE_WB)
		return set_memory_wb(address, pages);
	return cache == KALIPER_CACHE_WC ? set_memory_wc(address, pages) :
					   set_memory_uc(address, pages);
}

#else

static int retype(struct host_memory *memory, enum kaliper_cache cache)
{
	return -EOPNOTSUPP;
}

#endif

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
	if (cache != KALIPER_CACHE_WB) {
		int err = retype(memory, cache);

		if (err)
			return err;
		memory->retyped = true;
	}
	return base_pages ? map_alias(memory, cache) : 0;
}

void kaliper_mapping_restore(struct host_memory *memory)
{
	vunmap(memory->alias);
	memory->alias = NULL;
	/* Pages of the wrong type would poison their next user, so those are never freed. */
	if (memory->retyped && retype(memory, KALIPER_CACHE_WB)) {
		pr_err("keeping %llu bytes that could not be made write-back again\n",
		       memory->size);
		memory->backing = KALIPER_BACKING_NONE;
	}
	memory->retyped = false;
}
