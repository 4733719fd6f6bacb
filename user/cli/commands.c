// SPDX-License-Identifier: GPL-2.0
#include "cli/probe_command.h"
#include "cli/suggest.h"
#include "message.h"

static const struct command *const others[] = {
	&info_command, &list_command,	&report_command,     &compare_command,
	&help_command, &manual_command, &completion_command,
};

const struct command *command_at(size_t index)
{
	size_t probes = 0;

	while (kaliper_probe_at(probes))
		probes++;
	if (!index--)
		return &survey_command;
	if (index < probes)
		return probe_command(index);
	return index - probes < ARRAY_SIZE(others) ? others[index - probes] : NULL;
}

const struct command *command_find(const char *name)
{
	struct suggestion suggestion = { .typed = name };
	const struct command *command;

	for (size_t i = 0; (command = command_at(i)); i++) {
		if (!strcasecmp(command->name, name))
			return command;
		suggestion_offer(&suggestion, command->name);
	}
	if (suggestion.nearest)
		return fail(NULL, "there is no probe or command '%s'; did you mean '%s'?", name,
			    suggestion.nearest);
	return fail(NULL, "there is no probe or command '%s'; see 'kaliper --help'", name);
}
