// SPDX-License-Identifier: GPL-2.0
/* Every streaming loop that this CPU can run, at lengths around each of its block sizes. */
#include "lanes.h"
#include "pattern.h"
#include "stream.h"

#include "kselftest_harness.h"

#define GUARD 64
#define MOST 4608
#define WORDS (GUARD + MOST / 8 + GUARD)
#define VALUE 0x5c5c5c5c5c5c5c5cULL

static u64 to[WORDS] __aligned(64), a[WORDS] __aligned(64), b[WORDS] __aligned(64);

static void fill(void)
{
	for (u64 i = 0; i < WORDS; i++) {
		to[i] = kaliper_random(0, i);
		a[i] = kaliper_random(1, i);
		b[i] = kaliper_random(2, i);
	}
}

static bool does_its_op(const struct loop_stream *stream, enum loop_op op, u64 bytes)
{
	u64 sum;

	fill();
	sum = stream->ops[op](to + GUARD, a + GUARD, b + GUARD, bytes, 3, VALUE);
	for (u64 i = 0; i < WORDS; i++) {
		bool inside = i >= GUARD && i < GUARD + bytes / 8;
		const u64 results[] = { kaliper_random(0, i), VALUE, a[i], a[i] + 2 * b[i] };

		if (to[i] != results[inside ? op : LOOP_READ] || a[i] != kaliper_random(1, i))
			return false;
		sum -= inside ? 3 * a[i] : 0;
	}
	return op != LOOP_READ || !sum;
}

TEST(every_loop)
{
	for (const struct loop_stream *stream = loop_streams; stream->method; stream++) {
		if (stream->usable && !stream->usable()) {
			TH_LOG("this CPU cannot run %s for %s", stream->method, stream->isa);
			continue;
		}
		for (int op = 0; op < LOOP_OPS; op++) {
			for (u64 bytes = LOOP_LINE; stream->ops[op] && bytes <= MOST;
			     bytes += LOOP_LINE) {
				ASSERT_TRUE(does_its_op(stream, op, bytes))
				TH_LOG("%s, %s, op %d, %llu bytes", stream->method,
				       stream->isa ?: "scalar", op, bytes);
			}
		}
	}
}

TEST(copies_of_any_length_and_alignment)
{
	struct kaliper_lane *lane = lanes_new(1, 1)->lanes;
	u8 expected[sizeof(to)];

	for (const struct loop_stream *stream = loop_streams; stream->method; stream++) {
		for (u64 round = 0; (!stream->usable || stream->usable()) && round < 200; round++) {
			u64 random = kaliper_random(3, round), bytes = 1 + random % (MOST - 256);
			u64 to_offset = random >> 16 & 127,
			    from_offset = round % 4 ? random >> 24 & 127 : to_offset;

			fill();
			memcpy(expected, to, sizeof(to));
			memcpy(expected + to_offset, (u8 *)a + from_offset, bytes);
			ASSERT_EQ(0, kaliper_stream_copy(lane, stream, (u8 *)to + to_offset,
							 (u8 *)a + from_offset, bytes,
							 round % 3 == 0));
			ASSERT_EQ(0, memcmp(expected, to, sizeof(to)));
		}
	}
}

TEST(long_work_in_pieces_adds_up)
{
	const u64 sizes[] = { 192, KALIPER_PIECE, 2 * KALIPER_PIECE + 320 },
		  passes[] = { 3000, 2, 3 };

	for (size_t i = 0; i < ARRAY_SIZE(sizes); i++) {
		struct kaliper_job *job = lanes_new(1, sizes[i]);
		void *memory = job->views->memory;
		struct kaliper_buffers at = { .to = memory, .a = memory, .b = memory };
		u64 sum = 0;

		ASSERT_EQ(0, kaliper_pattern_fill(job->lanes, job->views));
		ASSERT_EQ(0, kaliper_stream_long(job->lanes, kaliper_stream_widest(), LOOP_TRIAD,
						 at, sizes[i], passes[i], NULL));
		ASSERT_EQ(0, kaliper_stream_long(job->lanes, kaliper_stream_widest(), LOOP_READ, at,
						 sizes[i], 1, &sum));
		EXPECT_EQ(kaliper_rework_gain(passes[i]) *
				  kaliper_series_sum(kaliper_pattern(job->views, 0), sizes[i] / 8),
			  sum);
	}
}

TEST(pattern_has_no_zeros_and_a_change_is_caught)
{
	struct kaliper_job *job = lanes_new(1, 1 << 16);
	struct kaliper_series pattern = kaliper_pattern(job->views, 0);
	u64 *words = job->views->memory;

	ASSERT_EQ(0, kaliper_pattern_fill(job->lanes, job->views));
	for (u64 i = 0; i < job->views->size / 8; i++)
		ASSERT_NE(0, words[i]);
	ASSERT_EQ(0, kaliper_pattern_check(job->lanes, job->views, 0, job->views->size, pattern));
	words[8191]++;
	EXPECT_EQ(-EIO,
		  kaliper_pattern_check(job->lanes, job->views, 0, job->views->size, pattern));
	EXPECT_NE(NULL, strstr(job->error.text, "offset 65528"));
}

TEST_HARNESS_MAIN
