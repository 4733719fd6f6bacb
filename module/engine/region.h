/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KALIPER_REGION_H
#define KALIPER_REGION_H

#include "host.h"

/*
 * What a finished job left in a region, so that the next can build on it. A job
 * takes the note away when it starts and hands it back only if it succeeded and
 * says so: a chain is never followed after anything else wrote over it.
 */
struct kaliper_contents {
	enum {
		KALIPER_HOLDS_NOTHING,
		KALIPER_HOLDS_PATTERN,
		KALIPER_HOLDS_DATA, /* the pattern, partly overwritten by other words that are not zero */
		KALIPER_HOLDS_CHAIN
	} kind;
	u64 extent; /* bytes of pattern from the region's start, or nodes of chain */
	u64 cursor; /* where the next job should go on */
	u64 tail;
	struct kaliper_chain_shape {
		u64 offset, stride, group, offsets, line, seed;
	} shape;
};

struct kaliper_region {
	void *memory;
	u64 size;
	bool device; /* others may write to it, and only plain aligned accesses are legal */
	bool uncached;
	bool in_use; /* by the job */
	bool lost; /* its device went, or an engine may yet write to it; it can only be freed */
	struct kaliper_contents contents;
	struct host_memory *host;
};

/* With 64 KiB base pages a huge one is 512 MiB, too much to round up to unasked. */
static inline bool kaliper_wants_huge(enum kaliper_pages pages, u64 size, u64 huge)
{
	return pages == KALIPER_PAGES_HUGE ||
	       (pages == KALIPER_PAGES_AUTO && (huge <= (32 << 20) || size >= huge));
}

/* The part of a region that one need of a job was given. */
struct kaliper_view {
	struct kaliper_region *region;
	void *memory;
	u64 offset, size;
	struct kaliper_contents contents;
	bool keep_contents;
};

#endif
