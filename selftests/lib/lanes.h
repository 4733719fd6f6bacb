/* SPDX-License-Identifier: GPL-2.0 */
/* Lanes and memory for testing a part of the engine without the runner. */
#ifndef KALIPER_SELFTESTS_LANES_H
#define KALIPER_SELFTESTS_LANES_H

#include "job.h"

/* A job of @count unmasked lanes, which yield as they wait, and one view of @bytes. */
struct kaliper_job *lanes_new(unsigned int count, u64 bytes);

/* Runs @task in a thread for each lane, and returns the first error. */
int lanes_run(struct kaliper_job *job, int (*task)(struct kaliper_lane *lane));

#endif
