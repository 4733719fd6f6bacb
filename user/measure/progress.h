/* SPDX-License-Identifier: GPL-2.0 */
/* How long a sweep will take, and the line on a terminal that says so. */
#ifndef KALIPER_PROGRESS_H
#define KALIPER_PROGRESS_H

#include "measure/sweep.h"

/* In ns, if no point becomes stable early. Fills each point's estimate. */
u64 sweep_estimate(struct sweep *sweep);

/* The time that the run will take after the sweep in progress. */
void progress_expect_more(u64 ns);

void progress_update(const struct sweep *sweep);

#endif
