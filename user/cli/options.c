// SPDX-License-Identifier: GPL-2.0
/* Parses a command line against a command's own description. */
#include <ctype.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/command.h"
#include "cli/suggest.h"
#include "measure/number.h"
#include "message.h"

#define MAX_OPTIONS 64
/* getopt_long() returns this plus an option's index, unless the option has a letter. */
#define FIRST_CODE 256

static bool group_has(const struct option_spec *group, const char *name)
{
	while (group->name && strcmp(group->name, name))
		group++;
	return group->name;
}

const struct option_spec *command_option(const struct command *command, size_t index)
{
	static const struct option_spec help = { .name = "help",
						 .help = "show this help",
						 .letter = 'h' };

	for (size_t group = 0; group < COMMAND_GROUPS && command->options[group]; group++) {
		for (const struct option_spec *spec = command->options[group]; spec->name; spec++) {
			if (!(group && group_has(command->options[0], spec->name)) && !index--)
				return spec;
		}
	}
	return index ? NULL : &help;
}

const struct option_spec *command_option_named(const struct command *command, const char *name)
{
	const struct option_spec *spec;

	for (size_t i = 0; (spec = command_option(command, i)) && strcmp(spec->name, name); i++)
		continue;
	return spec;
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
	const struct option_spec *spec = command_option_named(call->command, name);

	return option_given(call, name) ?: spec ? spec->fallback : NULL;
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

static int complain_of_name(const struct command *command, const char *word)
{
	struct suggestion suggestion = { .typed = word + strspn(word, "-") };
	int length = (int)strcspn(word, "=");
	const struct option_spec *spec;
	const char *begun = NULL;

	for (size_t i = 0; (spec = command_option(command, i)); i++) {
		suggestion_offer(&suggestion, spec->name);
		if (word[1] != '-' || strncmp(spec->name, word + 2, length - 2))
			continue;
		if (begun)
			return fail(STATUS_USAGE, "%.*s could be --%s or --%s", length, word, begun,
				    spec->name);
		begun = spec->name;
	}
	if (suggestion.nearest)
		return fail(STATUS_USAGE, "%s has no option %.*s; did you mean --%s?",
			    command->name, length, word, suggestion.nearest);
	return fail(STATUS_USAGE, "%s has no option %.*s; see 'kaliper %s --help'", command->name,
		    length, word, command->name);
}

static int complain(const struct command *command, int code, const char *word)
{
	const struct option_spec *spec = option_of(command, optopt);

	if (spec)
		return fail(STATUS_USAGE, "--%s %s", spec->name,
			    code == ':' ? "needs a value" : "takes no value");
	if (optopt)
		return fail(STATUS_USAGE, "%s has no option -%c; long options start with --",
			    command->name, isprint((u8)optopt) ? optopt : '?');
	return complain_of_name(command, word);
}

static int complain_of_operand(const struct command *command, const char *word)
{
	const struct command *other;

	for (size_t i = 0; (other = command_at(i)); i++) {
		if (!strcmp(other->name, word))
			return fail(STATUS_USAGE,
				    "the command comes first, and alone: kaliper %s ...", word);
	}
	return fail(STATUS_USAGE,
		    "%s does not expect '%s'; a value follows its option, and a list takes commas",
		    command->name, word);
}

/* Whether the shell split one value, as in "16K, 1M", "4K .. 1G" or "16 KiB". */
static bool goes_on(const char *value, const char *word)
{
	const char *end = value + strlen(value);

	if (!*value || *word == '-')
		return false;
	return strchr(",/+", end[-1]) || (end - value > 1 && !strcmp(end - 2, "..")) ||
	       strspn(word, ",+") || !strcmp(word, "/") || !strncmp(word, "..", 2) ||
	       (isdigit((u8)end[-1]) && number_starts_with_unit(word));
}

/* The value of the option that getopt_long() just found, as a new string. */
static char *gather_value(const struct option_spec *spec, int argc, char **argv)
{
	const char *first = optarg;
	char *value, *longer;

	/* getopt_long() takes an optional value only after "=". */
	if (spec->optional && !first)
		first = optind < argc && argv[optind][0] != '-' ? argv[optind++] : "yes";
	value = must(strdup(first ?: ""));
	if (option_takes_file(spec))
		return value;
	for (; optind < argc && goes_on(value, argv[optind]); value = longer) {
		longer = text_format("%s %s", value, argv[optind++]);
		free(value);
	}
	longer = must(strdup(trim(value)));
	free(value);
	return longer;
}

static int take_option(struct invocation *call, const struct option_spec *spec, char *value)
{
	const char *earlier = spec->repeats ? NULL : option_given(call, spec->name);
	int status = STATUS_OK;

	if (spec->metavar && (!*value || !strncmp(value, "--", 2)))
		status = fail(STATUS_USAGE, "--%s needs a value", spec->name);
	else if (earlier && strcmp(earlier, value))
		status = fail(STATUS_USAGE, "--%s is given twice, as '%s' and '%s'", spec->name,
			      earlier, value);
	if (earlier)
		free(value);
	else
		call->given[call->given_count++] = (struct given_option){ spec, value };
	return status;
}

int invocation_parse(struct invocation *call, const struct command *command, int argc, char **argv)
{
	struct option options[MAX_OPTIONS + 1] = {};
	char letters[2 * MAX_OPTIONS + 2] = {};
	int code, status = STATUS_OK;

	*call = (struct invocation){
		.command = command,
		.line = quote_line(command, argc, argv),
		.given = must(calloc(argc + MAX_OPTIONS, sizeof(*call->given))),
	};
	describe_options(command, options, letters);

	optind = 0;
	while (!status && (code = getopt_long(argc, argv, letters, options, NULL)) != -1) {
		const struct option_spec *spec = option_of(command, code);

		if (!spec)
			return complain(command, code, argv[optind - 1]);
		status = take_option(call, spec, gather_value(spec, argc, argv));
	}

	call->operands = argv + optind;
	call->operand_count = argc - optind;
	if (!status && call->operand_count && !command->operands)
		return complain_of_operand(command, argv[optind]);
	return status;
}

void invocation_free(struct invocation *call)
{
	for (size_t i = 0; i < call->given_count; i++)
		free(call->given[i].value);
	free(call->given);
	free(call->line);
}
