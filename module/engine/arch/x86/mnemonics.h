/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The instructions that the loop templates are written in. Registers are names
 * of asm operands, the destination first; offsets and constants are strings.
 */
#ifndef KALIPER_MNEMONICS_H
#define KALIPER_MNEMONICS_H

/* clang-format off */
#define R(name)			"%[" #name "]"
#define AT(offset, base)	offset "(" R(base) ")"
#define INDEXED(base, index)	"(" R(base) "," R(index) ")"

#define LOAD(to, at)		"mov " at ", " R(to) "\n"
#define STORE(from, at)		"mov " R(from) ", " at "\n"
#define LOAD_ADD(to, at)	"add " at ", " R(to) "\n"
#define LOAD_BYTE(to, at)	"movzbq " at ", " R(to) "\n"
#define STORE_BYTE(from, at)	"mov %b[" #from "], " at "\n"
#define PREFETCH(at)		"prefetcht0 " at "\n"

#define CLEAR(to)		"xor " R(to) ", " R(to) "\n"
#define MOVE(to, from)		"mov " R(from) ", " R(to) "\n"
#define ADD(to, from)		"add " R(from) ", " R(to) "\n"
#define AND(to, from)		"and " R(from) ", " R(to) "\n"
#define MULTIPLY(to, from)	"imul " R(from) ", " R(to) "\n"
#define ADD_CONST(to, n)	"add $" n ", " R(to) "\n"
#define SHIFT_LEFT(to, n)	"shl $" n ", " R(to) "\n"
#define SHIFT_RIGHT(to, n)	"shr $" n ", " R(to) "\n"

#define JUMP_IF_ZERO(reg, label)	"test " R(reg) ", " R(reg) "\njz " label "\n"
#define COUNT_DOWN(reg, n, label)	"sub $" n ", " R(reg) "\njnz " label "\n"

#define CLOBBERS "cc", "memory"
/* clang-format on */

#endif
