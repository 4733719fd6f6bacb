// SPDX-License-Identifier: GPL-2.0
/* What makes a survey's figures doubtful, the gravest first, each with its remedy. */
#include "survey/rows.h"

/* A clock counts as drifting if a quarter of the points saw it move by this many percent. */
#define DRIFT 5

/* Takes @cause. */
static void doubt_add(json_t *doubts, json_t *cause, const char *remedy)
{
	json_array_append_new(doubts,
			      json_pack("{so so}", "cause", cause, "remedy", text_value(remedy)));
}

/* Removes the notices that start with @start, and tells whether there were any. */
static bool notices_take(struct survey *survey, const char *start)
{
	bool found = false;

	for (struct step *step = survey->steps; step < survey->steps + STEPS; step++) {
		json_t *notices = member(step->result, "notices");

		for (size_t i = json_array_size(notices); i--;) {
			if (strncmp(json_string_value(json_array_get(notices, i)), start,
				    strlen(start)))
				continue;
			json_array_remove(notices, i);
			found = true;
		}
		if (!json_array_size(notices))
			json_object_del(step->result, "notices");
	}
	return found;
}

static void doubt_failures(json_t *doubts, const struct survey *survey)
{
	for (const struct step *step = survey->steps; step < survey->steps + STEPS; step++) {
		char *remedy = step->failed ? text_format("see why with '%s'", step->line) : NULL;

		if (remedy)
			doubt_add(doubts,
				  json_sprintf("The %s step failed", step->sweep->probe->name),
				  remedy);
		free(remedy);
	}
}

static void doubt_machine(json_t *doubts, const json_t *machine)
{
	const char *hypervisor = member_text(machine, "hypervisor");
	const char *governor = member_text(machine, "governor");

	if (json_is_true(member(machine, "emulated")))
		doubt_add(doubts, json_string("Emulated, so no figure is the hardware's"),
			  "run on a real machine");
	else if (*hypervisor && strcmp(hypervisor, "none"))
		doubt_add(doubts,
			  json_sprintf("Under %s, other guests may share caches and memory",
				       hypervisor),
			  "run on the host, or pin the vCPUs");
	if (*governor && strcmp(governor, "performance"))
		doubt_add(doubts, json_sprintf("The %s governor varies the clock", governor),
			  "run 'cpupower frequency-set -g performance'");
}

static void doubt_mode(json_t *doubts, struct survey *survey)
{
	const struct backend *backend = &survey->run.backend;

	notices_take(survey, "user mode");
	if (backend->fd < 0)
		doubt_add(doubts, json_string("User mode, so interrupts stay on"),
			  backend->why_user ?: "leave out --mode user");
}

static void doubt_memory(json_t *doubts, struct survey *survey, const json_t *machine)
{
	const json_t *rows = step_rows(&survey->steps[STEP_LATENCY]);
	const json_t *largest = json_array_get(rows, json_array_size(rows) - 1);
	const char *remedy = "free some memory, so that huge pages can be had";

	if (notices_take(survey, "memory is short"))
		doubt_add(doubts,
			  json_string("Memory is short, so caches hold part of the largest sets"),
			  "free some, or raise the cgroup's limit");

	if (member_number(largest, "page_size") != (double)PAGE_SIZE)
		return;
	if (survey->run.backend.fd >= 0)
		remedy = "'kaliper latency --pages huge' or '--order page' leaves them out";
	else if (strcmp(member_text(machine, "thp"), "always") &&
		 strcmp(member_text(machine, "thp"), "madvise"))
		remedy = "write madvise to /sys/kernel/mm/transparent_hugepage/enabled";
	doubt_add(doubts, json_string("No huge pages, so latency includes TLB misses"), remedy);
}

static void doubt_points(json_t *doubts, const struct survey *survey)
{
	size_t points = 0, unstable = 0, drifting = 0, i;
	json_t *row;

	for (const struct step *step = survey->steps; step < survey->steps + STEPS; step++) {
		json_array_foreach(step_rows(step), i, row) {
			points++;
			unstable += row_unstable(row);
			drifting += member_number(row, "clock_drift") > DRIFT;
		}
	}
	if (4 * drifting > points)
		doubt_add(doubts, json_sprintf("The core clock drifted by over %d%%", DRIFT),
			  "turn boost off, or go by cycles");
	if (unstable)
		doubt_add(doubts,
			  json_sprintf("%zu of %zu points (~) did not settle within %g%%", unstable,
				       points, 100 * survey->run.settings.precision),
			  survey->full ? "stop other work, or raise --time" :
					 "stop other work, or use --full");
}

json_t *survey_doubts(struct survey *survey)
{
	const json_t *machine = member(survey->run.document, "machine");
	json_t *doubts = json_array();

	doubt_failures(doubts, survey);
	doubt_machine(doubts, machine);
	doubt_mode(doubts, survey);
	doubt_memory(doubts, survey, machine);
	doubt_points(doubts, survey);
	return doubts;
}
