/* SPDX-License-Identifier: GPL-2.0 */
/* One command's measuring: a backend, the sweeps run on it, and the document they make. */
#ifndef KALIPER_RUN_H
#define KALIPER_RUN_H

#include "measure/pool.h"
#include "measure/ledger.h"
#include "message.h"
#include "report/output.h"

struct run {
	struct settings settings;
	struct backend backend;
	struct pool pool;
	struct outputs *outputs;
	json_t *document;
	json_t *results; /* the document's */
	u64 start;
	bool dry; /* only plans, and a result that lists them */
	struct ledger plan;
};

/* --mode, --seed and the like, for the option groups of a command. */
extern const struct option_spec run_options[];

/* These return an enum status. run_close() is due even if run_open() fails. */
int run_open(struct run *run, const struct invocation *call);

/* Adds a result to run->results if any row was measured, whatever the status. */
int run_measure(struct run *run, struct sweep *sweep);

/* Prints and saves what there is, and returns the exit status. */
int run_close(struct run *run, int status);

#endif
