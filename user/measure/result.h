/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KALIPER_RESULT_H
#define KALIPER_RESULT_H

#include "measure/tally.h"

/* A document's result, with a row for each point that has a figure or failed; or NULL if none. */
json_t *result_build(const struct sweep *sweep, const struct backend *backend);

/* A row's "phases". */
json_t *phases_build(const struct sweep *sweep, const struct point *point,
		     const struct tally *tally);

#endif
