/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A command describes its options once; parsing, --help, the manual and the
 * shells' completions are all made from that description.
 */
#ifndef KALIPER_COMMAND_H
#define KALIPER_COMMAND_H

#include <stdbool.h>
#include <stddef.h>

struct invocation;
struct kaliper_probe;

struct option_spec {
	const char *name;
	const char *metavar; /* NULL for a flag */
	const char *help;
	const char *fallback; /* the value when the option is absent */
	const char *const *choices; /* words to offer, ended by NULL */
	char letter;
	bool optional; /* its value may be left out, and is then "yes" */
	bool repeats; /* otherwise a second, different value is refused */
};

#define COMMAND_GROUPS 4

struct command {
	const char *name;
	const char *operands; /* as usage shows them; NULL if it takes none */
	const char *help;
	/* Each group ends with an empty entry. */
	const struct option_spec *options[COMMAND_GROUPS];
	const struct kaliper_probe *probe;
	int (*run)(const struct invocation *call); /* returns an enum status */
};

struct given_option {
	const struct option_spec *spec;
	const char *value; /* "" for a flag */
};

struct invocation {
	const struct command *command;
	char *line; /* the command line, quoted for a shell */
	struct given_option *given; /* in the order typed */
	size_t given_count;
	char **operands;
	size_t operand_count;
};

/* The value typed for an option, or NULL. */
const char *option_given(const struct invocation *call, const char *name);

/* The value typed for an option, or else its fallback. */
const char *option_value(const struct invocation *call, const char *name);

/* A command's options across its groups; NULL past the last. */
const struct option_spec *command_option(const struct command *command, size_t index);

/* Every command, the default first and the probes next; NULL past the last. */
const struct command *command_at(size_t index);

/* The command of that name, or NULL after a message. */
const struct command *command_find(const char *name);

/* Parses @argv, whose first word is skipped. Returns an enum status. */
int invocation_parse(struct invocation *call, const struct command *command, int argc, char **argv);
void invocation_free(struct invocation *call);

extern const struct command survey_command, report_command, compare_command;

#endif
