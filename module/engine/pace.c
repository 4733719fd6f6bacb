// SPDX-License-Identifier: GPL-2.0
#include "pace.h"
#include "window.h"

/* A window is this many steps of the clock, if the budget allows. */
#define CLOCK_STEPS 10000
/* A few steps may all hit a cache that many would miss. */
#define MAX_GROWTH 8
#define PILOTS 8
/* On a machine so noisy that no length settles, sample anyway. */
#define MAX_DISCARDED 48

void kaliper_pace_init(struct kaliper_pace *pace, const struct kaliper_job *job)
{
	u64 usual = kaliper_ns_to_ticks(KALIPER_WINDOW_NS);

	*pace = (struct kaliper_pace){
		.steps = job->min_steps,
		.min_steps = job->min_steps,
		.max_steps = job->max_steps,
		.target = clamp(kaliper_clock.step * CLOCK_STEPS, usual, 2 * usual),
		.wanted = max_t(u32, job->quiet, job->request.quiet),
		.uneven = job->uneven_steps,
	};
	if (job->long_steps && pace->wanted != KALIPER_QUIET_NONE)
		pace->pilots = PILOTS;
	pace->quiet = pace->pilots ? KALIPER_QUIET_NONE : pace->wanted;
}

static bool alike(u64 a, u64 b)
{
	return 4 * a >= 3 * b && 3 * a <= 4 * b;
}

/*
 * A pilot may be long only because something disturbed it, but two are not so by the
 * same amount. One that gives up on masking is like all windows after it, and counts.
 */
static bool learn_from_pilot(struct kaliper_pace *pace, u64 span)
{
	u64 budget = kaliper_ns_to_ticks(KALIPER_BUDGET_NS);

	if (span <= budget / 2) {
		pace->quiet = pace->wanted;
		pace->pilots = 0;
		return false;
	}
	pace->pilots = span > budget && alike(span, pace->pilot_span) ? 0 : pace->pilots - 1;
	pace->pilot_span = span;
	pace->settled = !pace->pilots && !pace->uneven;
	return pace->settled;
}

bool kaliper_pace_learn(struct kaliper_pace *pace, u64 steps, u64 span)
{
	bool long_enough = span >= pace->target / 4 || pace->steps == pace->max_steps;
	bool counts = (pace->settled && long_enough) || pace->discarded >= MAX_DISCARDED;
	u64 fitting;

	if (pace->pilots)
		return learn_from_pilot(pace, span);

	fitting = min(steps * pace->target / span, pace->steps * MAX_GROWTH);
	fitting = clamp(fitting, pace->min_steps, pace->max_steps);
	pace->settled = fitting <= 2 * pace->steps && 2 * fitting >= pace->steps;
	/* Small changes are noise, and like windows compare best. */
	if (!counts || !alike(fitting, pace->steps))
		pace->steps = fitting;
	pace->discarded = counts ? 0 : pace->discarded + 1;
	return counts;
}

void kaliper_pace_back_off(struct kaliper_pace *pace)
{
	pace->steps = max(pace->steps / 2, pace->min_steps);
}
