// SPDX-License-Identifier: GPL-2.0
#include "cli/probe_command.h"
#include "measure/run.h"

#define MAX_PROBES 64

/* A probe's own parameters, and what it shares with the others. */
struct probe_command {
	struct command command;
	struct option_spec own[KALIPER_MAX_ARGS + 1], shared[COMMON_AXES + 8];
	char fallbacks[KALIPER_MAX_ARGS + COMMON_AXES][NUMBER_MAX];
};

static const char *const metavars[] = {
	[KALIPER_NUMBER] = "N",	       [KALIPER_SIZE] = "SIZE",	  [KALIPER_TIME] = "TIME",
	[KALIPER_PERCENT] = "PERCENT", [KALIPER_LANE] = "N",	  [KALIPER_CHOICE] = "WORD",
	[KALIPER_SWITCH] = "WORD",     [KALIPER_PLACE] = "PLACE", [KALIPER_ENGINE] = "ENGINE",
};

static struct option_spec param_option(const struct kaliper_param *param, char *buffer)
{
	const char *fallback = param->sweep;

	if (!fallback && (!kaliper_param_is_number(param) || param->fallback == KALIPER_OTHER))
		fallback = param->words[0];
	if (!fallback)
		fallback = number_spell(buffer, param->fallback, param->kind);
	return (struct option_spec){ .name = param->name,
				     .metavar = metavars[param->kind],
				     .help = param->help,
				     .fallback = fallback,
				     .choices = param->words,
				     .param = param,
				     .optional = param->kind == KALIPER_SWITCH };
}

static void add_shared(struct probe_command *made, const struct kaliper_probe *probe)
{
	struct option_spec *spec = made->shared;

	*spec++ = (struct option_spec){
		.name = "cpus",
		.metavar = "LIST",
		.help = probe->flags & KALIPER_ALL_CPUS ?
				"the CPUs, such as 0-3,8; by default all" :
				"the CPUs, such as 0-3,8, or all; by default the fewest"
	};
	if (probe->flags & KALIPER_EVERY_PAIR)
		*spec++ = (struct option_spec){ .name = "all",
						.help = "every pair, however many there are" };
	else if (probe->max_cpus == 2)
		*spec++ = (struct option_spec){ .name = "reverse",
						.help = "swap the two CPUs' roles" };
	if (probe->flags & KALIPER_NODE_MATRIX)
		*spec++ = (struct option_spec){
			.name = "matrix", .help = "every CPU node against every memory node"
		};
	for (int i = 0; i < COMMON_AXES; i++) {
		if (sweep_has_common(probe, i))
			*spec++ = param_option(&common_params[i],
					       made->fallbacks[KALIPER_MAX_ARGS + i]);
	}
	*spec++ = (struct option_spec){
		.name = "events",
		.metavar = "LIST",
		.help = "PMU events to count for each operation, or raw ones such as r01c2",
		.fallback = probe->events,
		.choices = event_names
	};
	*spec++ = (struct option_spec){
		.name = "phases",
		.metavar = "LEVEL",
		.help = "where the time went: 1 totals, 2 with bytes, 3 the whole tree",
		.fallback = probe->flags & KALIPER_SHOW_PHASES ? "3" : "0",
	};
	*spec++ =
		(struct option_spec){ .name = "fault",
				      .metavar = "WORD",
				      .help = "break the run on purpose, to see that it is caught",
				      .fallback = "none",
				      .choices = fault_names };
}

static int run_probe(const struct invocation *call)
{
	struct sweep *sweep = NULL;
	struct run run;
	int status = run_open(&run, call) ?: sweep_plan(&sweep, call, &run.settings, &run.backend);

	if (!status)
		status = run_measure(&run, sweep);
	sweep_free(sweep);
	return run_close(&run, status);
}

const struct command *probe_command(size_t index)
{
	static struct probe_command *commands[MAX_PROBES];
	const struct kaliper_probe *probe = kaliper_probe_at(index);
	struct probe_command *made = commands[index];

	if (made)
		return &made->command;
	made = must(calloc(1, sizeof(*made)));
	for (size_t i = 0; probe->params[i].name; i++)
		made->own[i] = param_option(&probe->params[i], made->fallbacks[i]);
	add_shared(made, probe);
	made->command = (struct command){
		.name = probe->name,
		.help = probe->help,
		.options = { made->own, made->shared, run_options, output_options },
		.probe = probe,
		.run = run_probe,
	};
	commands[index] = made;
	return &made->command;
}
