/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KALIPER_FACTS_H
#define KALIPER_FACTS_H

#include <jansson.h>

#include "kaliper.h"

/* A document's "machine": what changes figures. */
json_t *machine_describe(const struct kaliper_info *info);

#endif
