/* SPDX-License-Identifier: GPL-2.0 */
/* The survey: a table of ordinary probe runs, and what their results say in plain words. */
#ifndef KALIPER_SURVEY_H
#define KALIPER_SURVEY_H

#include "measure/run.h"

/* In the order in which they run, so that neighbours share their regions. */
enum step_id {
	STEP_LATENCY,
	STEP_CHAINS,
	STEP_BANDWIDTH,
	STEP_ALL_CPUS,
	STEP_LOADED,
	STEP_NODE_LATENCY,
	STEP_NODE_BANDWIDTH,
	STEP_TLB,
	STEP_C2C,
	STEP_RING,
	STEP_BARRIER,
	STEP_DMA,
	STEP_ORDERS,
	STEP_ACCESS,
	STEP_LATE,
	STEP_TASKS,
	STEPS
};

struct step {
	const char *title;
	char *line; /* the command that measures the same by itself */
	struct sweep *sweep; /* NULL if the step is left out */
	json_t *result; /* the document's; NULL if nothing was measured */
	bool failed;
};

struct survey {
	struct run run;
	bool full;
	struct cpu_group cpus;
	bool cpus_given;
	struct step steps[STEPS];
};

/* Plans each step that this machine can do. Returns an enum status. */
int survey_plan(struct survey *survey);

/* New lists, for the document's members of the same names. */
json_t *survey_overview(const struct survey *survey);
json_t *survey_doubts(struct survey *survey);

#endif
