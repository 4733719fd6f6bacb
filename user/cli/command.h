/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A command describes its options once; parsing, --help, the manual and the
 * shells' completions are all made from that description.
 */
#ifndef KALIPER_COMMAND_H
#define KALIPER_COMMAND_H

#include <stdbool.h>
#include <string.h>

struct invocation;
struct kaliper_param;
struct kaliper_probe;

struct option_spec {
	const char *name;
	const char *metavar; /* NULL for a flag */
	const char *help;
	const char *fallback; /* the value when the option is absent */
	const char *const *choices; /* words to offer, ended by NULL */
	const struct kaliper_param *param; /* if it takes lists and ranges */
	char letter;
	bool optional; /* its value may be left out, and is then "yes" */
	bool repeats; /* otherwise a second, different value is refused */
};

static inline bool option_takes_file(const struct option_spec *spec)
{
	return spec->metavar && !strcmp(spec->metavar, "FILE");
}

#define COMMAND_GROUPS 4

struct command {
	const char *name;
	const char *operands; /* as usage shows them; NULL if it takes none */
	const char *help;
	/* Each group ends with an empty entry. One of the first replaces a later namesake. */
	const struct option_spec *options[COMMAND_GROUPS];
	const struct kaliper_probe *probe;
	const char *const *words; /* what its operand may be, if that is no file or command */
	bool hidden; /* for packagers, and left out of the everyday list */
	int (*run)(const struct invocation *call); /* returns an enum status */
};

struct given_option {
	const struct option_spec *spec;
	char *value; /* "" for a flag */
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

/* The option of that name, or NULL. */
const struct option_spec *command_option_named(const struct command *command, const char *name);

/* Every command, the default first and the probes next; NULL past the last. */
const struct command *command_at(size_t index);

/* The command of that name, or NULL after a message. */
const struct command *command_find(const char *name);

/* Parses @argv, whose first word is skipped. Returns an enum status. */
int invocation_parse(struct invocation *call, const struct command *command, int argc, char **argv);
void invocation_free(struct invocation *call);

extern const struct command survey_command, info_command, list_command, report_command,
	compare_command, help_command, manual_command, completion_command;

#endif
