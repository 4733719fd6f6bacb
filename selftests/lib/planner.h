/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KALIPER_SELFTESTS_PLANNER_H
#define KALIPER_SELFTESTS_PLANNER_H

#include "measure/sweep.h"

/* The planner's answer, in user mode, to a command line that it must accept. */
struct sweep *plan(const char *line);

#endif
