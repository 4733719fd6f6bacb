// SPDX-License-Identifier: GPL-2.0
/* The ring, the barriers and the spin helper. Their data is plain, for ThreadSanitizer to judge. */
#include "lanes.h"
#include "ring.h"

#include "kselftest_harness.h"

#define MESSAGES 1000
#define ROUNDS 60
#define MOST_LANES 9

static struct kaliper_ring_end ends[2];
static u64 parcels[MESSAGES];

static struct kaliper_job *ring_new(u64 slots)
{
	struct kaliper_job *job = lanes_new(2, 1 << 16);

	kaliper_ring_reset(job, job->views, slots, false, &ends[0], &ends[1]);
	memset(parcels, 0, sizeof(parcels));
	return job;
}

static int pass_parcels(struct kaliper_lane *lane)
{
	int err = 0;

	for (u64 i = 0; !err && i < MESSAGES; i++) {
		u64 words[KALIPER_RING_WORDS] = { i, [KALIPER_RING_WORDS - 1] = ~i };

		if (!lane->index) {
			parcels[i] = i + 1;
			kaliper_ring_claim_ahead(&ends[0]);
			err = kaliper_ring_send(lane, &ends[0], words, KALIPER_RING_WORDS);
			continue;
		}
		memset(words, 0, sizeof(words));
		if (i % 3 == 0)
			err = kaliper_ring_fetch_ahead(lane, &ends[1], MESSAGES - i);
		err = err ?: kaliper_ring_receive(lane, &ends[1], words, KALIPER_RING_WORDS);
		if (!err &&
		    (words[0] != i || words[KALIPER_RING_WORDS - 1] != ~i || parcels[i] != i + 1))
			err = -EBADMSG;
	}
	return err;
}

TEST(rings_wrap_around_in_order)
{
	static const u64 depths[] = { 1, 2, 3, 5, 8, 100, 301 };

	for (size_t i = 0; i < ARRAY_SIZE(depths); i++) {
		ASSERT_EQ(0, lanes_run(ring_new(depths[i]), pass_parcels));
		ASSERT_EQ(MESSAGES, ends[1].sequence);
	}
}

static int only_send(struct kaliper_lane *lane)
{
	return lane->index ? 0 : pass_parcels(lane);
}

TEST(a_full_ring_holds_the_sender_until_it_times_out)
{
	struct kaliper_job *job = ring_new(8);

	job->request.timeout_ms = 50;
	EXPECT_EQ(-ETIMEDOUT, lanes_run(job, only_send));
	EXPECT_EQ(8, ends[0].sequence);
}

TEST(a_wrong_sequence_number_is_caught)
{
	struct kaliper_job *job = ring_new(8);
	u64 word;

	((struct kaliper_slot *)job->views->memory)->sequence = 9;
	EXPECT_EQ(-EIO, kaliper_ring_receive(job->lanes, &ends[1], &word, 1));
}

static struct kaliper_barrier barrier;
static u64 arrivals[2][MOST_LANES];

static int meet_and_look(struct kaliper_lane *lane)
{
	int err = 0;

	for (u64 round = 1; !err && round <= ROUNDS; round++) {
		arrivals[round % 2][lane->index] = round;
		if (round % 3) {
			kaliper_barrier_notify(&barrier, lane);
			if (round % 3 == 1 || !kaliper_barrier_poll(&barrier, lane))
				err = kaliper_barrier_wait(&barrier, lane);
		} else {
			err = kaliper_barrier_meet(&barrier, lane);
		}
		for (unsigned int i = 0; !err && i < barrier.lanes; i++)
			err = arrivals[round % 2][i] == round ? 0 : -EBADMSG;
	}
	return err;
}

TEST(no_lane_leaves_a_round_early)
{
	static const unsigned int counts[] = { 1, 2, 3, 6, MOST_LANES };

	for (int algo = KALIPER_CENTRAL; algo <= KALIPER_TREE; algo++) {
		for (size_t i = 0; i < ARRAY_SIZE(counts); i++) {
			struct kaliper_job *job = lanes_new(counts[i],
							    kaliper_barrier_size(algo, counts[i]));

			memset(arrivals, 0, sizeof(arrivals));
			kaliper_barrier_init(&barrier, algo, counts[i], job->views->memory);
			ASSERT_EQ(0, lanes_run(job, meet_and_look))
			TH_LOG("algorithm %d, %u lanes", algo, counts[i]);
		}
	}
}

TEST(a_barrier_is_not_done_while_one_lane_is_missing)
{
	for (int algo = KALIPER_CENTRAL; algo <= KALIPER_TREE; algo++) {
		for (unsigned int missing = 0; missing < 6; missing++) {
			struct kaliper_job *job = lanes_new(6, kaliper_barrier_size(algo, 6));

			kaliper_barrier_init(&barrier, algo, 6, job->views->memory);
			for (unsigned int i = 0; i < 6; i++) {
				if (i != missing)
					kaliper_barrier_notify(&barrier, &job->lanes[i]);
			}
			for (unsigned int i = 0; i < 6 * 4; i++)
				ASSERT_FALSE(i % 6 != missing &&
					     kaliper_barrier_poll(&barrier, &job->lanes[i % 6]));
		}
	}
}

TEST(barriers_do_not_grow_with_the_square)
{
	for (int algo = KALIPER_CENTRAL; algo <= KALIPER_TREE; algo++)
		EXPECT_LT(kaliper_barrier_size(algo, 4096), 32 * kaliper_barrier_size(algo, 256));
}

TEST(a_masked_wait_gives_up_its_window_and_tells_the_others)
{
	struct kaliper_job *job = lanes_new(2, 8);
	u64 never = 0;

	for (int i = 0; i < 2; i++)
		job->lanes[i].quiet = KALIPER_QUIET_IRQ;
	job->lanes[0].deadline = arch_clock() + kaliper_ns_to_ticks(NSEC_PER_MSEC);
	job->lanes[1].deadline = arch_clock() + kaliper_ns_to_ticks(3600 * NSEC_PER_SEC);
	EXPECT_EQ(KALIPER_WINDOW_LOST, kaliper_spin_until(&job->lanes[0], &never, 1));
	EXPECT_EQ(KALIPER_WINDOW_LOST, kaliper_spin_until(&job->lanes[1], &never, 1));
	EXPECT_EQ(0, job->status);
}

TEST_HARNESS_MAIN
