// SPDX-License-Identifier: GPL-2.0
#include "measure/pool.h"
#include "message.h"

/*
 * Which pages a small set gets decides its cache sets and slices, so each visit
 * takes others: from spare room in its region, or from the start of a large one.
 */
#define SHIFT_UP_TO (8ULL << 20)
#define SHIFT_LEAST (64ULL << 10)
#define SHIFTS 16
#define SHIFT_SPARE (10ULL << 20)
#define SHIFT_RANGE (64ULL << 20)

struct pool_entry {
	u32 need;
	struct kaliper_alloc region; /* allocated if it has an id */
	u64 wanted; /* by the sweep in progress */
	u64 last_use;
};

static bool same_place(const struct kaliper_alloc *a, const struct kaliper_alloc *b)
{
	const size_t start = offsetof(struct kaliper_alloc, node);

	return !memcmp((const char *)a + start, (const char *)b + start,
		       offsetof(struct kaliper_alloc, error) - start);
}

static struct pool_entry *entry_for(struct pool *pool, u32 need, const struct kaliper_alloc *region)
{
	for (struct pool_entry *entry = pool->entries; entry < pool->entries + pool->count;
	     entry++) {
		if (entry->need == need && same_place(&entry->region, region))
			return entry;
	}
	pool->entries = must(reallocarray(pool->entries, pool->count + 1, sizeof(*pool->entries)));
	pool->entries[pool->count] = (struct pool_entry){ .need = need, .region = *region };
	return &pool->entries[pool->count++];
}

static u64 ram_in(const struct kaliper_alloc *region)
{
	return region->device[0] ? 0 : round_up(region->size, 2ULL << 20);
}

static void release(struct pool *pool, struct pool_entry *entry)
{
	struct kaliper_free request = { .id = entry->region.id };

	if (!entry->region.id)
		return;
	backend_call(pool->backend, KALIPER_FREE, &request);
	pool->held -= ram_in(&entry->region);
	entry->region.id = 0;
}

static u64 shift_step(u64 size)
{
	return max(1ULL << order_base_2(size), SHIFT_LEAST);
}

static u64 spare_room(const struct kaliper_alloc *region, u32 needs)
{
	if (region->size > SHIFT_UP_TO || region->device[0] ||
	    region->contiguous == KALIPER_CONTIGUOUS_YES)
		return 0;
	return min((SHIFTS - 1) * shift_step(region->size), SHIFT_SPARE / needs);
}

static u64 shifted_offset(const struct kaliper_alloc *region, u64 size, u32 visit)
{
	u64 room = min(region->size - size, SHIFT_RANGE), step = shift_step(size);

	return size > SHIFT_UP_TO || region->device[0] ? 0 : visit % (room / step + 1) * step;
}

void pool_expect(struct pool *pool, const struct sweep *sweep)
{
	for (size_t i = 0; i < pool->count; i++)
		pool->entries[i].wanted = 0;

	for (const struct point *point = sweep->points; point < sweep->points + sweep->count;
	     point++) {
		struct job job;

		job_plan(&job, sweep, point, NULL);
		for (u32 i = 0; i < job.setup.needed; i++) {
			const struct kaliper_alloc *region = &job.regions[i];
			struct pool_entry *entry = entry_for(pool, i, region);
			u64 size = region->size + spare_room(region, job.setup.needed);

			entry->wanted = max(entry->wanted, size);
		}
		job_free(&job);
	}

	for (struct pool_entry *entry = pool->entries; entry < pool->entries + pool->count;
	     entry++) {
		if (!entry->wanted || entry->region.size < entry->wanted)
			release(pool, entry);
	}
}

/* Frees what the job at hand has not taken, for as long as @bytes do not fit. */
static void make_room(struct pool *pool, u64 bytes)
{
	for (size_t i = 0; i < pool->count && pool->held + bytes > pool->budget; i++) {
		if (pool->entries[i].last_use != pool->uses)
			release(pool, &pool->entries[i]);
	}
}

static int allocate(struct pool *pool, struct pool_entry *entry, u64 size)
{
	int err;

	entry->region.size = size;
	make_room(pool, ram_in(&entry->region));
	err = backend_call(pool->backend, KALIPER_ALLOC, &entry->region);
	if (err == -ENOMEM) {
		/* One node, one BAR or the free ranges may be what ran out. */
		make_room(pool, pool->budget + 1);
		err = backend_call(pool->backend, KALIPER_ALLOC, &entry->region);
	}
	if (!err)
		pool->held += ram_in(&entry->region);
	return err;
}

static int provide(struct pool *pool, struct job *job, u32 visit, bool exact)
{
	pool->uses++;
	for (u32 i = 0; i < job->setup.needed; i++) {
		struct kaliper_need *need = &job->needs[i];
		struct pool_entry *entry = entry_for(pool, i, &job->regions[i]);
		int err = 0;

		if (entry->region.size < need->size)
			release(pool, entry);
		if (!entry->region.id)
			err = allocate(pool, entry,
				       exact ? need->size : max(entry->wanted, need->size));
		job->setup.error = entry->region.error;
		if (err)
			return err;

		entry->last_use = pool->uses;
		job->regions[i] = entry->region;
		need->id = entry->region.id;
		need->offset = shifted_offset(&entry->region, need->size, visit);
	}
	return 0;
}

int pool_provide(struct pool *pool, struct job *job, u32 visit)
{
	int err = provide(pool, job, visit, false);

	/* The largest sizes of different points need not fit together. */
	if (err == -ENOMEM && job->setup.needed > 1) {
		pool_drain(pool);
		err = provide(pool, job, visit, true);
	}
	return err;
}

void pool_drain(struct pool *pool)
{
	for (size_t i = 0; i < pool->count; i++)
		release(pool, &pool->entries[i]);
}

void pool_free(struct pool *pool)
{
	pool_drain(pool);
	free(pool->entries);
}
