// SPDX-License-Identifier: GPL-2.0
#include "mnemonics.h"

/* clang-format off */
#define STREAM_PROLOGUE		".arch_extension fp\n.arch_extension simd\n"
#define NT_FENCE		"dmb ishst\n"
#define VECTOR_REGISTERS	"v0", "v1", "v2", "v3", "v4", "v5", "v6", "v7", "v20", "v21", \
				"v22", "v23", "v24", "v25", "v26", "v27", "v28", "v29"

#include "arch/stream_template.h"

/* \d stands for \().2d, whose \() clang drops inside an outer .rept. */
#define LANES(code)		".irp d,.2d\n" code ".endr\n"

/* Register \r is the pair v\r and v2\r, since only pairs can be stored non-temporally. */
#define PAIR(op, low, high)	LANES(op " v\\r\\d, " low "\n" op " v2\\r\\d, " high "\n")
#define PAIR_ADD(low, high)	PAIR("add", "v\\r\\d, " low, "v2\\r\\d, " high)

#define NEON_WIDTH		32
#define NEON_CLEAR		PAIR("movi", "#0", "#0")
#define NEON_SPLAT		PAIR("dup", "%[value]", "%[value]")
#define NEON_LOAD(at)		"ldp q\\r, q2\\r, " at "\n"
#define NEON_ADD(at)		"ldp q28, q29, " at "\n" PAIR_ADD("v28.2d", "v29.2d")
#define NEON_STORE(at)		"stp q\\r, q2\\r, " at "\n"
#define NEON_STORE_NT(at)	"stnp q\\r, q2\\r, " at "\n"
#define NEON_DOUBLE		PAIR_ADD("v\\r\\d", "v2\\r\\d")
#define NEON_SUM		".irp r,1,2,3,4,5,6,7,20,21,22,23,24,25,26,27\n" \
				"add v0.2d, v0.2d, v\\r\\().2d\n.endr\n" \
				"addp d0, v0.2d\nfmov %[value], d0\n"
#define NEON_END		""

/* Zeroing a line claims it without reading it; the real data then follows. */
#define ZEROING(set, op)	EACH_LINE(set, "add x16, %[t], #\\line*64\ndc zva, x16\n")

VECTOR_LOOPS(neon, NEON)
STREAM(zero_write, NEON, WRITING, NEON_STORE, 1, ZEROING, "")
STREAM(zero_copy, NEON, COPY, NEON_STORE, 1, ZEROING, "")
/* clang-format on */

static bool has_neon(void)
{
	return host_has_isa(HOST_NEON);
}

static bool zeroes_lines(void)
{
	u64 dczid;

	/* Permitted, and 2^4 words at a time. */
	asm volatile("mrs %0, dczid_el0" : "=r"(dczid));
	return has_neon() && (dczid & 0x1f) == 4;
}

const struct loop_stream loop_streams[] = { VECTOR_ROWS(neon, has_neon),
					    { "zero", "neon", zeroes_lines, .ram_only = true,
					      .ops = { NULL, zero_write, zero_copy } },
					    SCALAR_ROWS,
					    {} };
