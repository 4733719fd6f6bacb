// SPDX-License-Identifier: GPL-2.0
#include "mnemonics.h"

/* clang-format off */
#define STREAM_PROLOGUE		""
#define NT_FENCE		"sfence\n"
#define VECTOR_REGISTERS	"xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7"

#include "arch/stream_template.h"

#define SSE2_WIDTH		16
#define SSE2_CLEAR		"pxor %%xmm\\r, %%xmm\\r\n"
#define SSE2_SPLAT		"movq %[value], %%xmm\\r\npunpcklqdq %%xmm\\r, %%xmm\\r\n"
#define SSE2_LOAD(at)		"movups " at ", %%xmm\\r\n"
#define SSE2_ADD(at)		"paddq " at ", %%xmm\\r\n"
#define SSE2_STORE(at)		"movaps %%xmm\\r, " at "\n"
#define SSE2_STORE_NT(at)	"movntps %%xmm\\r, " at "\n"
#define SSE2_DOUBLE		"paddq %%xmm\\r, %%xmm\\r\n"
#define SSE2_SUM		".irp r,1,2,3,4,5,6,7\npaddq %%xmm\\r, %%xmm0\n.endr\n" \
				"pshufd $0xe, %%xmm0, %%xmm1\npaddq %%xmm1, %%xmm0\n" \
				"movq %%xmm0, %[value]\n"
#define SSE2_END		""

/* AVX2 and AVX-512 differ in the register's letter. Writing xmm clears the rest of it. */
#define V(letter)		"%%" letter "mm\\r"
#define V_CLEAR			"vpxor %%xmm\\r, %%xmm\\r, %%xmm\\r\n"
#define V_SPLAT(v)		"vmovq %[value], %%xmm\\r\nvpbroadcastq %%xmm\\r, " V(v) "\n"
#define V_LOAD(v, at)		"vmovups " at ", " V(v) "\n"
#define V_ADD(v, at)		"vpaddq " at ", " V(v) ", " V(v) "\n"
#define V_STORE(v, how, at)	how " " V(v) ", " at "\n"
#define V_ADD_TO_FIRST(v, from)	"vpaddq %%" v "mm" from ", %%" v "mm0, %%" v "mm0\n"
#define V_FOLD(v)		".irp r,1,2,3,4,5,6,7\n" V_ADD_TO_FIRST(v, "\\r") ".endr\n"
#define V_SUM_YMM0		"vextracti128 $1, %%ymm0, %%xmm1\n" V_ADD_TO_FIRST("x", "1") \
				"vpshufd $0xe, %%xmm0, %%xmm1\n" V_ADD_TO_FIRST("x", "1") \
				"vmovq %%xmm0, %[value]\n"

#define AVX2_WIDTH		32
#define AVX2_CLEAR		V_CLEAR
#define AVX2_SPLAT		V_SPLAT("y")
#define AVX2_LOAD(at)		V_LOAD("y", at)
#define AVX2_ADD(at)		V_ADD("y", at)
#define AVX2_STORE(at)		V_STORE("y", "vmovaps", at)
#define AVX2_STORE_NT(at)	V_STORE("y", "vmovntps", at)
#define AVX2_DOUBLE		V_ADD("y", V("y"))
#define AVX2_SUM		V_FOLD("y") V_SUM_YMM0
#define AVX2_END		"vzeroupper\n"

#define AVX512_WIDTH		64
#define AVX512_CLEAR		V_CLEAR
#define AVX512_SPLAT		V_SPLAT("z")
#define AVX512_LOAD(at)		V_LOAD("z", at)
#define AVX512_ADD(at)		V_ADD("z", at)
#define AVX512_STORE(at)	V_STORE("z", "vmovaps", at)
#define AVX512_STORE_NT(at)	V_STORE("z", "vmovntps", at)
#define AVX512_DOUBLE		V_ADD("z", V("z"))
#define AVX512_SUM		V_FOLD("z") "vextracti64x4 $1, %%zmm0, %%ymm1\n" \
				V_ADD_TO_FIRST("y", "1") V_SUM_YMM0
#define AVX512_END		"vzeroupper\n"

VECTOR_LOOPS(sse2, SSE2)
VECTOR_LOOPS(avx2, AVX2)
VECTOR_LOOPS(avx512, AVX512)

#define STRING(name, instruction)							\
	static u64 name(void *to, const void *a, const void *b, u64 bytes, u64 passes,	\
			u64 value)							\
	{										\
		while (passes--) {							\
			const void *t = to, *x = a;					\
			u64 left = bytes;						\
											\
			asm volatile(TIMED(name, instruction)				\
				     : "+D"(t), "+S"(x), "+c"(left) : "a"(value) : "memory");	\
		}									\
		return value;								\
	}

STRING(string_write, "rep stosb\n")
STRING(string_copy, "rep movsb\n")
/* clang-format on */

static bool has_avx2(void)
{
	return host_has_isa(HOST_AVX2);
}

static bool has_avx512(void)
{
	return host_has_isa(HOST_AVX512);
}

const struct loop_stream loop_streams[] = { VECTOR_ROWS(avx512, has_avx512),
					    VECTOR_ROWS(avx2, has_avx2),
					    VECTOR_ROWS(sse2, NULL),
					    SCALAR_ROWS,
					    { "string", .ram_only = true, .any_bytes = true,
					      .ops = { NULL, string_write, string_copy } },
					    {} };
