// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <string.h>

#include "cli/command.h"
#include "cli/help.h"
#include "message.h"

int main(int argc, char **argv)
{
	const char *word = argc > 1 ? argv[1] : "";
	const struct command *command = command_at(0);
	struct invocation call;
	int status;

	if (!strcmp(word, "--version") || !strcmp(word, "-V"))
		return puts("kaliper " KALIPER_VERSION) < 0;
	if (!strcmp(word, "--help") || !strcmp(word, "-h"))
		return help_print(NULL);

	if (argc > 1 && word[0] != '-') {
		command = command_find(word);
		if (!command)
			return STATUS_USAGE;
		argc--;
		argv++;
	}

	status = invocation_parse(&call, command, argc, argv);
	if (!status)
		status = option_given(&call, "help") ? help_print(command) : command->run(&call);
	invocation_free(&call);
	return status;
}
