/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KALIPER_DMA_QUARANTINE_H
#define KALIPER_DMA_QUARANTINE_H

#include <linux/types.h>

/* Releases the queues whose engines are done by now. */
void kaliper_quarantine_review(void);

bool kaliper_quarantine_holds(const char *channel);

void kaliper_quarantine_exit(void);

#endif
