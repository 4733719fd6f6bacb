/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KALIPER_MESSAGE_H
#define KALIPER_MESSAGE_H

#include "heap.h"

enum status {
	STATUS_OK = 0,
	STATUS_FAILED = 1, /* a run or verification failed, or a regression */
	STATUS_USAGE = 2, /* bad usage or unreadable input */
	STATUS_INTERRUPTED = 130,
};

/* One line on standard error, with control characters made harmless. */
__printf(1, 2) void notice(const char *format, ...);

/* A notice, as an expression whose value is @status. */
#define fail(status, ...) (notice(__VA_ARGS__), (status))

/* A line that the next message or progress line replaces; NULL erases it. */
void progress_show(const char *line);

#endif
