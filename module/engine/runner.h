/* SPDX-License-Identifier: GPL-2.0 */
/* Leads a job's lanes through calibration, warm-up and sampling. */
#ifndef KALIPER_RUNNER_H
#define KALIPER_RUNNER_H

#include "job.h"

/* Sets job->runner, which kvfree() releases. */
int kaliper_runner_create(struct kaliper_job *job);

int kaliper_runner_run(struct kaliper_job *job, struct kaliper_run *request);

#endif
