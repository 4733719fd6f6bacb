/* SPDX-License-Identifier: GPL-2.0 */
/* The machine's DMA channels: sysfs names them all, and the module describes the free ones. */
#ifndef KALIPER_CHANNELS_H
#define KALIPER_CHANNELS_H

#include <jansson.h>

#include "backend/backend.h"

/*
 * A table of "columns" and "rows": channel, driver, controller, node, in_use and,
 * where the module can tell, memcpy, memset, align, address_bits, max_mapping,
 * iommu and software.
 */
json_t *channels_table(struct backend *backend);

/* Why no channel can copy and what would give one, which the caller frees; or NULL if one can. */
char *channels_why_none(struct backend *backend);

#endif
