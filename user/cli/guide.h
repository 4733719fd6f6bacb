/* SPDX-License-Identifier: GPL-2.0 */
/* What --help and the manual both say. Each table ends with an empty entry. */
#ifndef KALIPER_GUIDE_H
#define KALIPER_GUIDE_H

#include "cli/command.h"

#define GUIDE_PURPOSE "measure how data moves in a machine"

struct guide_entry {
	const char *term, *meaning;
};

extern const struct guide_entry guide_values[];

/* Command lines, without the leading "kaliper". */
extern const struct guide_entry guide_examples[];

/* Whether every probe has this option, and the first probe has it in just this form. */
bool option_is_common(const struct option_spec *spec);

/* "-o, --output FILE", as a new string. */
char *option_label(const struct option_spec *spec);

/* Its words and its default in brackets, as a new string that may be empty. */
char *option_detail(const struct option_spec *spec);

#endif
