// SPDX-License-Identifier: GPL-2.0
/* Parses a command line against a command's own description. */
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/command.h"
#include "cli/suggest.h"
#include "message.h"

#define MAX_OPTIONS 64
/* getopt_long() returns this plus an option's index, unless the option has a letter. */
#define FIRST_CODE 256

const struct option_spec *command_option(const struct command *command, size_t index)
{
	static const struct option_spec help = { .name = "help",
						 .help = "show this help",
						 .letter = 'h' };

	for (size_t group = 0; group < COMMAND_GROUPS && command->options[group]; group++) {
		for (const struct option_spec *spec = command->options[group]; spec->name; spec++) {
			if (!index--)
				return spec;
		}
	}
	return index ? NULL : &help;
}

const char *option_given(const struct invocation *call, const char *name)
{
	for (size_t i = 0; i < call->given_count; i++) {
		if (!strcmp(call->given[i].spec->name, name))
			return call->given[i].value;
	}
	return NULL;
}

const char *option_value(const struct invocation *call, const char *name)
{
	const char *value = option_given(call, name);
	const struct option_spec *spec;

	for (size_t i = 0; !value && (spec = command_option(call->command, i)); i++) {
		if (!strcmp(spec->name, name))
			return spec->fallback;
	}
	return value;
}

static char *quote_line(const struct command *command, int argc, char **argv)
{
	static const char plain[] =
		"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+,-./:=_%";
	char *line;
	size_t size;
	FILE *out = must(open_memstream(&line, &size));

	fprintf(out, "kaliper %s", command->name);
	for (int i = 1; i < argc; i++) {
		bool quoted = !*argv[i] || argv[i][strspn(argv[i], plain)];

		fputs(quoted ? " '" : " ", out);
		for (const char *c = argv[i]; *c; c++)
			fprintf(out, *c == '\'' ? "'\\%c'" : "%c", *c);
		fputs(quoted ? "'" : "", out);
	}
	fclose(out);
	return line;
}

static int code_of(const struct option_spec *spec, size_t index)
{
	return spec->letter ?: FIRST_CODE + (int)index;
}

static void describe_options(const struct command *command, struct option *options, char *letters)
{
	const struct option_spec *spec;

	*letters++ = ':';
	for (size_t i = 0; i < MAX_OPTIONS && (spec = command_option(command, i)); i++) {
		int argument = spec->optional ? optional_argument :
			       spec->metavar  ? required_argument :
						no_argument;

		options[i] = (struct option){ spec->name, argument, NULL, code_of(spec, i) };
		if (spec->letter)
			letters += sprintf(letters, "%c%s", spec->letter, spec->metavar ? ":" : "");
	}
}

static const struct option_spec *option_of(const struct command *command, int code)
{
	const struct option_spec *spec;

	for (size_t i = 0; (spec = command_option(command, i)) && code_of(spec, i) != code; i++)
		continue;
	return spec;
}

static int complain(const struct command *command, int code, const char *word)
{
	const struct option_spec *spec = option_of(command, optopt);
	struct suggestion suggestion = { .typed = word + strspn(word, "-") };

	if (spec)
		return fail(STATUS_USAGE, "--%s %s", spec->name,
			    code == ':' ? "needs a value" : "takes no value");
	if (optopt)
		return fail(STATUS_USAGE, "%s has no option -%c; long options start with --",
			    command->name, optopt);
	for (size_t i = 0; (spec = command_option(command, i)); i++)
		suggestion_offer(&suggestion, spec->name);
	if (suggestion.nearest)
		return fail(STATUS_USAGE, "%s has no option %s; did you mean --%s?", command->name,
			    word, suggestion.nearest);
	return fail(STATUS_USAGE, "%s has no option %s; see 'kaliper %s --help'", command->name,
		    word, command->name);
}

static int take_option(struct invocation *call, const struct option_spec *spec, const char *value)
{
	const char *earlier = option_given(call, spec->name);

	if (earlier && !spec->repeats && strcmp(earlier, value))
		return fail(STATUS_USAGE, "--%s is given twice, as '%s' and '%s'", spec->name,
			    earlier, value);
	if (!earlier || spec->repeats)
		call->given[call->given_count++] = (struct given_option){ spec, value };
	return STATUS_OK;
}

int invocation_parse(struct invocation *call, const struct command *command, int argc, char **argv)
{
	struct option options[MAX_OPTIONS + 1] = {};
	char letters[2 * MAX_OPTIONS + 2] = {};
	int code, status = STATUS_OK;

	*call = (struct invocation){ .command = command,
				     .line = quote_line(command, argc, argv),
				     .given = must(
					     calloc(argc + MAX_OPTIONS, sizeof(*call->given))) };
	describe_options(command, options, letters);

	optind = 0;
	while (!status && (code = getopt_long(argc, argv, letters, options, NULL)) != -1) {
		const struct option_spec *spec = option_of(command, code);
		const char *value = optarg;

		if (!spec)
			return complain(command, code, argv[optind - 1]);
		/* getopt_long() takes an optional value only after "=". */
		if (spec->optional && !value && optind < argc && argv[optind][0] != '-')
			value = argv[optind++];
		status = take_option(call, spec, value ?: spec->optional ? "yes" : "");
	}

	call->operands = argv + optind;
	call->operand_count = argc - optind;
	if (!status && call->operand_count && !command->operands)
		return fail(STATUS_USAGE,
			    "%s does not expect '%s'; a list takes commas and no spaces",
			    command->name, argv[optind]);
	return status;
}

void invocation_free(struct invocation *call)
{
	free(call->given);
	free(call->line);
}
