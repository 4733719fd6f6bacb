/* SPDX-License-Identifier: GPL-2.0 */
/* The instructions that the loop templates are written in; see x86/mnemonics.h. */
#ifndef KALIPER_MNEMONICS_H
#define KALIPER_MNEMONICS_H

/* clang-format off */
#define R(name)			"%[" #name "]"
#define AT(offset, base)	"[" R(base) ", #" offset "]"
#define INDEXED(base, index)	"[" R(base) ", " R(index) "]"

#define LOAD(to, at)		"ldr " R(to) ", " at "\n"
#define STORE(from, at)		"str " R(from) ", " at "\n"
#define LOAD_ADD(to, at)	"ldr x16, " at "\nadd " R(to) ", " R(to) ", x16\n"
#define LOAD_BYTE(to, at)	"ldrb %w[" #to "], " at "\n"
#define STORE_BYTE(from, at)	"strb %w[" #from "], " at "\n"
#define PREFETCH(at)		"prfm pldl1keep, " at "\n"

#define CLEAR(to)		"mov " R(to) ", xzr\n"
#define MOVE(to, from)		"mov " R(to) ", " R(from) "\n"
#define ADD(to, from)		"add " R(to) ", " R(to) ", " R(from) "\n"
#define AND(to, from)		"and " R(to) ", " R(to) ", " R(from) "\n"
#define MULTIPLY(to, from)	"mul " R(to) ", " R(to) ", " R(from) "\n"
#define ADD_CONST(to, n)	"add " R(to) ", " R(to) ", #" n "\n"
#define SHIFT_LEFT(to, n)	"lsl " R(to) ", " R(to) ", #" n "\n"
#define SHIFT_RIGHT(to, n)	"lsr " R(to) ", " R(to) ", #" n "\n"

#define JUMP_IF_ZERO(reg, label)	"cbz " R(reg) ", " label "\n"
#define COUNT_DOWN(reg, n, label)	"subs " R(reg) ", " R(reg) ", #" n "\nb.ne " label "\n"

#define CLOBBERS "cc", "memory", "x16"
/* clang-format on */

#endif
