// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "interrupt.h"
#include "measure/notices.h"
#include "measure/progress.h"
#include "measure/sampler.h"
#include "measure/tally.h"
#include "measure/visit.h"

/* Visits that all fall within a shorter time share too much of their noise. */
#define SHORTEST_RUN_NS (40 * NSEC_PER_MSEC)
#define PATIENT_SWEEP_NS (600 * NSEC_PER_MSEC)
#define LEAST_POINT_NS (10 * NSEC_PER_MSEC)
#define CHEAP_VISITS 24
#define CHEAP_VISIT_NS (2 * NSEC_PER_MSEC)
#define HOPELESS_CAPS 4
#define CLOCK_WARMING_NS (20 * NSEC_PER_MSEC)
/* Preparing a larger set warms the clock by itself. */
#define CLOCK_WARMING_BYTES (4 << 20)

struct sampler {
	struct pool *pool;
	struct sweep *sweep;
	u64 start;
	int status;
	bool stopped;
};

/* Sizes go upwards and innermost, so that a chain or a fill only ever grows. */
static int by_visiting_order(const void *a, const void *b, void *arg)
{
	const struct point *first = *(struct point *const *)a, *second = *(struct point *const *)b;
	const struct sweep *sweep = arg;

	if (first->group != second->group)
		return first->group < second->group ? -1 : 1;
	for (int i = AXES - 1; i >= 0; i--) {
		if (first->index[i] != second->index[i] &&
		    strcmp(sweep->axes[i].param->name, "size"))
			return first->index[i] - second->index[i];
	}
	if (first->bytes != second->bytes)
		return first->bytes < second->bytes ? -1 : 1;
	return (first > second) - (first < second);
}

static double median_ns(const struct trial *trial)
{
	return trial->tally && trial->tally->count ?
		       tally_interval(trial->tally, METRIC_NS).median :
		       INFINITY;
}

static int by_speed(const void *a, const void *b)
{
	return number_order(median_ns(a), median_ns(b));
}

/* Puts the fastest rival first; how far behind the others may be narrows with each visit. */
static void thin_rivals(struct point *point)
{
	static const double leeway[FEWEST_VISITS] = { 1.12, 1.03, 0 };
	u32 kept = 1;

	if (point->trial_count < 2)
		return;
	qsort(point->trials, point->trial_count, sizeof(*point->trials), by_speed);
	while (kept < point->trial_count && kept < 4 &&
	       median_ns(&point->trials[kept]) <
		       median_ns(point->trials) *
			       leeway[min_t(u32, point->visits, FEWEST_VISITS - 1)])
		kept++;
	while (point->trial_count > kept)
		tally_absorb(point->trials->tally, point->trials[--point->trial_count].tally);
}

/* The axis on which @point names a DMA channel, or -1. */
static int channel_axis(const struct sweep *sweep, const struct point *point)
{
	for (int i = 0; i < KALIPER_MAX_ARGS && sweep->axes[i].count; i++) {
		const struct kaliper_param *param = sweep->axes[i].param;

		if (param->kind == KALIPER_ENGINE &&
		    kaliper_word_index(param->words, point_value(sweep, point, i)->word) ==
			    KALIPER_OTHER)
			return i;
	}
	return -1;
}

/* A channel that failed once gets no figure at all, and the other engines go on. */
static void fail_channel(struct sweep *sweep, const struct point *failed, int axis,
			 const char *line)
{
	for (struct point *point = sweep->points; point < sweep->points + sweep->count; point++) {
		if (point->index[axis] == failed->index[axis] && !point->error) {
			point->error = must(strdup(line));
			point->done = true;
		}
	}
}

static void handle_failure(struct sampler *sampler, struct point *point, int err,
			   const struct kaliper_error *error)
{
	bool refused = err == -EINVAL || err == -EOPNOTSUPP || err == -EPERM;
	int axis = channel_axis(sampler->sweep, point);
	char *line = error_line(err, error);

	sampler->status = fail(refused ? STATUS_USAGE : STATUS_FAILED, "%s", line);
	sampler->stopped = refused || axis < 0;
	if (!sampler->stopped)
		fail_channel(sampler->sweep, point, axis, line);
	else if (err == -EIO || err == -ETIMEDOUT)
		point->error = must(strdup(line));
	pool_drain(sampler->pool);
	free(line);
}

static int visit_trial(struct sampler *sampler, struct point *point, struct trial *trial,
		       struct kaliper_error *error)
{
	int err;

	/* Other signals, such as that of Ctrl-Z, only cost the visit. */
	do {
		err = interrupt_seen() ? -EINTR :
					 visit(sampler->pool, sampler->sweep, point, trial, error);
	} while (err == -EINTR && !interrupt_seen());
	return err;
}

static void visit_trials(struct sampler *sampler, struct point *point)
{
	for (u32 i = 0; i < point->trial_count && !point->done && !sampler->stopped;) {
		struct kaliper_error error = {};
		int err = visit_trial(sampler, point, &point->trials[i], &error);

		if (!err) {
			i++;
		} else if (err == -EINTR) {
			sampler->status = STATUS_INTERRUPTED;
			sampler->stopped = true;
		} else if ((err == -EOPNOTSUPP && point->trial_count > 1) ||
			   sweep_leaves_out(sampler->sweep, err, &error)) {
			tally_free(point->trials[i].tally);
			point->trials[i] = point->trials[--point->trial_count];
			point->done = !point->trial_count;
		} else {
			handle_failure(sampler, point, err, &error);
		}
	}
}

/*
 * By default a long sweep does not spend its time on points that the cap would not
 * make stable, such as those at the edge of a shared cache. An interval narrows
 * with the root of the time.
 */
static bool is_hopeless(const struct sweep *sweep, const struct point *point)
{
	const struct settings *settings = &sweep->settings;
	double excess = stats_margin(tally_interval(point->trials->tally, METRIC_NS)) /
			settings->precision;

	/* Until there are many visits, a few odd ones make the interval look worse than it is. */
	if (point->visits < CHEAP_VISITS && point->spent < point->visits * CHEAP_VISIT_NS)
		return false;
	return !settings->time_given &&
	       point->spent >= max_t(u64, PATIENT_SWEEP_NS / sweep->count, LEAST_POINT_NS) &&
	       (double)point->spent * excess * excess > HOPELESS_CAPS * (double)settings->time_cap;
}

/*
 * Whether another visit like the last would pass the cap. Setting up counts too, unless it
 * took so long that sampling is cheap beside it.
 */
static bool is_out_of_time(const struct point *point, u64 last, u64 cap)
{
	return point->spent + last + (point->setting_up < 2 * cap / 3 ? point->setting_up : 0) >
	       cap;
}

static void visit_point(struct sampler *sampler, struct point *point)
{
	const struct settings *settings = &sampler->sweep->settings;
	bool setting_up = !point->visits || point->trial_count > 1;
	u64 start = ktime_get_raw_ns(), now;

	visit_trials(sampler, point);
	thin_rivals(point);
	now = ktime_get_raw_ns();
	if (point->done || sampler->stopped)
		return;

	*(setting_up ? &point->setting_up : &point->spent) += now - start;
	if (++point->visits >= FEWEST_VISITS && point->trial_count == 1)
		point->done = is_out_of_time(point, setting_up ? 0 : now - start,
					     settings->time_cap) ||
			      is_hopeless(sampler->sweep, point) ||
			      (now - sampler->start >= SHORTEST_RUN_NS &&
			       tally_stable(point->trials->tally, settings->precision));
}

/* Visits the first point, unrecorded, until its core's clock has stopped rising. */
static void warm_clock(struct sampler *sampler, struct point *point)
{
	struct trial trial = { .rival = point->trials->rival };
	struct kaliper_error error;
	double ghz = 0, before;
	u64 start = ktime_get_raw_ns();

	/* A channel that fails must cost its time-out only once. */
	if (channel_axis(sampler->sweep, point) >= 0 || sampler->sweep->fault)
		return;
	do {
		before = ghz;
		if (visit_trial(sampler, point, &trial, &error))
			break;
		ghz = trial.tally->count ?
			      trial.tally->batches[trial.tally->count - 1][METRIC_GHZ] :
			      0;
	} while (ghz > 1.01 * before && ktime_get_raw_ns() - start < CLOCK_WARMING_NS);

	point->trials->tally = tally_new();
	if (trial.tally)
		point->trials->tally->stages[STAGE_ALLOCATE] = trial.tally->stages[STAGE_ALLOCATE];
	point->setting_up = ktime_get_raw_ns() - start;
	tally_free(trial.tally);
}

int sampler_run(struct pool *pool, struct sweep *sweep)
{
	struct point **order = must(calloc(sweep->count, sizeof(struct point *)));
	struct sampler sampler = { .pool = pool, .sweep = sweep };
	size_t left = sweep->count;

	for (size_t i = 0; i < sweep->count; i++)
		order[i] = &sweep->points[i];
	qsort_r(order, sweep->count, sizeof(struct point *), by_visiting_order, sweep);
	pool_expect(pool, sweep);
	progress_update(sweep);
	if (!pool->uses && order[0]->bytes <= CLOCK_WARMING_BYTES)
		warm_clock(&sampler, order[0]);
	sampler.start = ktime_get_raw_ns();

	while (left && !sampler.stopped) {
		size_t count = left;

		left = 0;
		for (size_t i = 0; i < count && !sampler.stopped; i++) {
			if (!order[i]->done)
				visit_point(&sampler, order[i]);
			if (!order[i]->done)
				order[left++] = order[i];
			progress_update(sweep);
		}
		notices_print(sweep->notices);
	}
	progress_show(NULL);
	free(order);
	return sampler.status;
}
