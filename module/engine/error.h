/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KALIPER_ERROR_H
#define KALIPER_ERROR_H

#include "host.h"

__printf(3, 0) void kaliper_error_vset(struct kaliper_error *error, const char *argument,
				       const char *format, va_list args);
__printf(3, 4) void kaliper_error_set(struct kaliper_error *error, const char *argument,
				      const char *format, ...);

/* Fills @error, as an expression whose value is @code. @argument may be NULL. */
#define kaliper_error(error, code, argument, ...) \
	(kaliper_error_set(error, argument, __VA_ARGS__), (code))

/* Copies a string into an array, cut to fit. */
#define kaliper_set_text(array, text) \
	snprintf(array, sizeof(array), "%.*s", (int)sizeof(array) - 1, text)

/* Whether a string that came from a caller ends within its array. */
#define kaliper_terminated(array) (memchr(array, 0, sizeof(array)) != NULL)

#endif
