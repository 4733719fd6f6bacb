/* SPDX-License-Identifier: GPL-2.0 */
/*
 * One source, and a destination between guards for each copy in flight. Both
 * regions hold the pattern, and no destination lies where the source does in its
 * own, so each of its words is wrong until it is written. A job restores only what
 * it wrote, and so costs no more than it copies.
 */
#ifndef KALIPER_SLOTS_H
#define KALIPER_SLOTS_H

#include "dma.h"

#define KALIPER_SLOT_ALIGN 4096

struct kaliper_slots {
	struct kaliper_view *to, *from; /* no @from for a memset */
	u64 to_offset, from_offset; /* below KALIPER_SLOT_ALIGN */
	u64 bytes;
};

u64 kaliper_slots_size(const struct kaliper_slots *slots, u64 count);
int kaliper_slots_prepare(struct kaliper_lane *lane, const struct kaliper_slots *slots);

struct kaliper_copy kaliper_slot(const struct kaliper_slots *slots, u64 index);

/* What the destination should end with. */
u8 kaliper_copy_last_byte(const struct kaliper_copy *copy);

/* Each fails the job in the name of @engine. The first two take any part of a slot. */
int kaliper_check_payload(struct kaliper_lane *lane, const struct kaliper_copy *slot, u64 start,
			  u64 bytes, const char *engine);
int kaliper_check_source(struct kaliper_lane *lane, const struct kaliper_copy *slot, u64 start,
			 u64 bytes, const char *engine);
int kaliper_check_guards(struct kaliper_lane *lane, const struct kaliper_copy *slot,
			 const char *engine);

/* Puts the pattern back, once all is checked. */
int kaliper_slot_restore(struct kaliper_lane *lane, const struct kaliper_copy *slot, u64 start,
			 u64 bytes);

#endif
