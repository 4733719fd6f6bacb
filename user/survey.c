// SPDX-License-Identifier: GPL-2.0
#include "measure/run.h"

static int run_survey(const struct invocation *call)
{
	static const char *const probes[] = { "latency", "ring" };
	struct run run;
	int status = run_open(&run, call);

	for (size_t i = 0; !status && i < ARRAY_SIZE(probes); i++) {
		struct invocation step = { .command = command_find(probes[i]) };
		struct sweep *sweep;

		status = sweep_plan(&sweep, &step, &run.settings, &run.backend) ?:
				 run_measure(&run, sweep);
		sweep_free(sweep);
	}
	return run_close(&run, status);
}

const struct command survey_command = { .name = "survey",
					.help = "measure the machine (the default)",
					.options = { run_options, output_options },
					.run = run_survey };
