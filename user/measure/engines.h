/* SPDX-License-Identifier: GPL-2.0 */
/* The values of an --engine that are DMA channels. Both return an enum status. */
#ifndef KALIPER_ENGINES_H
#define KALIPER_ENGINES_H

#include "measure/axis.h"

/* The usual CPU engines and one channel of each controller, or a notice of why there is none. */
int engines_add_all(struct axis *axis, const struct axis_context *context);

/* The channel @name, if it can be had. */
int engines_add_channel(struct axis *axis, const char *name, const struct axis_context *context);

#endif
