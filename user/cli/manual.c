// SPDX-License-Identifier: GPL-2.0
/* The manual page, in roff. */
#include "cli/guide.h"
#include "cli/probe_command.h"
#include "message.h"

static const char *const description[] = {
	"kaliper measures memory latency and bandwidth, channels and barriers between CPUs, and "
	"DMA engines. With no command it surveys the machine and prints one screen.",
	"In kernel mode its module times short windows with preemption and interrupts off, on "
	"physically contiguous memory; that takes root. Where the module cannot be used, the same "
	"loops run in the tool, and the results are labelled user.",
	"Each figure is a median with a 95% interval. One that did not reach the precision asked "
	"for is marked with ~. Results go to standard output, and notices to standard error.",
	NULL,
};

static const struct guide_entry statuses[] = {
	{ "0", "success" },
	{ "1", "a run or a verification failed, or compare found a regression" },
	{ "2", "bad usage or unreadable input" },
	{ "130", "interrupted; the finished rows are printed and saved" },
	{},
};

static const struct guide_entry environment[] = {
	{ "NO_COLOR", "if not empty, no colour is used, even on a terminal" },
	{ "HWLOC_SYNTHETIC, HWLOC_XMLFILE", "describe another machine, for --dry-run to plan for" },
	{},
};

static const struct guide_entry files[] = {
	{ KALIPER_DEVICE, "the module's device, whose interface kaliper.h describes" },
	{},
};

/* One line of text, in which nothing is taken for a request or an escape. */
static void text_print(const char *before, const char *text, const char *after)
{
	printf("%s%s", before, !*before && strspn(text, ".'") ? "\\&" : "");
	for (; *text; text++) {
		const char *special = strchr("-\\'~", *text);

		if (!special)
			putchar(*text);
		else
			fputs(*text == '-'  ? "\\-" :
			      *text == '~'  ? "\\(ti" :
			      *text == '\'' ? "\\(aq" :
					      "\\e",
			      stdout);
	}
	printf("%s\n", after);
}

static void entry_print(const char *prefix, const char *term, const char *meaning)
{
	printf(".TP\n\\fB%s", prefix);
	text_print("", term, "\\fR");
	text_print("", meaning, "");
}

static void table_print(const char *heading, const char *prefix, const struct guide_entry *entry)
{
	printf(".SH %s\n", heading);
	for (; entry->term; entry++)
		entry_print(prefix, entry->term, entry->meaning);
}

static void option_print(const struct option_spec *spec)
{
	char *label = option_label(spec), *detail = option_detail(spec);

	entry_print("", label, spec->help);
	if (*detail)
		text_print("", detail, "");
	free(detail);
	free(label);
}

static void commands_print(bool probes)
{
	const struct option_spec *spec;
	const struct command *command;

	printf(".SH %s\n", probes ? "PROBES" : "COMMANDS");
	for (size_t i = 0; (command = command_at(i)); i++) {
		if (!!command->probe != probes)
			continue;
		printf(".SS %s%s%s\n", command->name, command->operands ? " " : "",
		       command->operands ?: "");
		text_print("", command->help, "");
		for (size_t j = 0; (spec = command_option(command, j)); j++) {
			if (probes ? !option_is_common(spec) : strcmp(spec->name, "help"))
				option_print(spec);
		}
	}
}

static int manual_run(const struct invocation *call)
{
	const struct option_spec *spec;

	puts(".TH KALIPER 1 \"\" \"kaliper " KALIPER_VERSION "\" \"User Commands\"\n.nh\n.ad l");
	puts(".SH NAME\nkaliper \\- " GUIDE_PURPOSE);
	puts(".SH SYNOPSIS\n.B kaliper\n.RI [ COMMAND \" | \" PROBE \"] [\" OPTION ]...");
	puts(".br\n.B kaliper\n.BR \\-\\-help \" | \" \\-\\-version\n.SH DESCRIPTION");
	for (size_t i = 0; description[i]; i++)
		text_print(i ? ".PP\n" : "", description[i], "");
	commands_print(false);
	puts(".SH OPTIONS OF EVERY PROBE");
	for (size_t i = 0; (spec = command_option(probe_command(0), i)); i++) {
		if (option_is_common(spec))
			option_print(spec);
	}
	table_print("VALUES", "", guide_values);
	commands_print(true);
	table_print("EXIT STATUS", "", statuses);
	table_print("ENVIRONMENT", "", environment);
	table_print("FILES", "", files);
	table_print("EXAMPLES", "kaliper ", guide_examples);
	puts(".SH SEE ALSO\n.BR lstopo (1),\n.BR perf (1)");
	return STATUS_OK;
}

const struct command manual_command = {
	.name = "manual",
	.help = "print the manual page, in roff",
	.hidden = true,
	.run = manual_run,
};
