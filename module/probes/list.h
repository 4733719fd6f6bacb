/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KALIPER_LIST_H
#define KALIPER_LIST_H

#include "probe.h"

/* Every probe, in the order that the tool lists them. */
/* clang-format off */
#define KALIPER_PROBES(each)	\
	each(latency)		\
	each(access)		\
	each(bandwidth)		\
	each(loaded)		\
	each(ring)		\
	each(c2c)		\
	each(barrier)		\
	each(rma)		\
	each(tasks)		\
	each(dma)		\
	each(offload)
/* clang-format on */

#define KALIPER_DECLARE(name) extern const struct kaliper_probe kaliper_probe_##name;
KALIPER_PROBES(KALIPER_DECLARE)

#endif
