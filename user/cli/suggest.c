// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>

#include "cli/suggest.h"
#include "platform.h"

#define LONGEST 32

/* Insertions, deletions, replacements and swaps of neighbours. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
	size_t cost[LONGEST + 1][LONGEST + 1];

	for (size_t i = 0; i <= a_length; i++) {
		for (size_t j = 0; j <= b_length; j++) {
			size_t *here = &cost[i][j];

			*here = i + j;
			if (!i || !j)
				continue;
			*here = min(cost[i - 1][j], cost[i][j - 1]) + 1;
			*here = min(*here,
				    cost[i - 1][j - 1] + (tolower((u8)a[i - 1]) != b[j - 1]));
			if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
				*here = min(*here, cost[i - 2][j - 2] + 1);
		}
	}
	return cost[a_length][b_length];
}

void suggestion_offer(struct suggestion *suggestion, const char *word)
{
	size_t length = strcspn(suggestion->typed, "="), distance;

	if (length > LONGEST || strlen(word) > LONGEST)
		return;
	distance = edit_distance(suggestion->typed, length, word, strlen(word));
	if (length > 1 && !strncmp(word, suggestion->typed, length))
		distance = min(distance, 1);
	if (distance <= 1 + length / 5 &&
	    (!suggestion->nearest || distance < suggestion->distance)) {
		suggestion->nearest = word;
		suggestion->distance = distance;
	}
}
