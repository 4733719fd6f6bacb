// SPDX-License-Identifier: GPL-2.0
#include "pattern.h"
#include "spin.h"

/* Between pauses: a few milliseconds, even on a device. */
#define PIECE_WORDS 4096

u64 kaliper_series_sum(struct kaliper_series series, u64 words)
{
	/* Halve before multiplying, as the product wraps. */
	u64 pairs = words % 2 ? words * (words / 2) : words / 2 * (words - 1);

	return words * series.first + pairs * series.step;
}

int kaliper_series_write(struct kaliper_lane *lane, void *memory, u64 bytes,
			 struct kaliper_series series)
{
	u64 *word = memory, *end = memory + bytes;
	int err = 0;

	while (!err && word < end) {
		const u64 *stop = word + min_t(u64, end - word, PIECE_WORDS);

		for (; word < stop; word++, series.first += series.step)
			WRITE_ONCE(*word, series.first);
		err = kaliper_pause(lane);
	}
	return err;
}

int kaliper_pattern_fill(struct kaliper_lane *lane, struct kaliper_view *view)
{
	struct kaliper_contents *contents = &view->contents;
	u64 end = view->offset + round_up(view->size, 8), start;

	if (contents->kind != KALIPER_HOLDS_PATTERN)
		*contents = (struct kaliper_contents){ .kind = KALIPER_HOLDS_PATTERN };
	start = contents->extent;
	if (start >= end)
		return 0;
	contents->extent = end;
	return kaliper_series_write(lane, view->region->memory + start, end - start,
				    kaliper_pattern(view, start - view->offset));
}

int kaliper_pattern_check(struct kaliper_lane *lane, const struct kaliper_view *view, u64 offset,
			  u64 bytes, struct kaliper_series expected)
{
	struct kaliper_series pattern = kaliper_pattern(view, offset);
	u64 *word = view->memory + offset, *end = word + bytes / 8;
	int err = 0;

	while (!err && word < end) {
		const u64 *stop = word + min_t(u64, end - word, PIECE_WORDS);

		for (; word < stop; word++) {
			if (unlikely(READ_ONCE(*word) != expected.first))
				return kaliper_fail(lane->job, -EIO, NULL,
						    "verification failed: wrong data at offset %zu",
						    (size_t)((void *)word - view->memory));
			WRITE_ONCE(*word, pattern.first);
			expected.first += expected.step;
			pattern.first += pattern.step;
		}
		err = kaliper_pause(lane);
	}
	return err;
}
