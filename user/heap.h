/* SPDX-License-Identifier: GPL-2.0 */
/* Allocation that ends the program if there is no memory. */
#ifndef KALIPER_HEAP_H
#define KALIPER_HEAP_H

#include <stdarg.h>
#include <stddef.h>

#include "platform.h"

/* Returns @memory, unless an allocation gave NULL. */
void *must(void *memory) __attribute__((__returns_nonnull__));

/* Makes room for one more element in an array that grew to @count through this alone. */
void *array_grow(void *array, size_t count, size_t size);

/* A new string, which the caller frees. */
__printf(1, 2) char *text_format(const char *format, ...);
__printf(1, 0) char *text_vformat(const char *format, va_list args);

#endif
