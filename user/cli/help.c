// SPDX-License-Identifier: GPL-2.0
#include "cli/help.h"
#include "message.h"
#include "probe.h"

static void print_option(const struct option_spec *spec)
{
	char words[KALIPER_TEXT_LEN];

	kaliper_words_join(words, sizeof(words), spec->choices, ", ");
	printf("  --%s %s\n      %s\n", spec->name, spec->metavar ?: "", spec->help);
	if (*words)
		printf("      words: %s\n", words);
	if (spec->fallback)
		printf("      default: %s\n", spec->fallback);
}

int help_print(const struct command *command)
{
	const struct option_spec *spec;

	if (!command) {
		puts("usage: kaliper [COMMAND] [OPTION]...\n");
		for (size_t i = 0; (command = command_at(i)); i++)
			printf("  %-11s %s\n", command->name, command->help);
		return STATUS_OK;
	}
	printf("usage: kaliper %s [OPTION]... %s\n%s\n\n", command->name, command->operands ?: "",
	       command->help);
	for (size_t i = 0; (spec = command_option(command, i)); i++)
		print_option(spec);
	return STATUS_OK;
}

static int run_help(const struct invocation *call)
{
	const struct command *command = call->operand_count ? command_find(call->operands[0]) :
							      NULL;

	return call->operand_count && !command ? STATUS_USAGE : help_print(command);
}

const struct command help_command = {
	.name = "help", .operands = "[COMMAND]", .help = "show a command's options", .run = run_help
};
