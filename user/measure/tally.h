/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the visits to one point have shown. Windows of one visit are alike for
 * reasons that do not last, so each visit gives one value of each metric, the
 * median of its windows, and intervals are taken over those.
 */
#ifndef KALIPER_TALLY_H
#define KALIPER_TALLY_H

#include "measure/histogram.h"
#include "measure/stats.h"
#include "measure/sweep.h"

#define MAX_FIGURES 12

enum metric {
	METRIC_NS,
	METRIC_CYCLES,
	METRIC_GHZ,
	METRIC_FIGURES,
	METRIC_EVENTS = METRIC_FIGURES + MAX_FIGURES,
	METRICS = METRIC_EVENTS + KALIPER_MAX_EVENTS,
};

/* Where a run's own time goes. */
enum stage {
	STAGE_ALLOCATE,
	STAGE_PREPARE,
	STAGE_SAMPLE,
	STAGE_VERIFY,
	STAGE_RIVALS, /* sampling and verifying those that lost */
	STAGES
};

/* One visit, as the engine returned it. */
struct batch {
	const struct kaliper_run *run;
	const struct kaliper_sample *samples;
	const u64 *trips;
	u32 lanes;
	double tick_ns;
};

struct tally {
	float (*batches)[METRICS];
	size_t count;
	bool clean; /* the batches are of undisturbed windows; others count only until there are such */

	u64 windows, disturbed, overruns, timeouts;
	double irqs, nmis, smis, switches; /* NAN if unknown */
	double held_ns;
	u32 quiet;
	bool pmu_cycles, verified;
	struct histogram trips;
	json_t *facts; /* and where the regions lay */

	/* Sums over each visit's middle window, in ns and bytes, so that phases add up. */
	double operations, counters[KALIPER_MAX_COUNTERS];
	u32 counted;
	double stages[STAGES], warm_ns, windows_ns, bytes;
};

struct tally *tally_new(void);
void tally_add(struct tally *tally, const struct sweep *sweep, const struct batch *batch);
struct interval tally_interval(const struct tally *tally, enum metric metric);

/* The range of a metric over the visits, as a fraction of its median. */
double tally_range(const struct tally *tally, enum metric metric);

/* Whether ns is known to @precision. */
bool tally_stable(const struct tally *tally, double precision);

/* Frees @loser, and leaves the time that it took in @tally's stages. */
void tally_absorb(struct tally *tally, struct tally *loser);
void tally_free(struct tally *tally);

#endif
