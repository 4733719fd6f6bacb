/* SPDX-License-Identifier: GPL-2.0 */
/* Numbers and ranges as people type them. */
#ifndef KALIPER_NUMBER_H
#define KALIPER_NUMBER_H

#include "probe.h"

#define MAX_VALUES 10000

/* Working sets that a size may be given as, by name; 0 where the machine has no such cache. */
struct named_sizes {
	u64 line, level[3], memory;
};

struct number_list {
	u64 *at; /* the caller frees it */
	size_t count;
};

/* Each returns NULL, or what is wrong with @text. @names may be NULL. */
const char *number_parse(const char *text, enum kaliper_param_kind kind,
			 const struct named_sizes *names, u64 *number);

/* One number, A..B (doubling), A..B/N (N steps to a doubling), A..B+N, or for counts A-B. */
const char *range_parse(const char *text, const struct kaliper_param *param,
			const struct named_sizes *names, struct number_list *list);

/* Such as 2.5 or 2.5%; NAN unless it is finite and not negative. */
double percent_parse(const char *text);

#define NUMBER_MAX 32

/* @number as a user would type it, exactly, in the largest unit that divides it. */
char *number_spell(char buffer[NUMBER_MAX], u64 number, enum kaliper_param_kind kind);

/* Whether @text is a unit, such as KiB or ms, up to its first separator. */
bool number_starts_with_unit(const char *text);

/* Cuts the white space off both ends, in place. */
char *trim(char *text);

#endif
