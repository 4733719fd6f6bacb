// SPDX-License-Identifier: GPL-2.0
#include "pattern.h"
#include "slots.h"
#include "spin.h"

#define GUARD 256
/* Between pauses: a few milliseconds, even on a device. */
#define PIECE (32 << 10)

static u64 stride(const struct kaliper_slots *slots)
{
	return round_up(GUARD + slots->to_offset + slots->bytes + GUARD, 2 * KALIPER_SLOT_ALIGN);
}

u64 kaliper_slots_size(const struct kaliper_slots *slots, u64 count)
{
	return count * stride(slots) + 2ULL * KALIPER_SLOT_ALIGN;
}

int kaliper_slots_prepare(struct kaliper_lane *lane, const struct kaliper_slots *slots)
{
	int err = kaliper_pattern_fill(lane, slots->to);

	slots->to->keep_contents = true;
	if (!err && slots->from) {
		err = kaliper_pattern_fill(lane, slots->from);
		slots->from->keep_contents = true;
	}
	arch_fence();
	return err;
}

struct kaliper_copy kaliper_slot(const struct kaliper_slots *slots, u64 index)
{
	/* Destinations start on odd pages of their region if the source's is even. */
	u64 apart = slots->from ? slots->to->offset ^ slots->from->offset : 0;
	u64 first = KALIPER_SLOT_ALIGN + (apart & KALIPER_SLOT_ALIGN) + slots->to_offset;

	return (struct kaliper_copy){ slots->to, slots->from, first + index * stride(slots),
				      slots->from_offset, slots->bytes };
}

/* The eight bytes that @view should hold from any @offset, or without one, a memset's. */
static u64 expected_word(const struct kaliper_view *view, u64 offset)
{
	u64 pair[2], word;

	if (!view)
		return KALIPER_FILL;
	pair[0] = kaliper_pattern(view, offset).first;
	if (!(offset % 8))
		return pair[0];
	pair[1] = pair[0] + KALIPER_GOLDEN;
	memcpy(&word, (u8 *)pair + offset % 8, sizeof(word));
	return word;
}

static u8 expected_byte(const struct kaliper_view *view, u64 offset)
{
	u64 word = expected_word(view, offset);

	return *(u8 *)&word;
}

u8 kaliper_copy_last_byte(const struct kaliper_copy *copy)
{
	return expected_byte(copy->from, copy->from_offset + copy->bytes - 1);
}

/* How many bytes at @got are as expected. By aligned accesses only, as it may be a device. */
static u64 matching(const u8 *got, u64 bytes, const struct kaliper_view *view, u64 offset)
{
	u64 at = 0;

	while (at < bytes) {
		if (!((unsigned long)(got + at) % 8) && bytes - at >= 8 &&
		    READ_ONCE(*(const u64 *)(got + at)) == expected_word(view, offset + at))
			at += 8;
		else if (READ_ONCE(got[at]) == expected_byte(view, offset + at))
			at++;
		else
			break;
	}
	return at;
}

/* Checks that @copy has happened. A message counts the bytes of @what from @base. */
static int check(struct kaliper_lane *lane, struct kaliper_copy copy, u64 base, const char *engine,
		 const char *what)
{
	int err = 0;

	for (u64 done = 0; !err && done < copy.bytes; done += PIECE) {
		u64 bytes = min_t(u64, copy.bytes - done, PIECE);
		u64 right = matching(copy.to->memory + copy.to_offset + done, bytes, copy.from,
				     copy.from_offset + done);

		if (right < bytes)
			return kaliper_fail(lane->job, -EIO, NULL,
					    "%s: verification failed: %s, at byte %llu", engine,
					    what, base + done + right);
		err = kaliper_pause(lane);
	}
	return err;
}

static struct kaliper_copy untouched(const struct kaliper_view *view, u64 offset, u64 bytes)
{
	return (struct kaliper_copy){ view, view, offset, offset, bytes };
}

int kaliper_check_payload(struct kaliper_lane *lane, const struct kaliper_copy *slot, u64 start,
			  u64 bytes, const char *engine)
{
	struct kaliper_copy part = { slot->to, slot->from, slot->to_offset + start,
				     slot->from_offset + start, bytes };
	u8 *middle = part.to->memory + part.to_offset + bytes / 2;

	if (kaliper_sabotaged(lane->job) && bytes)
		WRITE_ONCE(*middle, READ_ONCE(*middle) ^ 1);
	return check(lane, part, start, engine, "the destination has wrong data");
}

int kaliper_check_source(struct kaliper_lane *lane, const struct kaliper_copy *slot, u64 start,
			 u64 bytes, const char *engine)
{
	if (!slot->from)
		return 0;
	return check(lane, untouched(slot->from, slot->from_offset + start, bytes), start, engine,
		     "the source was overwritten");
}

int kaliper_check_guards(struct kaliper_lane *lane, const struct kaliper_copy *slot,
			 const char *engine)
{
	return check(lane, untouched(slot->to, slot->to_offset - GUARD, GUARD), 0, engine, "it wrote to the guard before the destination") ?:
		       check(lane, untouched(slot->to, slot->to_offset + slot->bytes, GUARD), 0,
			     engine, "it wrote to the guard past the destination's end");
}

int kaliper_slot_restore(struct kaliper_lane *lane, const struct kaliper_copy *slot, u64 start,
			 u64 bytes)
{
	u64 first = round_down(slot->to_offset + start, 8);
	u64 end = round_up(slot->to_offset + start + bytes, 8);

	/* The next job fills a device anew in any case. */
	if (slot->to->region->device)
		return 0;
	return kaliper_series_write(lane, slot->to->memory + first, end - first,
				    kaliper_pattern(slot->to, first));
}
