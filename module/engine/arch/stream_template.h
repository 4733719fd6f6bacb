/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The streaming loops of loops.h, for an architecture's streams.c to include
 * after its mnemonics. A set of registers SET is described by these macros, in
 * which the assembler replaces \r by 0 to 7:
 *
 *   SET_WIDTH          bytes in register \r
 *   SET_CLEAR          zeroes it
 *   SET_SPLAT          fills it with the operand "value"
 *   SET_LOAD(at)       and likewise SET_ADD(at), SET_STORE(at)
 *   SET_DOUBLE         adds it to itself
 *   SET_SUM            adds up all words of all eight registers into "value"
 *   SET_END            what must follow the loop
 */
#include "arch/timed.h"
#include "loops.h"

/* clang-format off */
#define IO(name)	[name] "+r"(name)
#define EACH(code)	".irp r,0,1,2,3,4,5,6,7\n" code ".endr\n"
#define FIRST(code)	".irp r,0\n" code ".endr\n"
#define BYTES(set, n)	"(" n "*" __stringify(set##_WIDTH) ")"
#define SLOT(set, p)	AT(BYTES(set, "\\r"), p)

/* For each operation: its start, its work on one register, its pointers, its end. */
#define READING_START(set)		EACH(set##_CLEAR)
#define READING_WORK(set, put)	set##_ADD(SLOT(set, x))
#define READING_EACH(op, arg)	op(x, a, arg)
#define READING_SOURCES		READING_EACH
#define READING_END(set)		set##_SUM

#define WRITING_START(set)	EACH(set##_SPLAT)
#define WRITING_WORK(set, put)	put(SLOT(set, t))
#define WRITING_EACH(op, arg)	op(t, to, arg)
#define WRITING_SOURCES(op, arg)	""
#define WRITING_END(set)		""

#define COPY_START(set)		""
#define COPY_WORK(set, put)	set##_LOAD(SLOT(set, x)) put(SLOT(set, t))
#define COPY_EACH(op, arg)	op(x, a, arg) op(t, to, arg)
#define COPY_SOURCES		READING_EACH
#define COPY_END(set)		""

#define TRIAD_START(set)	""
#define TRIAD_WORK(set, put)	\
	set##_LOAD(SLOT(set, y)) set##_DOUBLE set##_ADD(SLOT(set, x)) put(SLOT(set, t))
#define TRIAD_EACH(op, arg)	op(x, a, arg) op(y, b, arg) op(t, to, arg)
#define TRIAD_SOURCES(op, arg)	op(x, a, arg) op(y, b, arg)
#define TRIAD_END(set)		""

#define REWIND(p, start, unused)	MOVE(p, start)
#define ADVANCE(p, start, by)		ADD(p, by)
#define ADVANCE_CONST(p, start, by)	ADD_CONST(p, by)

/* What may precede each block of eight registers. */
#define PREFETCH_AHEAD "1024"
#define FETCH_LINE(p, start, unused)	PREFETCH(AT("(" PREFETCH_AHEAD "+\\line*64)", p))
#define EACH_LINE(set, code) \
	".irp line,0,1,2,3,4,5,6,7\n.if \\line*64 < " BYTES(set, "8") "\n" code ".endif\n.endr\n"
#define PLAIN(set, op)		""
#define FETCHING(set, op)	EACH_LINE(set, op##_SOURCES(FETCH_LINE, ))

/*
 * The buffer is cut into @streams equal parts that advance together, a block at
 * a time, and a tail that goes a register at a time.
 */
#define STREAM(name, set, op, put, streams, ahead, finish)				\
	static u64 name(void *to, const void *a, const void *b, u64 bytes, u64 passes,	\
			u64 value)							\
	{										\
		u64 part = round_down(bytes / (streams), 8 * set##_WIDTH);		\
		u64 tail = bytes - (streams) * part, rest = ((streams) - 1) * part;	\
		u64 back = 8 * set##_WIDTH - rest, left, word;			\
		const void *t, *x, *y;							\
											\
		asm volatile(TIMED(name, STREAM_PROLOGUE op##_START(set)		\
			".p2align 6\n"							\
			"1:\n" op##_EACH(REWIND, ) MOVE(left, part)			\
			JUMP_IF_ZERO(left, "3f")					\
			".p2align 4\n"							\
			"2:\n.rept " #streams " - 1\n"					\
			ahead(set, op) EACH(op##_WORK(set, put)) op##_EACH(ADVANCE, part)	\
			".endr\n"							\
			ahead(set, op) EACH(op##_WORK(set, put)) op##_EACH(ADVANCE, back)	\
			COUNT_DOWN(left, BYTES(set, "8"), "2b")				\
			"3:\n" JUMP_IF_ZERO(tail, "5f")					\
			MOVE(left, part) ".rept " #streams " - 1\n"			\
			op##_EACH(ADVANCE, left) ".endr\n" MOVE(left, tail)		\
			"4:\n" FIRST(op##_WORK(set, put))				\
			op##_EACH(ADVANCE_CONST, BYTES(set, "1"))			\
			COUNT_DOWN(left, BYTES(set, "1"), "4b")				\
			"5:\n" COUNT_DOWN(passes, "1", "1b")				\
			op##_END(set) finish set##_END)					\
			: IO(to), IO(a), IO(b), IO(passes), IO(value), IO(part), IO(tail), \
			  IO(back), [t] "=&r"(t), [x] "=&r"(x), [y] "=&r"(y),		\
			  [left] "=&r"(left), [word] "=&r"(word)			\
			: : CLOBBERS KALIPER_VECTOR_CLOBBERS(VECTOR_REGISTERS));					\
		return value;								\
	}

#define STORING(prefix, set, put, streams, ahead, finish)		\
	STREAM(prefix##_write, set, WRITING, put, streams, ahead, finish)	\
	STREAM(prefix##_copy, set, COPY, put, streams, ahead, finish)	\
	STREAM(prefix##_triad, set, TRIAD, put, streams, ahead, finish)

#define ALL_OPS(prefix, set, streams, ahead)				\
	STREAM(prefix##_read, set, READING, , streams, ahead, "")		\
	STORING(prefix, set, set##_STORE, streams, ahead, "")

#define OPS(prefix)		{ prefix##_read, prefix##_write, prefix##_copy, prefix##_triad }
#define STORING_OPS(prefix)	{ NULL, prefix##_write, prefix##_copy, prefix##_triad }

/* Every loop of a vector set, which also has SET_STORE_NT(at), and their table rows. */
#define VECTOR_LOOPS(prefix, set)							\
	ALL_OPS(prefix, set, 1, PLAIN)							\
	ALL_OPS(prefix##_streams, set, 4, PLAIN)					\
	ALL_OPS(prefix##_prefetch, set, 2, FETCHING)					\
	STORING(prefix##_nt, set, set##_STORE_NT, 1, PLAIN, NT_FENCE)			\
	STORING(prefix##_nt_streams, set, set##_STORE_NT, 2, FETCHING, NT_FENCE)

#define VECTOR_ROWS(prefix, usable)							\
	{ #prefix, #prefix, usable, .ops = OPS(prefix) },				\
	{ "vector", #prefix, usable, .ops = OPS(prefix) },				\
	{ "streams", #prefix, usable, .ops = OPS(prefix##_streams) },			\
	{ "prefetch", #prefix, usable, .ram_only = true, .ops = OPS(prefix##_prefetch) },	\
	{ "nt", #prefix, usable, .ops = STORING_OPS(prefix##_nt) },			\
	{ "nt-streams", #prefix, usable, .ram_only = true,				\
	  .ops = STORING_OPS(prefix##_nt_streams) }

/* Words and bytes go through one general register. */
#define WORD_WIDTH		8
#define WORD_CLEAR		CLEAR(word)
#define WORD_SPLAT		MOVE(word, value)
#define WORD_LOAD(at)		LOAD(word, at)
#define WORD_ADD(at)		LOAD_ADD(word, at)
#define WORD_STORE(at)		STORE(word, at)
#define WORD_DOUBLE		ADD(word, word)
#define WORD_SUM		MOVE(value, word)
#define WORD_END		""

#define BYTE_WIDTH		1
#define BYTE_CLEAR		CLEAR(value)
#define BYTE_SPLAT		MOVE(word, value)
#define BYTE_LOAD(at)		LOAD_BYTE(word, at)
#define BYTE_ADD(at)		LOAD_BYTE(word, at) SHIFT_LEFT(word, "(8*\\r)") ADD(value, word)
#define BYTE_STORE(at)		STORE_BYTE(word, at)
#define BYTE_SUM		""
#define BYTE_END		""

ALL_OPS(word, WORD, 1, PLAIN)
STREAM(byte_read, BYTE, READING, , 1, PLAIN, "")
STREAM(byte_write, BYTE, WRITING, BYTE_STORE, 1, PLAIN, "")
STREAM(byte_copy, BYTE, COPY, BYTE_STORE, 1, PLAIN, "")

#define SCALAR_ROWS					\
	{ "word", .ops = OPS(word) },			\
	{ "byte", .any_bytes = true, .ops = { byte_read, byte_write, byte_copy } }
/* clang-format on */
