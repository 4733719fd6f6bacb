// SPDX-License-Identifier: GPL-2.0
#include "measure/notices.h"
#include "measure/progress.h"
#include "survey/survey.h"

#define FULL_TIME_CAP (100 * NSEC_PER_MSEC)
#define FULL_PRECISION 0.01

static const struct option_spec survey_options[] = {
	{
		.name = "full",
		.help = "more sizes and more probes, with --precision 1 and --time 100ms",
	},
	{
		.name = "cpus",
		.metavar = "LIST",
		.help = "the CPUs to survey, such as 0-3,8; a step for one or two takes the first",
		.fallback = "all",
	},
	{
		.name = "precision",
		.metavar = "PERCENT",
		.help = "sample a point until its 95% interval is this narrow",
		.fallback = "3",
	},
	{
		.name = "time",
		.metavar = "SECONDS",
		.help = "or until it has taken this long",
		.fallback = "40ms",
	},
	{},
};

static int options_read(struct survey *survey, const struct invocation *call)
{
	const char *cpus = option_value(call, "cpus");
	char *problem = cpu_list_parse(cpus, &survey->cpus);
	int status = problem ? fail(STATUS_USAGE, "--cpus: %s", problem) : STATUS_OK;

	free(problem);
	survey->cpus_given = strcasecmp(cpus, "all");
	survey->full = option_given(call, "full");
	if (survey->full && !option_given(call, "time"))
		survey->run.settings.time_cap = FULL_TIME_CAP;
	if (survey->full && !option_given(call, "precision"))
		survey->run.settings.precision = FULL_PRECISION;
	return status;
}

/* Of the steps from @first on, in ns. */
static u64 estimate_from(struct survey *survey, size_t first)
{
	u64 total = 0;

	for (size_t i = first; i < STEPS; i++)
		total += survey->steps[i].sweep ? sweep_estimate(survey->steps[i].sweep) : 0;
	return total;
}

static int step_run(struct survey *survey, enum step_id id)
{
	struct step *step = &survey->steps[id];
	struct run *run = &survey->run;
	size_t earlier = json_array_size(run->results);
	int status;

	progress_expect_more(estimate_from(survey, id + 1));
	status = run_measure(run, step->sweep);
	if (run->dry)
		ledger_set(&run->plan, "command", "", ROLE_DETAIL, json_string(step->line));

	step->failed = status == STATUS_FAILED;
	step->result = json_array_get(run->results, earlier);
	json_object_set_new(step->result, "title", json_string(step->title));
	json_object_set_new(step->result, "command", json_string(step->line));
	return status;
}

/* A step that is refused or fails costs only its own figures. */
static int steps_run(struct survey *survey)
{
	int worst = STATUS_OK;

	for (size_t id = 0; id < STEPS && worst != STATUS_INTERRUPTED; id++) {
		int status = survey->steps[id].sweep ? step_run(survey, id) : STATUS_OK;

		if (status == STATUS_FAILED || status == STATUS_INTERRUPTED)
			worst = status;
	}
	return worst;
}

static int survey_run(const struct invocation *call)
{
	struct survey survey = {};
	int status = run_open(&survey.run, call)	 ?:
			     options_read(&survey, call) ?:
							   survey_plan(&survey);

	if (!status) {
		/* Those that matter become doubts. */
		notices_mute();
		status = steps_run(&survey);
	}
	if (survey.run.dry && !status) {
		notice("the survey would take at most %llu s",
		       DIV_ROUND_UP(estimate_from(&survey, 0), NSEC_PER_SEC));
	} else if (json_array_size(survey.run.results)) {
		json_object_set_new(survey.run.document, "overview", survey_overview(&survey));
		json_object_set_new(survey.run.document, "doubts", survey_doubts(&survey));
	}
	for (size_t i = 0; i < STEPS; i++) {
		sweep_free(survey.steps[i].sweep);
		free(survey.steps[i].line);
	}
	free(survey.cpus.cpus);
	return run_close(&survey.run, status);
}

const struct command survey_command = {
	.name = "survey",
	.help = "show on one screen what this machine is like (the default)",
	.options = { survey_options, run_options, output_options },
	.run = survey_run,
};
