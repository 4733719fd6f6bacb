/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KALIPER_PROBE_COMMAND_H
#define KALIPER_PROBE_COMMAND_H

#include "cli/command.h"
#include "probe.h"

/* The command of kaliper_probe_at(@index), made from its descriptor. */
const struct command *probe_command(size_t index);

#endif
