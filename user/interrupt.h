/* SPDX-License-Identifier: GPL-2.0 */
/* Ctrl-C, SIGTERM and SIGHUP ask a run to stop and keep what it has. */
#ifndef KALIPER_INTERRUPT_H
#define KALIPER_INTERRUPT_H

#include <stdbool.h>

void interrupt_catch(void);
bool interrupt_seen(void);

#endif
