// SPDX-License-Identifier: GPL-2.0
#include "measure/run.h"
#include "planner.h"

struct sweep *plan(const char *line)
{
	char *rest = text_format("%s --mode user --dry-run", line), *words[32] = {};
	struct run *run = must(malloc(sizeof(*run)));
	struct invocation call;
	struct sweep *sweep;
	int count = 0;

	while (rest)
		words[count++] = strsep(&rest, " ");
	if (invocation_parse(&call, command_find(words[0]), count, words) || run_open(run, &call) ||
	    sweep_plan(&sweep, &call, &run->settings, &run->backend))
		abort();
	return sweep;
}
