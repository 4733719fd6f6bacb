/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KALIPER_HELP_H
#define KALIPER_HELP_H

#include "cli/command.h"

/* Of one command, or of the tool for NULL. Returns an enum status. */
int help_print(const struct command *command);

#endif
