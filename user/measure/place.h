/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KALIPER_PLACE_H
#define KALIPER_PLACE_H

#include <stdbool.h>

#include "kaliper.h"

#define PLACE_DEVICES "/sys/bus/pci/drivers/kaliper"
#define PLACE_BARS 6

/* Reads "1", "node1" or "pci:0000:00:04.0/bar2" into the fields of @request that say where. */
bool place_parse(const char *text, struct kaliper_alloc *request);

#endif
