/* SPDX-License-Identifier: GPL-2.0 */
/* A comparison is itself a result document, so it comes in every format. */
#ifndef KALIPER_COMPARE_H
#define KALIPER_COMPARE_H

#include "cli/command.h"
#include "report/table.h"

enum verdict {
	VERDICT_WORSE,
	VERDICT_FAILED,
	VERDICT_BETTER,
	VERDICT_SAME,
	VERDICT_UNSTABLE,
	VERDICT_NO_FIGURE,
	VERDICT_ONLY_BEFORE,
	VERDICT_ONLY_AFTER,
	VERDICT_COUNT,
};

extern const char *const verdict_names[VERDICT_COUNT];

struct comparison {
	char **paths;
	size_t path_count;
	double threshold; /* in percent */
	json_t *ignored; /* names of parameters, each true once some result has it */

	json_t *results;
	char *conclusion;
	char *unjoined; /* why no rows could be compared, if so */
	bool regressed;
};

/* Each fills in @comparison, or returns STATUS_USAGE after naming the files it cannot read. */
int pair_compare(struct comparison *comparison);
int fleet_compare(struct comparison *comparison);

/*
 * Calls @visit for each file in order, one call at a time; it takes a reference
 * to a document that it keeps. Returns an enum status.
 */
int runs_read(const struct comparison *comparison,
	      void (*visit)(void *context, size_t index, json_t *document), void *context);

/* The columns that identify a row, in an order that does not depend on the file. */
void join_columns(const struct comparison *comparison, const struct table *table,
		  struct column_list *columns);

/* A new string. @seen counts a run's rows, so that the nth repeat of a row meets the nth. */
char *join_key(const struct table *table, const struct column_list *columns, const json_t *row,
	       json_t *seen);

/* The first figure, even if no row has a value for it; NULL if there is none. */
const struct column *lead_figure(const struct table *table);

double percent_change(double from, double to);

/* Worse or better only past both the intervals and the threshold; otherwise the same. */
enum verdict change_judge(const struct comparison *comparison, const struct estimate *from,
			  const struct estimate *to, bool higher_is_better);

/* A new object of what can change a run's figures: its machine, modes and evidence. */
json_t *run_facts(const json_t *document);

/* Adds an empty result to the comparison and returns it, as a borrowed reference. */
json_t *result_add(struct comparison *comparison, const char *probe, const char *title);
json_t *result_column_add(json_t *result, const char *name, const char *unit, enum role role);

/* Takes over the reference to @row. */
void result_row_add(json_t *result, json_t *row);
json_t *number_or_null(double number);

#endif
