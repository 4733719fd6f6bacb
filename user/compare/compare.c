// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "compare/compare.h"
#include "measure/number.h"
#include "message.h"
#include "report/output.h"

static const struct option_spec compare_options[] = {
	{
		.name = "threshold",
		.metavar = "PERCENT",
		.help = "the least change that counts",
		.fallback = "5",
	},
	{
		.name = "ignore",
		.metavar = "NAMES",
		.help = "join rows even though these parameters differ, as in cpus,node",
		.repeats = true,
	},
	{},
};

static json_t *ignored_parse(const struct invocation *call)
{
	json_t *ignored = must(json_object());

	for (size_t i = 0; i < call->given_count; i++) {
		char *names, *rest;

		if (strcmp(call->given[i].spec->name, "ignore"))
			continue;
		names = must(strdup(call->given[i].value));
		for (char *name = strtok_r(names, ", ", &rest); name;
		     name = strtok_r(NULL, ", ", &rest))
			json_object_set_new_nocheck(ignored, name, json_false());
		free(names);
	}
	return ignored;
}

static int ignored_check(json_t *ignored)
{
	const json_t *found;
	const char *name;

	json_object_foreach(ignored, name, found)
		if (!json_is_true(found))
			return fail(STATUS_USAGE, "--ignore: these runs have no parameter '%s'",
				    name);
	return STATUS_OK;
}

static int comparison_write(const struct comparison *comparison, const struct invocation *call,
			    struct outputs *outputs)
{
	json_t *document;
	int status;

	/* A table with nothing to say is left out. */
	for (size_t i = json_array_size(comparison->results); i--;)
		if (!json_array_size(member(json_array_get(comparison->results, i), "rows")))
			json_array_remove(comparison->results, i);
	document = must(json_pack("{sisssosssbsO}", "format", RESULT_FORMAT, "version",
				  KALIPER_VERSION, "command", text_value(call->line), "conclusion",
				  comparison->conclusion, "regressed", comparison->regressed,
				  "results", comparison->results));
	status = (comparison->unjoined ? outputs_print : outputs_write)(outputs, document);
	json_decref(document);
	if (comparison->unjoined)
		return fail(STATUS_USAGE, "the runs have no row in common: %s",
			    comparison->unjoined);
	return comparison->regressed ? STATUS_FAILED : status;
}

static int compare_run(const struct invocation *call)
{
	const char *threshold = option_value(call, "threshold");
	struct comparison comparison = { .paths = call->operands,
					 .path_count = call->operand_count,
					 .threshold = percent_parse(threshold) };
	struct outputs *outputs;
	int status;

	if (call->operand_count < 2)
		return fail(STATUS_USAGE, "compare takes two or more files, saved by -o FILE.json");
	if (isnan(comparison.threshold))
		return fail(STATUS_USAGE, "--threshold: '%s' is not a percentage such as 5 or 2.5",
			    threshold);
	status = outputs_open(&outputs, call);
	if (status)
		return status;

	comparison.ignored = ignored_parse(call);
	comparison.results = must(json_array());
	status = (call->operand_count == 2 ? pair_compare : fleet_compare)(&comparison);
	if (!status)
		status = ignored_check(comparison.ignored);
	if (!status)
		status = comparison_write(&comparison, call, outputs);

	json_decref(comparison.ignored);
	json_decref(comparison.results);
	free(comparison.conclusion);
	free(comparison.unjoined);
	outputs_close(outputs);
	return status;
}

const struct command compare_command = {
	.name = "compare",
	.operands = "BEFORE.json AFTER.json [MORE.json...]",
	.help = "find what changed between two runs, or which of many hosts stand out",
	.options = { compare_options, output_options },
	.run = compare_run,
};
