// SPDX-License-Identifier: GPL-2.0
#include "measure/engines.h"
#include "message.h"

int engines_add_all(struct axis *axis, const struct axis_context *context)
{
	axis->given = false;
	return axis_add(axis, "cpu", 0) ?: axis_add(axis, "libc", 0) ?: axis_add(axis, "word", 0);
}

int engines_add_channel(struct axis *axis, const char *name, const struct axis_context *context)
{
	struct kaliper_channel channel = {};

	for (; !backend_call(context->backend, KALIPER_CHANNEL, &channel); channel.index++) {
		if (!strcmp(channel.name, name))
			return axis_add(axis, name, 0);
	}
	return fail(STATUS_USAGE, "--%s: '%s' is no CPU method and no free DMA channel",
		    axis->param->name, name);
}
