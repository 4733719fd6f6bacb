// SPDX-License-Identifier: GPL-2.0
/* Properties of chains, over seeded random sizes, strides and orders. */
#include "chain.h"
#include "lanes.h"
#include "random.h"

#include "kselftest_harness.h"

#define REGION (4 << 20)

static struct kaliper_chain chain;

static int build(struct kaliper_job *job, u64 nodes, u64 stride, enum kaliper_order order,
		 unsigned int cursors)
{
	job->views->size = nodes * stride;
	chain = (struct kaliper_chain){
		.view = job->views, .stride = stride, .order = order, .cursor_count = cursors
	};
	return kaliper_chain_prepare(job->lanes, &chain);
}

static u64 follow(u64 link)
{
	return *(const u64 *)link;
}

static u64 offset_of(u64 link)
{
	return link - (u64)chain.view->memory;
}

/* Coming back after exactly that many steps, each to a new stride inside the view. */
static bool is_one_cycle(void)
{
	static bool seen[REGION / 8];
	u64 at = chain.cursors[0];

	memset(seen, 0, chain.nodes);
	for (u64 step = 0; step < chain.nodes; step++, at = follow(at)) {
		if (offset_of(at) + 8 > chain.view->size || seen[offset_of(at) / chain.stride])
			return false;
		seen[offset_of(at) / chain.stride] = true;
	}
	return at == chain.cursors[0];
}

TEST(every_chain_is_one_cycle_as_it_grows_and_shrinks)
{
	static const u64 strides[] = { 8, 24, 64, 72, 128, 200, 4096, 4160, 65536 };
	struct kaliper_job *job = lanes_new(1, REGION);

	for (u64 round = 0; round < 60; round++) {
		u64 stride = strides[round % ARRAY_SIZE(strides)];

		job->request.seed = round;
		for (u64 visit = 0; visit < 4; visit++) {
			u64 random = kaliper_random(round, visit);
			u64 nodes = 1 + (random % min(REGION / stride, 30000) >> (random >> 61));

			ASSERT_EQ(0, build(job, nodes, stride, round / ARRAY_SIZE(strides) % 3, 1));
			ASSERT_TRUE(is_one_cycle())
			TH_LOG("round %llu, %llu nodes", round, nodes);
		}
	}
}

TEST(a_grown_chain_equals_a_fresh_one)
{
	struct kaliper_job *job = lanes_new(1, REGION);
	static u8 grown[REGION];

	for (u64 nodes = 100; nodes <= 10000; nodes *= 10)
		ASSERT_EQ(0, build(job, nodes, 64, KALIPER_RANDOM, 1));
	memcpy(grown, job->views->memory, REGION);
	memset(job->views->memory, 0, REGION);
	job->views->contents.kind = KALIPER_HOLDS_NOTHING;
	ASSERT_EQ(0, build(job, 10000, 64, KALIPER_RANDOM, 1));
	EXPECT_EQ(0, memcmp(grown, job->views->memory, REGION));
}

TEST(orders)
{
	const u64 nodes = REGION / 64, pages = REGION / PAGE_SIZE;
	u64 page_changes[3] = {}, neighbours[3] = {};
	struct kaliper_job *job = lanes_new(1, REGION);

	for (int order = 0; order < 3; order++) {
		ASSERT_EQ(0, build(job, nodes, 64, order, 1));
		for (u64 step = 0, at = chain.cursors[0]; step < nodes; step++, at = follow(at)) {
			page_changes[order] += offset_of(at) / PAGE_SIZE !=
					       offset_of(follow(at)) / PAGE_SIZE;
			neighbours[order] += follow(at) == at + 64;
		}
	}
	EXPECT_GT(page_changes[KALIPER_RANDOM], nodes * 9 / 10);
	EXPECT_LT(neighbours[KALIPER_RANDOM], 20);
	EXPECT_EQ(pages, page_changes[KALIPER_BY_PAGE]);
	EXPECT_LT(neighbours[KALIPER_BY_PAGE], nodes / 10);
	EXPECT_EQ(nodes - 1, neighbours[KALIPER_LINEAR]);
}

TEST(a_page_stride_uses_every_cache_set_alike)
{
	struct kaliper_job *job = lanes_new(1, REGION);
	u64 sets[64] = {};

	ASSERT_EQ(0, build(job, 512, 4096, KALIPER_RANDOM, 1));
	for (u64 step = 0, at = chain.cursors[0]; step < 512; step++, at = follow(at))
		sets[offset_of(at) / 64 % 64]++;
	for (int set = 0; set < 64; set++)
		EXPECT_EQ(8, sets[set]);
}

TEST(cursors_are_spread_along_the_cycle)
{
	struct kaliper_job *job = lanes_new(1, REGION);

	for (int order = 0; order < 3; order++) {
		for (u64 nodes = 64; nodes <= 65536; nodes *= 32) {
			ASSERT_EQ(0, build(job, nodes, 64, order, 8));
			for (int i = 0; i < 8; i++) {
				u64 gap = 0;

				for (u64 at = chain.cursors[i]; at != chain.cursors[(i + 1) % 8];
				     at = follow(at))
					gap++;
				ASSERT_GT(gap, nodes / 8 * 3 / 4);
				ASSERT_LT(gap, nodes / 8 * 5 / 4);
			}
		}
	}
}

TEST(cursors_differ_where_pages_are_fewer)
{
	ASSERT_EQ(0, build(lanes_new(1, REGION), 8192, 8, KALIPER_BY_PAGE, 32));
	for (int i = 0; i < 32; i++) {
		for (int earlier = 0; earlier < i; earlier++)
			ASSERT_NE(chain.cursors[earlier], chain.cursors[i]);
	}
}

TEST(the_cursor_goes_on_between_windows)
{
	struct kaliper_job *job = lanes_new(1, REGION);
	u64 at, steps;

	ASSERT_EQ(0, build(job, 1000, 64, KALIPER_RANDOM, 1));
	at = chain.cursors[0];
	steps = kaliper_chain_chase(&chain, 100);
	for (steps += kaliper_chain_chase(&chain, 30); steps; steps--)
		at = follow(at);
	EXPECT_EQ(at, chain.cursors[0]);
}

TEST(a_scribbled_device_chain_is_safe_and_caught)
{
	struct kaliper_job *job = lanes_new(1, 1 << 16);

	job->views->region->device = true;
	job->views->region->uncached = true;
	ASSERT_EQ(0, build(job, 1000, 64, KALIPER_RANDOM, 2));
	ASSERT_EQ(0, kaliper_chain_verify(job->lanes, &chain));
	memset(job->views->memory, 0xee, 1 << 15);
	kaliper_chain_chase(&chain, 10000);
	EXPECT_EQ(-EIO, kaliper_chain_verify(job->lanes, &chain));
}

TEST_HARNESS_MAIN
