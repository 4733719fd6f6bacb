/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KALIPER_EVENTS_H
#define KALIPER_EVENTS_H

#include "host.h"

struct events {
	struct kaliper_event at[KALIPER_MAX_EVENTS];
	char names[KALIPER_MAX_EVENTS][KALIPER_NAME_LEN];
	u32 count;
};

extern const char *const event_names[];

/* Reads the list of --events. Returns an enum status. */
int events_parse(struct events *events, const char *text);

#endif
