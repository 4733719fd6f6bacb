// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "cli/command.h"
#include "cli/help.h"
#include "message.h"

static int dispatch(int argc, char **argv)
{
	const char *word = argc > 1 ? argv[1] : "";
	const struct command *command = command_at(0);
	struct invocation call;
	int status;

	if (!strcmp(word, "--version") || !strcmp(word, "-V")) {
		puts("kaliper " KALIPER_VERSION);
		return STATUS_OK;
	}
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

int main(int argc, char **argv)
{
	int status;

	/* Neither a reader that left nor a size limit may end a run before it has saved. */
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
	status = dispatch(argc, argv);
	/* A reader that has left is no failure; a full disk is. */
	if ((fflush(stdout) || ferror(stdout)) && errno != EPIPE && !status)
		return fail(STATUS_FAILED, "cannot write to standard output: %s", strerror(errno));
	return status;
}
