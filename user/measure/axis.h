/* SPDX-License-Identifier: GPL-2.0 */
/* The values that a sweep takes one parameter through. */
#ifndef KALIPER_AXIS_H
#define KALIPER_AXIS_H

#include <jansson.h>

#include "backend/backend.h"
#include "measure/number.h"

/* Parameters that every probe has, and that the tool itself acts on. */
enum common_axis {
	AXIS_NODE,
	AXIS_MEM,
	AXIS_PAGES,
	AXIS_CACHE,
	AXIS_CONTIGUOUS,
	AXIS_QUIET,
	COMMON_AXES
};

extern const struct kaliper_param common_params[COMMON_AXES];

struct axis {
	const struct kaliper_param *param;
	struct kaliper_value *values;
	size_t count;
	bool given; /* typed, and not a default */
};

/* What the words in a list stand for on this machine. */
struct axis_context {
	struct named_sizes sizes;
	u32 cpu_count;
	struct backend *backend;
	json_t *notices;
};

/* Reads a list of values and ranges into @axis, which has its param. Returns an enum status. */
int axis_parse(struct axis *axis, const char *text, const struct axis_context *context);

/* Adds a value unless it is there; @word may be NULL. Returns an enum status. */
int axis_add(struct axis *axis, const char *word, u64 number);

#endif
