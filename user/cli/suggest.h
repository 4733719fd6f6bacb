/* SPDX-License-Identifier: GPL-2.0 */
/* "Did you mean": offer each right word, and the nearest is kept if it is near enough. */
#ifndef KALIPER_SUGGEST_H
#define KALIPER_SUGGEST_H

#include <stddef.h>

struct suggestion {
	const char *typed;
	const char *nearest;
	size_t distance;
};

void suggestion_offer(struct suggestion *suggestion, const char *word);

#endif
