/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KALIPER_FREE_MEMORY_H
#define KALIPER_FREE_MEMORY_H

/* Bytes that this process can take, with room to spare, under the machine's and its cgroups' limits. */
unsigned long long free_memory(void);

#endif
