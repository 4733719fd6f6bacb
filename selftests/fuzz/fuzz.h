/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KALIPER_FUZZ_H
#define KALIPER_FUZZ_H

#include "message.h"
#include "platform.h"

int LLVMFuzzerTestOneInput(const u8 *data, size_t size);
size_t LLVMFuzzerMutate(u8 *data, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(u8 *data, size_t size, size_t room, unsigned int seed);

/* The input as an argument would hold it; the caller frees it. */
static inline char *fuzz_text(const u8 *data, size_t size)
{
	return must(strndup((const char *)data, size));
}

#endif
