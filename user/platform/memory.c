// SPDX-License-Identifier: GPL-2.0
/* Regions of anonymous memory, in transparent huge pages where the system gives them. */
#include <sys/mman.h>

#include "error.h"
#include "machine/free_memory.h"
#include "machine/sysfs.h"
#include "machine/topology.h"
#include "region.h"

#define TOUCH_PIECE (2 << 20)
#define HELPER_BYTES (8 << 20)
#define MAX_HELPERS 7

struct host_memory {
	void *reserved; /* with unmapped margins, which keep the region a mapping of its own */
	size_t reserved_size;
};

u64 host_memory_available(void)
{
	return free_memory();
}

static bool wholly_huge(const struct kaliper_region *region)
{
	FILE *smaps = fopen("/proc/self/smaps", "re");
	unsigned long long start, end, huge_kib = 0;
	bool inside = false;
	char line[256];

	while (smaps && fgets(line, sizeof(line), smaps)) {
		if (sscanf(line, "%llx-%llx ", &start, &end) == 2)
			inside = start == (uintptr_t)region->memory;
		else if (inside && sscanf(line, "AnonHugePages: %llu", &huge_kib) == 1)
			break;
	}
	if (smaps)
		fclose(smaps);
	return huge_kib * 1024 >= region->size;
}

static int check_request(struct kaliper_alloc *request, u64 size)
{
	struct kaliper_error *error = &request->error;
	u64 available = host_memory_available();

	if (request->device[0])
		return kaliper_error(error, -EOPNOTSUPP, "mem", "device memory needs kernel mode");
	if (request->cache > KALIPER_CACHE_WB)
		return kaliper_error(error, -EOPNOTSUPP, "cache", "wc and uc need kernel mode");
	if (!topology_node_has_memory(request->node))
		return kaliper_error(error, -EINVAL, "node", "there is no memory on a node %d",
				     request->node);
	if (size > available)
		return kaliper_error(error, -ENOMEM, "size",
				     "%llu MiB is too much: %llu MiB are free",
				     DIV_ROUND_UP(size, 1 << 20), available >> 20);
	return 0;
}

struct faulting {
	const struct kaliper_region *region;
	u64 next; /* the offset of the first piece that nobody has taken */
};

static void *fault_pieces(void *arg)
{
	struct faulting *faulting = arg;
	const struct kaliper_region *region = faulting->region;
	u64 page = PAGE_SIZE;

	while (!host_interrupted()) {
		u64 start = __atomic_fetch_add(&faulting->next, TOUCH_PIECE, __ATOMIC_RELAXED);

		if (start >= region->size)
			break;
		for (u64 at = start; at < min(start + TOUCH_PIECE, region->size); at += page)
			WRITE_ONCE(*(u8 *)(region->memory + at), 0);
	}
	return NULL;
}

/* Zeroing new pages is most of a large run's set-up, and one core cannot fill the memory bus. */
static int populate(const struct kaliper_region *region)
{
	u64 wanted = min_t(u64, hwloc_bitmap_weight(topology_allowed()) - 1,
			   region->size / HELPER_BYTES);
	struct faulting faulting = { .region = region };
	pthread_t helpers[MAX_HELPERS];
	u64 count = 0;

	while (count < min_t(u64, wanted, MAX_HELPERS) &&
	       !pthread_create(&helpers[count], NULL, fault_pieces, &faulting))
		count++;
	fault_pieces(&faulting);
	while (count)
		pthread_join(helpers[--count], NULL);
	return host_interrupted() ? -EINTR : 0;
}

/* Preferred and then checked, since a strict binding would end in the OOM killer. */
static int populate_on(const struct kaliper_region *region, struct kaliper_alloc *request)
{
	hwloc_bitmap_t wanted, found;
	int err;

	if (hwloc_get_nbobjs_by_type(topology(), HWLOC_OBJ_NUMANODE) == 1)
		return populate(region);

	wanted = hwloc_bitmap_alloc();
	found = hwloc_bitmap_alloc();
	hwloc_bitmap_only(wanted, request->node);
	hwloc_set_area_membind(topology(), region->memory, region->size, wanted, HWLOC_MEMBIND_BIND,
			       HWLOC_MEMBIND_BYNODESET);
	err = populate(region);
	if (!err && hwloc_get_area_memlocation(topology(), region->memory, region->size, found,
					       HWLOC_MEMBIND_BYNODESET))
		request->got_node = -1;
	else if (!err && !hwloc_bitmap_isequal(wanted, found))
		err = kaliper_error(&request->error, -ENOMEM, "size",
				    "node %d did not give %llu MiB", request->node,
				    DIV_ROUND_UP(region->size, 1 << 20));
	hwloc_bitmap_free(found);
	hwloc_bitmap_free(wanted);
	return err;
}

static int describe(const struct kaliper_region *region, struct kaliper_alloc *request, u64 huge)
{
	request->page_size = wholly_huge(region) ? huge : PAGE_SIZE;
	request->got_contiguous = region->size <= request->page_size;
	request->got_cache = KALIPER_CACHE_WB;
	if (request->pages == KALIPER_PAGES_HUGE && request->page_size == PAGE_SIZE)
		return kaliper_error(&request->error, -EOPNOTSUPP, "pages",
				     "the system gave no transparent huge pages");
	if (request->contiguous == KALIPER_CONTIGUOUS_YES && !request->got_contiguous)
		return kaliper_error(&request->error, -EOPNOTSUPP, "contiguous",
				     "in user mode the largest range is one page, %llu KiB",
				     request->page_size >> 10);
	return 0;
}

int host_region_alloc(struct kaliper_region *region, struct kaliper_alloc *request)
{
	u64 huge = sysfs_number(PAGE_SIZE, "/sys/kernel/mm/transparent_hugepage/hpage_pmd_size");
	bool use_huge = kaliper_wants_huge(request->pages, region->size, huge);
	u64 page = use_huge ? huge : PAGE_SIZE;
	struct host_memory *memory;
	int err;

	region->size = round_up(region->size, page);
	err = check_request(request, region->size);
	if (err)
		return err;
	memory = malloc(sizeof(*memory));
	if (!memory)
		return -ENOMEM;

	memory->reserved_size = region->size + 2 * page;
	memory->reserved = mmap(NULL, memory->reserved_size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS,
				-1, 0);
	region->host = memory;
	region->memory = PTR_ALIGN(memory->reserved + 1, page);
	request->got_node = request->node;
	if (memory->reserved == MAP_FAILED ||
	    mprotect(region->memory, region->size, PROT_READ | PROT_WRITE)) {
		err = kaliper_error(&request->error, -ENOMEM, "size",
				    "%llu MiB cannot be mapped: %m",
				    DIV_ROUND_UP(region->size, 1 << 20));
	} else {
		madvise(region->memory, region->size, use_huge ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
		err = populate_on(region, request) ?: describe(region, request, huge);
	}
	if (err)
		host_region_free(region);
	return err;
}

void host_region_free(struct kaliper_region *region)
{
	if (region->host->reserved != MAP_FAILED)
		munmap(region->host->reserved, region->host->reserved_size);
	free(region->host);
}
