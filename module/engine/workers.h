/* SPDX-License-Identifier: GPL-2.0 */
/* One bound thread for each lane, which lives as long as the job. */
#ifndef KALIPER_WORKERS_H
#define KALIPER_WORKERS_H

#include "job.h"

int kaliper_workers_start(struct kaliper_job *job);

/* Runs @task on every lane. All have left it on return, whatever went wrong. */
int kaliper_workers_run(struct kaliper_job *job, int (*task)(struct kaliper_lane *lane));

void kaliper_workers_stop(struct kaliper_job *job);

#endif
