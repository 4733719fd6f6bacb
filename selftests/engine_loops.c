// SPDX-License-Identifier: GPL-2.0
/* Each scalar loop touches the words that it claims to, and no others. */
#include "loops.h"
#include "random.h"

#include "kselftest_harness.h"

#define WORDS 4096
#define STORED 0x1122334455667788ULL

static u64 memory[WORDS], hits[WORDS];

static void fill(void)
{
	for (u64 i = 0; i < WORDS; i++) {
		memory[i] = kaliper_random(0, i);
		hits[i] = 0;
	}
}

/* Runs a load and a store loop, which must both go where hits[] says. */
static bool touches_as_expected(loop_access_fn load, loop_access_fn store,
				struct loop_access access)
{
	struct loop_access again = access;
	u64 sum = 0;

	access.memory = memory;
	again.memory = memory;
	again.value = STORED;
	for (u64 i = 0; i < WORDS; i++)
		sum += hits[i] * memory[i];
	if (load(&access) != sum)
		return false;
	store(&again);
	for (u64 i = 0; i < WORDS; i++) {
		if (memory[i] != (hits[i] ? STORED : kaliper_random(0, i)))
			return false;
	}
	return true;
}

TEST(same)
{
	fill();
	hits[0] = 24;
	EXPECT_TRUE(touches_as_expected(loop_same_load, loop_same_store,
					(struct loop_access){ .count = 24 }));
}

TEST(forward)
{
	struct loop_access access = { .memory = memory, .count = 16, .value = STORED };

	fill();
	EXPECT_EQ(STORED, loop_forward(&access));
	EXPECT_EQ(STORED, memory[0]);
	EXPECT_EQ(kaliper_random(0, 1), memory[1]);
}

TEST(stride_and_batch)
{
	for (u64 words = 1; words <= 33; words += 8) {
		for (u64 count = 1; count <= 40; count++) {
			struct loop_access access = { .stride = 8 * words,
						      .count = count,
						      .passes = 3 };

			for (int batch = 0; batch <= !(count % LOOP_BATCH); batch++) {
				fill();
				for (u64 i = 0; i < count; i++)
					hits[i * words] = 3;
				ASSERT_TRUE(touches_as_expected(batch ? loop_batch_load :
									loop_stride_load,
								batch ? loop_batch_store :
									loop_stride_store,
								access));
			}
		}
	}
}

TEST(gather)
{
	u64 list[500];

	fill();
	for (u64 i = 0; i < ARRAY_SIZE(list); i++) {
		list[i] = 8 * kaliper_below(kaliper_random(1, i), WORDS);
		hits[list[i] / 8] += 2;
	}
	EXPECT_TRUE(touches_as_expected(loop_gather_load, loop_gather_store,
					(struct loop_access){ .list = list,
							      .count = ARRAY_SIZE(list),
							      .passes = 2 }));
}

TEST(random_reaches_every_place)
{
	struct loop_access access = { .stride = 64, .places = 100, .count = 3000, .random = 7 };
	u64 x = access.random, offsets = 0;

	fill();
	for (u64 i = 0; i < access.count; i++) {
		u64 place;

		x = loop_work(1, x);
		place = (x >> 32) * access.places >> 32;
		hits[8 * place]++;
		offsets += 64 * place;
	}
	for (u64 place = 0; place < access.places; place++)
		ASSERT_GT(hits[8 * place], 0);
	EXPECT_TRUE(touches_as_expected(loop_random_load, loop_random_store, access));
	EXPECT_EQ(offsets, loop_random_only(&access));
	EXPECT_EQ(x, access.random);
}

TEST(work)
{
	EXPECT_EQ((5 * LOOP_FACTOR + 1) * LOOP_FACTOR + 1, loop_work(2, 5));
}

TEST(every_cursor_follows_its_links)
{
	for (u64 i = 0; i < WORDS; i++)
		memory[i] = (u64)&memory[(i + 1) % WORDS];
	for (unsigned int chains = 1; chains <= LOOP_MAX_CHAINS; chains++) {
		u64 cursors[LOOP_MAX_CHAINS];

		for (u64 i = 0; i < LOOP_MAX_CHAINS; i++)
			cursors[i] = (u64)&memory[100 * i];
		loop_chase(cursors, chains, 3);
		for (u64 i = 0; i < LOOP_MAX_CHAINS; i++)
			ASSERT_EQ((u64)&memory[100 * i + (i < chains ? 3 * LOOP_CHASE_BLOCK : 0)],
				  cursors[i]);
	}
}

TEST(masked_chase_stays_inside_garbage)
{
	u64 cursors[] = { U64_MAX, 12345 }, expected[] = { U64_MAX, 12345 };

	fill();
	loop_chase_masked(cursors, 2, 50, memory, sizeof(memory) - 8);
	for (int i = 0; i < 2; i++) {
		for (int step = 0; step < 50 * LOOP_CHASE_BLOCK; step++)
			expected[i] = memory[expected[i] / 8 % WORDS];
		EXPECT_EQ(expected[i], cursors[i]);
	}
}

TEST_HARNESS_MAIN
