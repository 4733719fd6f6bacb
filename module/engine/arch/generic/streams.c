// SPDX-License-Identifier: GPL-2.0
/* The streaming loops of loops.h in C, by words and by bytes. */
#include "loops.h"

/* A copy's source may be unaligned. */
typedef u64 __aligned(1) loose_u64;

#define STREAM(name, type, work)                                                                  \
	static u64 name(void *to, const void *a, const void *b, u64 bytes, u64 passes, u64 value) \
	{                                                                                         \
		u64 sum = 0;                                                                      \
		while (passes--) {                                                                \
			for (u64 at = 0; at < bytes; at += sizeof(type))                          \
				work;                                                             \
		}                                                                                 \
		return sum;                                                                       \
	}

#define GET(type, base) (*(const volatile type *)((base) + at))
#define PUT(type, value) (*(volatile type *)(to + at) = (value))

#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
#define BIG_END true
#else
#define BIG_END false
#endif

/* Where in its word the byte at an offset counts. */
#define BYTE_SHIFT(at) (8 * (BIG_END ? 7 - (at) % 8 : (at) % 8))

STREAM(word_read, u64, sum += GET(u64, a))
STREAM(word_write, u64, PUT(u64, value))
STREAM(word_copy, u64, PUT(u64, GET(loose_u64, a)))
STREAM(word_triad, u64, PUT(u64, GET(u64, a) + 2 * GET(u64, b)))
STREAM(byte_read, u8, sum += (u64)GET(u8, a) << BYTE_SHIFT(at))
STREAM(byte_write, u8, PUT(u8, value))
STREAM(byte_copy, u8, PUT(u8, GET(u8, a)))

const struct loop_stream loop_streams[] = {
	{ "word", .ops = { word_read, word_write, word_copy, word_triad } },
	{ "byte", .any_bytes = true, .ops = { byte_read, byte_write, byte_copy } },
	{}
};
