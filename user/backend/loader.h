/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KALIPER_LOADER_H
#define KALIPER_LOADER_H

#include <stdbool.h>

/*
 * Loads the kaliper.ko beside the tool, which sets *@temporary, or else the
 * installed one. Returns NULL, or a new line with the cause and the next command.
 */
char *loader_load(bool *temporary);

/* Leaves a module that someone else is using. */
void loader_unload(void);

#endif
