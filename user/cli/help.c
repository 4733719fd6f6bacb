// SPDX-License-Identifier: GPL-2.0
#include "cli/guide.h"
#include "cli/help.h"
#include "platform.h"
#include "report/screen.h"

#define WIDEST 100
#define COMMAND_INDENT 14
#define OPTION_INDENT 23
#define TOOL_EXAMPLES 4

static void heading_print(const struct screen *screen, const char *heading)
{
	fputc('\n', screen->out);
	screen_line(screen, STYLE_BOLD, "%s", heading);
}

/* A term that is too wide for its column gets a line to itself. */
static void entry_print(const struct screen *screen, int indent, const char *term, const char *text)
{
	int room = indent - 2 - (int)strlen(term);

	fputs("  ", screen->out);
	screen_put(screen, STYLE_CYAN, term);
	fprintf(screen->out, room < 2 ? "\n%*s" : "%*s", room < 2 ? indent : room, "");
	screen_wrap(screen, STYLE_PLAIN, indent, "%s", text);
}

/* The detail stays in one piece: on the help's line if it fits there, or else below. */
static void option_print(const struct screen *screen, const struct option_spec *spec)
{
	char *label = option_label(spec), *detail = option_detail(spec);
	char *whole = text_format("%s %s", spec->help, detail);
	bool fits = !*detail || OPTION_INDENT + (int)strlen(whole) <= screen->width;

	entry_print(screen, OPTION_INDENT, label, fits ? blanks_trim(whole) : spec->help);
	if (!fits) {
		fprintf(screen->out, "%*s", OPTION_INDENT, "");
		screen_wrap(screen, STYLE_PLAIN, OPTION_INDENT, "%s", detail);
	}
	free(whole);
	free(detail);
	free(label);
}

static void options_print(const struct screen *screen, const struct command *command, bool common)
{
	const struct option_spec *spec;

	heading_print(screen, common ? "Options of every probe" : "Options");
	for (size_t i = 0; (spec = command_option(command, i)); i++) {
		if ((command->probe && option_is_common(spec)) == common)
			option_print(screen, spec);
	}
}

/* Those of @command, or the first few for NULL. */
static void examples_print(const struct screen *screen, const struct command *command)
{
	size_t shown = 0;

	for (const struct guide_entry *entry = guide_examples; entry->term; entry++) {
		size_t length = strcspn(entry->term, " ");
		char *line;

		if (command ? strncmp(entry->term, command->name, length) || command->name[length] :
			      shown == TOOL_EXAMPLES)
			continue;
		if (!shown++)
			heading_print(screen, "Examples");
		line = text_format("kaliper %s", entry->term);
		entry_print(screen, screen->width < WIDEST ? 6 : 48, line, entry->meaning);
		free(line);
	}
}

static void commands_print(const struct screen *screen, bool probes)
{
	const struct command *command;

	heading_print(screen, probes ? "Probes" : "Commands");
	for (size_t i = 0; (command = command_at(i)); i++) {
		if (!command->hidden && !!command->probe == probes)
			entry_print(screen, COMMAND_INDENT, command->name, command->help);
	}
}

static void tool_print(const struct screen *screen)
{
	screen_line(screen, STYLE_BOLD, "usage: kaliper [COMMAND | PROBE] [OPTION]...");
	screen_line(screen, STYLE_PLAIN, "%s; with no command, survey it", GUIDE_PURPOSE);
	commands_print(screen, false);
	commands_print(screen, true);
	examples_print(screen, NULL);
	fputc('\n', screen->out);
	screen_line(
		screen, STYLE_PLAIN,
		"'kaliper PROBE --help' shows the options, and 'kaliper --version' the release.");
}

static void command_print(const struct screen *screen, const struct command *command)
{
	screen_line(screen, STYLE_BOLD, "usage: kaliper %s [OPTION]...%s%s", command->name,
		    command->operands ? " " : "", command->operands ?: "");
	screen_line(screen, STYLE_PLAIN, "%s", command->help);
	options_print(screen, command, false);
	if (command->probe) {
		options_print(screen, command, true);
		heading_print(screen, "Values");
		for (const struct guide_entry *entry = guide_values; entry->term; entry++)
			entry_print(screen, OPTION_INDENT, entry->term, entry->meaning);
	}
	examples_print(screen, command);
}

int help_print(const struct command *command)
{
	struct screen screen = screen_for(stdout, STDOUT_FILENO);

	screen.width = min(screen.width, WIDEST);
	if (command)
		command_print(&screen, command);
	else
		tool_print(&screen);
	return STATUS_OK;
}

static int help_run(const struct invocation *call)
{
	const struct command *command;

	if (!call->operand_count)
		return help_print(NULL);
	command = command_find(call->operands[0]);
	return command ? help_print(command) : STATUS_USAGE;
}

const struct command help_command = {
	.name = "help",
	.operands = "[COMMAND]",
	.help = "show the options of a command or a probe",
	.run = help_run,
};
