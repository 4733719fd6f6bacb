// SPDX-License-Identifier: GPL-2.0
/*
 * Nodes come in groups: one for a random chain, a page's worth, or single nodes
 * for a linear one. The first of a group joins at the cycle's end; the others go
 * in after a random earlier member, which leaves every order equally likely. So
 * a chain of any length is the start of every longer one, and a sweep pays for
 * each node once.
 *
 * In RAM a link is an address. In device memory it is an offset, and is masked
 * into the region before use.
 */
#include "chain.h"
#include "clock.h"
#include "random.h"
#include "spin.h"

#define GROW_AHEAD 64
#define PAUSE_NODES 4096
#define WALKERS 32
#define WARM_LAPS 3
/* Shorter chains go round within their first few windows. */
#define SETTLE_FROM_NODES 65536
#define SETTLE_FIRST_NS NSEC_PER_MSEC
#define SETTLE_DOUBLINGS 4

static u64 node_offset(const struct kaliper_chain_shape *shape, u64 node)
{
	u64 turn;

	if (shape->offsets < 2)
		return node * shape->stride;
	/* Each run of nodes takes every line of the stride once, so no cache set is favoured. */
	turn = kaliper_random(~shape->seed, node / shape->offsets) >> 1;
	return node * shape->stride + (node + turn) % shape->offsets * shape->line;
}

static u64 *node_at(const struct kaliper_view *view, u64 node)
{
	return view->memory + node_offset(&view->contents.shape, node);
}

static u64 link_to(const struct kaliper_view *view, const u64 *node)
{
	return (u64)node - (view->region->device ? (u64)view->region->memory : 0);
}

/* The node that @node goes in after, or @node itself if it starts a group. */
static u64 predecessor(const struct kaliper_chain_shape *shape, u64 node)
{
	u64 members = node < shape->group ? node : node % shape->group;

	return node - members + kaliper_below(kaliper_random(shape->seed, node), members);
}

/* Each node's predecessor is fetched GROW_AHEAD nodes before it is needed. */
static void grow_batch(struct kaliper_view *view, u64 first, u64 end)
{
	const struct kaliper_chain_shape shape = view->contents.shape;
	u64 after[GROW_AHEAD], tail = view->contents.tail;
	void *memory = view->memory;

	for (u64 ahead = first; ahead < end + GROW_AHEAD; ahead++) {
		u64 node = ahead - GROW_AHEAD, *slot = &after[ahead % GROW_AHEAD];

		if (ahead >= first + GROW_AHEAD) {
			u64 before = *slot == node ? tail : *slot;
			u64 *old = memory + node_offset(&shape, before);
			u64 *new = memory + node_offset(&shape, node);

			WRITE_ONCE(*new, READ_ONCE(*old));
			WRITE_ONCE(*old, link_to(view, new));
			if (before == tail)
				tail = node;
		}
		if (ahead < end) {
			*slot = predecessor(&shape, ahead);
			if (!view->region->uncached)
				arch_prefetch_write(memory + node_offset(&shape, *slot));
		}
	}
	view->contents.tail = tail;
}

static int grow(struct kaliper_lane *lane, struct kaliper_chain *chain)
{
	const struct kaliper_setup *request = &lane->job->request;
	struct kaliper_view *view = chain->view;
	struct kaliper_contents *contents = &view->contents;
	const u64 groups[] = { U64_MAX, max_t(u64, PAGE_SIZE / chain->stride, 1), 1 };
	const struct kaliper_chain_shape shape = {
		.offset = view->offset,
		.stride = chain->stride,
		.group = groups[chain->order],
		.offsets = chain->one_offset ? 1 : chain->stride / request->line_size,
		.line = request->line_size,
		.seed = request->seed,
	};
	int err = 0;

	if (contents->kind != KALIPER_HOLDS_CHAIN || contents->extent > chain->nodes ||
	    memcmp(&contents->shape, &shape, sizeof(shape))) {
		*contents = (struct kaliper_contents){ .kind = KALIPER_HOLDS_CHAIN,
						       .extent = 1,
						       .cursor = contents->cursor,
						       .shape = shape };
		WRITE_ONCE(*node_at(view, 0), link_to(view, node_at(view, 0)));
	}
	while (!err && contents->extent < chain->nodes) {
		u64 end = min(chain->nodes, contents->extent + PAUSE_NODES);

		grow_batch(view, contents->extent, end);
		contents->extent = end;
		err = kaliper_pause(lane);
	}
	return err;
}

/* Later nodes only ever go between earlier ones, so a few nodes' order holds for good. */
static void find_landmarks(struct kaliper_chain *chain)
{
	const struct kaliper_chain_shape *shape = &chain->view->contents.shape;
	u16 *next = chain->successors, tail = 0;

	if (chain->order != KALIPER_RANDOM && chain->nodes > KALIPER_LANDMARKS) {
		chain->landmark_gap = roundup(DIV_ROUND_UP(chain->nodes, KALIPER_LANDMARKS),
					      shape->group);
		chain->landmark_count = DIV_ROUND_UP(chain->nodes, chain->landmark_gap);
		for (u64 i = 0; i < chain->landmark_count; i++)
			chain->landmarks[i] = i;
		return;
	}

	chain->landmark_gap = 1;
	chain->landmark_count = min_t(u64, chain->nodes, KALIPER_LANDMARKS);
	next[0] = 0;
	for (u64 node = 1; node < chain->landmark_count; node++) {
		u64 before = predecessor(shape, node);

		before = before == node ? tail : before;
		next[node] = next[before];
		next[before] = node;
		tail = before == tail ? node : tail;
	}
	for (u64 i = 0, node = 0; i < chain->landmark_count; i++, node = next[node])
		chain->landmarks[i] = node;
}

/* The @index'th landmark along the cycle, counted from where this job starts. */
static const u64 *landmark(const struct kaliper_chain *chain, u64 index)
{
	index = (index + chain->view->contents.cursor) % chain->landmark_count;
	return node_at(chain->view, chain->landmarks[index] * chain->landmark_gap);
}

static u64 cursor_landmark(const struct kaliper_chain *chain, u64 cursor)
{
	return cursor * chain->landmark_count / chain->cursor_count;
}

static void follow(const struct kaliper_region *region, u64 *cursors, unsigned int count,
		   u64 blocks)
{
	/* A device's region is a power of two in size. */
	if (region->device)
		loop_chase_masked(cursors, count, blocks, region->memory,
				  region->size - sizeof(u64));
	else
		loop_chase(cursors, count, blocks);
}

/* Where landmarks are whole pages apart, a cursor's place may be some way past one. */
static void place_cursor(struct kaliper_chain *chain, unsigned int cursor)
{
	u64 share = cursor * chain->landmark_count % chain->cursor_count;
	u64 blocks = share * chain->landmark_gap / chain->cursor_count / LOOP_CHASE_BLOCK;

	chain->cursors[cursor] = link_to(chain->view,
					 landmark(chain, cursor_landmark(chain, cursor)));
	if (blocks)
		follow(chain->view->region, &chain->cursors[cursor], 1, blocks);
}

/*
 * Touches the @stretches between landmarks that lead up to the cursors, in the
 * order that chasing would, but many at once: a lap that takes the chase a second
 * is over in a twentieth of that.
 */
static int warm(struct kaliper_lane *lane, const struct kaliper_chain *chain, u64 stretches)
{
	u64 lead = DIV_ROUND_UP(stretches, chain->cursor_count), started = 0;
	u64 first = WARM_LAPS * chain->landmark_count - lead;
	const u64 *at[WALKERS] = {}, *end[WALKERS] = {};
	bool walking = true;
	int err = 0;

	for (u64 round = 1; !err && walking; round++) {
		walking = false;
		for (int i = 0; i < WALKERS; i++) {
			if (at[i] == end[i]) {
				u64 from = first + started / chain->cursor_count +
					   cursor_landmark(chain, started % chain->cursor_count);

				if (started == lead * chain->cursor_count)
					continue;
				at[i] = landmark(chain, from);
				end[i] = landmark(chain, from + 1);
				started++;
			}
			at[i] = (const u64 *)READ_ONCE(*at[i]);
			__builtin_prefetch(at[i]);
			walking = true;
		}
		if (round % PAUSE_NODES == 0)
			err = kaliper_pause(lane);
	}
	return err;
}

/* Chases for a lap or for @ticks, whichever ends first, and gives the time of PAUSE_NODES links. */
static int chase_awhile(struct kaliper_lane *lane, struct kaliper_chain *chain, u64 ticks,
			u64 *pace)
{
	u64 start = arch_clock(), links = 0, spent;
	int err;

	do {
		links += kaliper_chain_chase(chain, PAUSE_NODES);
		err = kaliper_pause(lane);
		spent = arch_clock() - start;
	} while (!err && links < chain->nodes && spent < ticks);
	*pace = spent * PAUSE_NODES / links;
	return err;
}

/*
 * Warming came back to each line far sooner than a chase does. If others use the same
 * cache, they then evict more than they did, so chase until it stops getting slower.
 */
static int settle(struct kaliper_lane *lane, struct kaliper_chain *chain)
{
	u64 ticks = kaliper_ns_to_ticks(SETTLE_FIRST_NS), before = 0, pace;
	int err = chase_awhile(lane, chain, ticks, &pace);

	for (int i = 0; !err && i < SETTLE_DOUBLINGS && pace > before + before / 32; i++) {
		before = pace;
		err = chase_awhile(lane, chain, ticks << i, &pace);
	}
	return err;
}

int kaliper_chain_prepare(struct kaliper_lane *lane, struct kaliper_chain *chain)
{
	const struct kaliper_setup *request = &lane->job->request;
	struct kaliper_view *view = chain->view;
	u64 cached_nodes = request->cache_size / min_t(u64, chain->stride, request->line_size);
	unsigned int placed = 0;
	u64 warm_nodes;
	int err;

	chain->nodes = view->size / chain->stride;
	err = chain->nodes ? grow(lane, chain) : -EINVAL;
	if (err)
		return err;
	view->keep_contents = true;
	find_landmarks(chain);
	/* Starting where the last job did would find its lines still cached. */
	view->contents.cursor = kaliper_random(request->seed, view->contents.cursor) >> 1;

	/* What fits the cache takes several laps to settle in; the rest need only evict. */
	warm_nodes = chain->nodes > cached_nodes ? cached_nodes :
						   min(WARM_LAPS * chain->nodes, 2 * cached_nodes);
	if (view->region->uncached)
		arch_fence();
	else
		err = warm(lane, chain,
			   DIV_ROUND_UP(warm_nodes * chain->landmark_count, chain->nodes));
	do
		place_cursor(chain, placed);
	while (++placed < chain->cursor_count);
	if (err || view->region->uncached || chain->nodes < SETTLE_FROM_NODES ||
	    chain->nodes > cached_nodes)
		return err;
	return settle(lane, chain);
}

u64 kaliper_chain_chase(struct kaliper_chain *chain, u64 steps)
{
	u64 block = (u64)LOOP_CHASE_BLOCK * chain->cursor_count,
	    blocks = DIV_ROUND_UP(steps, block);

	follow(chain->view->region, chain->cursors, chain->cursor_count, blocks);
	return blocks * block;
}

int kaliper_chain_verify(struct kaliper_lane *lane, const struct kaliper_chain *chain)
{
	const struct kaliper_view *view = chain->view;
	u64 balance = 0;
	int err = 0;

	if (!view->region->device)
		return 0;
	/* Every node is linked to exactly once, so both sets of hashes add up alike. */
	for (u64 i = 0; !err && i < chain->nodes; i++) {
		const u64 *node = node_at(view, i);

		balance += kaliper_random(0, READ_ONCE(*node)) -
			   kaliper_random(0, link_to(view, node));
		if (i % PAUSE_NODES == 0)
			err = kaliper_pause(lane);
	}
	if (!err && balance)
		return kaliper_fail(lane->job, -EIO, NULL,
				    "verification failed: something else wrote to the chain");
	return err;
}
