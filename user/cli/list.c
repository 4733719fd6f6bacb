// SPDX-License-Identifier: GPL-2.0
/* The probes and their parameters: a result for each probe, and a row for each parameter. */
#include "cli/probe_command.h"
#include "measure/ledger.h"
#include "report/output.h"
#include "report/screen.h"

#define INDENT 11

static const struct option_spec list_options[] = {
	{
		.name = "format",
		.metavar = "FORMAT",
		.help = "csv and json add each parameter's unit, limits, words and help",
		.fallback = "text",
		.choices = KALIPER_WORDS("text", "csv", "json"),
	},
	{},
};

static void probe_print(const struct screen *screen, const struct command *command)
{
	char *name = text_format("%-*s", INDENT, command->name), *names;
	size_t size;
	FILE *out = must(open_memstream(&names, &size));

	for (const struct option_spec *spec = command->options[0]; spec->name; spec++)
		fprintf(out, "%s--%s=%s", ftell(out) ? " " : "", spec->name, spec->fallback);
	fclose(out);
	screen_put(screen, STYLE_BOLD, name);
	screen_wrap(screen, STYLE_PLAIN, INDENT, "%s", command->help);
	fprintf(screen->out, "%*s", INDENT, "");
	screen_wrap(screen, STYLE_CYAN, INDENT, "%s", names);
	free(names);
	free(name);
}

static json_t *probe_describe(const struct command *command)
{
	struct ledger ledger = ledger_new();

	for (const struct option_spec *spec = command->options[0]; spec->name; spec++) {
		const struct kaliper_param *param = spec->param;
		bool numeric = kaliper_param_is_number(param);
		char words[KALIPER_TEXT_LEN];

		kaliper_words_join(words, sizeof(words), param->words, ",");
		ledger_add_row(&ledger);
		ledger_set(&ledger, "parameter", "", ROLE_AXIS, json_string(param->name));
		ledger_set(&ledger, "unit", "", ROLE_DETAIL,
			   json_string(kaliper_param_unit(param)));
		ledger_set(&ledger, "min", "", ROLE_DETAIL,
			   numeric ? ledger_number((double)param->min) : NULL);
		ledger_set(&ledger, "max", "", ROLE_DETAIL,
			   numeric ? ledger_number((double)param->max) : NULL);
		ledger_set(&ledger, "words", "", ROLE_DETAIL, *words ? json_string(words) : NULL);
		ledger_set(&ledger, "default", "", ROLE_DETAIL, json_string(spec->fallback));
		ledger_set(&ledger, "help", "", ROLE_DETAIL, json_string(param->help));
	}
	return ledger_finish(&ledger, json_pack("{ss ss si si}", "probe", command->name, "title",
						command->help, "min_cpus", command->probe->min_cpus,
						"max_cpus", command->probe->max_cpus));
}

static int list_run(const struct invocation *call)
{
	struct screen screen = screen_for(stdout, STDOUT_FILENO);
	struct outputs *outputs;
	json_t *document;
	int status;

	if (!strcasecmp(option_value(call, "format"), "text")) {
		for (size_t i = 0; kaliper_probe_at(i); i++)
			probe_print(&screen, probe_command(i));
		return STATUS_OK;
	}
	document = json_pack("{si ss s[]}", "format", RESULT_FORMAT, "version", KALIPER_VERSION,
			     "results");
	for (size_t i = 0; kaliper_probe_at(i); i++)
		json_array_append_new(member(document, "results"),
				      probe_describe(probe_command(i)));
	status = outputs_open(&outputs, call) ?: outputs_print(outputs, document);
	outputs_close(outputs);
	json_decref(document);
	return status;
}

const struct command list_command = {
	.name = "list",
	.help = "list the probes, with their parameters and defaults",
	.options = { list_options },
	.run = list_run,
};
