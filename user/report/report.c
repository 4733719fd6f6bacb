// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "message.h"
#include "report/document.h"
#include "report/output.h"
#include "report/value.h"

/* On standard error, where the run itself put them. */
static void notices_repeat(const json_t *document)
{
	json_t *said = must(json_object());
	const json_t *result, *text;
	size_t r, i;

	json_array_foreach(member(document, "results"), r, result)
		json_array_foreach(member(result, "notices"), i, text)
			if (first_mention(said, value_text(text, "")))
				notice("%s", value_text(text, ""));
	json_decref(said);
}

static int report_run(const struct invocation *call)
{
	struct outputs *outputs;
	char *problem = NULL;
	json_t *document;
	int status;

	if (call->operand_count != 1)
		return fail(STATUS_USAGE, "report takes one file, saved by -o FILE.json%s",
			    call->operand_count ? "; compare takes several" : "");
	status = outputs_open(&outputs, call);
	if (status)
		return status;
	document = document_read(call->operands[0], &problem);
	notices_repeat(document);
	status = document ? outputs_write(outputs, document) : fail(STATUS_USAGE, "%s", problem);
	free(problem);
	json_decref(document);
	outputs_close(outputs);
	return status;
}

const struct command report_command = {
	.name = "report",
	.operands = "FILE.json",
	.help = "show a saved run again, in any format",
	.options = { output_options },
	.run = report_run,
};
