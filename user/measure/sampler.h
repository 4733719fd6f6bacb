/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KALIPER_SAMPLER_H
#define KALIPER_SAMPLER_H

#include "measure/pool.h"

/* The least number of visits that a point gets, whatever its time cap. */
#define FEWEST_VISITS 3

/* Visits the points in rounds, until each is stable or out of time. Returns an enum status. */
int sampler_run(struct pool *pool, struct sweep *sweep);

#endif
