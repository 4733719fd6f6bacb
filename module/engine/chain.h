/* SPDX-License-Identifier: GPL-2.0 */
/* One cycle of links through a view, and cursors that follow it. */
#ifndef KALIPER_CHAIN_H
#define KALIPER_CHAIN_H

#include "job.h"
#include "loops.h"

enum kaliper_order {
	KALIPER_RANDOM,
	KALIPER_BY_PAGE,
	KALIPER_LINEAR
};

/* Nodes whose order in the cycle is known without walking it. */
#define KALIPER_LANDMARKS 4096

struct kaliper_chain {
	/* For the caller to set. */
	struct kaliper_view *view;
	u64 stride;
	enum kaliper_order order;
	unsigned int cursor_count;
	bool one_offset; /* keep every node at the start of its stride */

	u64 cursors[LOOP_MAX_CHAINS];
	u64 nodes;
	u64 landmark_count, landmark_gap;
	u16 landmarks[KALIPER_LANDMARKS];
	u16 successors[KALIPER_LANDMARKS];
};

/*
 * Builds the chain, or grows the one that the last job left, and spaces the
 * cursors along it. The caches are left as endless chasing would leave them.
 */
int kaliper_chain_prepare(struct kaliper_lane *lane, struct kaliper_chain *chain);

/* Follows about @steps links over all cursors, and returns how many. */
u64 kaliper_chain_chase(struct kaliper_chain *chain, u64 steps);

/* Fails the job if the links in device memory were changed. */
int kaliper_chain_verify(struct kaliper_lane *lane, const struct kaliper_chain *chain);

#endif
