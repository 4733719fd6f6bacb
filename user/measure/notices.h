/* SPDX-License-Identifier: GPL-2.0 */
/* A result's notices. They wait until the plan is known to be good, and each shows once. */
#ifndef KALIPER_NOTICES_H
#define KALIPER_NOTICES_H

#include <jansson.h>

#include "message.h"

__printf(2, 3) void notices_add(json_t *notices, const char *format, ...);

/* Prints those that this process has not printed yet. */
void notices_print(const json_t *notices);

/* From now on notices go only into results. */
void notices_mute(void);

#endif
