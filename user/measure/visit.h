/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KALIPER_VISIT_H
#define KALIPER_VISIT_H

#include "measure/pool.h"

/*
 * Runs one job for @trial and, if it verifies, adds it to the trial's tally.
 * Returns 0 or a negative errno, with @error.
 */
int visit(struct pool *pool, const struct sweep *sweep, const struct point *point,
	  struct trial *trial, struct kaliper_error *error);

#endif
