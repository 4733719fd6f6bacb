// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "measure/tally.h"
#include "message.h"

#define TERMS TERM_COUNTER(KALIPER_MAX_COUNTERS)
#define TIME_TERMS (TERM_CONTROL - TERM_TIME)

struct window {
	const struct kaliper_sample *lanes;
	double terms[TERMS], metrics[METRICS];
};

struct tally *tally_new(void)
{
	struct tally *tally = must(calloc(1, sizeof(*tally)));

	tally->facts = json_object();
	return tally;
}

void tally_free(struct tally *tally)
{
	if (!tally)
		return;
	json_decref(tally->facts);
	free(tally->trips.buckets);
	free(tally->batches);
	free(tally);
}

void tally_absorb(struct tally *tally, struct tally *loser)
{
	for (int i = 0; loser && i < STAGES; i++)
		tally->stages[i < STAGE_SAMPLE ? i : STAGE_RIVALS] += loser->stages[i];
	tally_free(loser);
}

static double known(u32 count)
{
	return count == KALIPER_UNKNOWN ? NAN : (double)count;
}

static void add_evidence(struct tally *tally, const struct sweep *sweep, const struct batch *batch,
			 const struct kaliper_sample *lanes)
{
	const struct kaliper_counter *counters = sweep->probe->counters;

	for (const struct kaliper_sample *lane = lanes; lane < lanes + batch->lanes; lane++) {
		tally->irqs += known(lane->irqs);
		tally->nmis += known(lane->nmis);
		tally->smis += known(lane->smis);
		tally->switches += known(lane->switches);
		if (!(lane->flags & KALIPER_SAMPLE_CONTROL)) {
			tally->held_ns = fmax(tally->held_ns, (double)lane->held * batch->tick_ns);
			tally->quiet = max(tally->quiet, lane->quiet);
		}
	}
	tally->pmu_cycles |= !!(lanes->flags & KALIPER_SAMPLE_PMU_CYCLES);
	tally->disturbed += !!(lanes->flags & KALIPER_SAMPLE_DISTURBED);
	for (int i = 0; counters && counters[i].name; i++) {
		if (counters[i].kind != KALIPER_BYTES)
			continue;
		/* A probe's first counter of bytes is its payload. */
		for (u32 lane = 0; lane < batch->lanes; lane++)
			tally->bytes += (double)lanes[lane].counters[i];
		break;
	}
	tally->windows_ns += (double)lanes->span * batch->tick_ns;
}

static double operations(const struct batch *batch, const struct kaliper_sample *lanes)
{
	return (double)lanes->steps / (double)batch->run->steps_per_op;
}

/* In ns or bytes, over the lanes that counted it; NAN if none did. */
static double counter_total(const struct sweep *sweep, const struct batch *batch,
			    const struct kaliper_sample *lanes, int index)
{
	enum kaliper_counter_kind kind = sweep->probe->counters[index].kind;
	bool counted = false;
	double total = 0;

	for (const struct kaliper_sample *lane = lanes; lane < lanes + batch->lanes; lane++) {
		if (lane->counted & BIT(index)) {
			total += (double)(kind == KALIPER_PHASE_ROOT ? lane->ticks :
								       lane->counters[index]);
			counted = true;
		}
	}
	return !counted ? NAN : kind == KALIPER_BYTES ? total : total * batch->tick_ns;
}

static void find_terms(struct window *window, const struct sweep *sweep, const struct batch *batch)
{
	const struct kaliper_counter *counters = sweep->probe->counters;
	const struct kaliper_sample *lanes = window->lanes;
	double count = operations(batch, lanes), scale = batch->tick_ns / count,
	       *terms = window->terms;
	u64 fastest = U64_MAX, sum = 0;

	for (u32 i = 0; i < batch->lanes; i++) {
		fastest = min(fastest, lanes[i].ticks);
		sum += lanes[i].ticks;
	}
	terms[TERM_TIME] = (double)lanes->span * scale;
	terms[TERM_FASTEST] = batch->lanes > 1 ? (double)fastest * scale : NAN;
	terms[TERM_LANE_SUM] = (double)sum * scale;
	terms[TERM_LANE_MEAN] = terms[TERM_LANE_SUM] / batch->lanes;
	terms[TERM_CYCLES] = (double)lanes->cycles / (double)lanes->ticks * (double)lanes->span /
			     count;
	for (int i = 0; counters && counters[i].name; i++)
		terms[TERM_COUNTER(i)] = counter_total(sweep, batch, lanes, i) / count;
}

static double evaluate(const struct kaliper_figure *figure, const double *terms)
{
	double value = terms[figure->plus] - terms[figure->minus];

	if (figure->over)
		value /= terms[figure->over] - terms[figure->over_minus];
	return !isfinite(value) ? NAN : strcmp(figure->unit, "%") ? value : 100 * value;
}

static void find_metrics(struct window *window, const struct sweep *sweep,
			 const struct batch *batch)
{
	const struct kaliper_figure *figures = sweep->probe->figures;
	const struct kaliper_sample *first = window->lanes;
	double *metrics = window->metrics;

	for (int i = 0; i < METRICS; i++)
		metrics[i] = NAN;
	metrics[METRIC_NS] = window->terms[TERM_TIME];
	metrics[METRIC_CYCLES] = window->terms[TERM_CYCLES];
	metrics[METRIC_GHZ] = metrics[METRIC_CYCLES] / metrics[METRIC_NS];
	for (int i = 0; figures && figures[i].name; i++)
		metrics[METRIC_FIGURES + i] = evaluate(&figures[i], window->terms);
	for (int i = 0; i < KALIPER_MAX_EVENTS; i++) {
		if (first->events_counted & BIT(i))
			metrics[METRIC_EVENTS + i] = (double)first->events[i] /
						     operations(batch, first);
	}
}

/* The windows of one kind; the undisturbed ones alone, if there are any. */
static size_t gather(struct window *windows, const struct sweep *sweep, const struct batch *batch,
		     u32 kind, bool *clean)
{
	size_t count = 0;

	for (int attempt = 0; attempt < 2 && !count; attempt++) {
		*clean = !attempt;
		for (u32 i = 0; i < batch->run->windows_done; i++) {
			const struct kaliper_sample *lanes = batch->samples +
							     (size_t)i * batch->lanes;

			if ((lanes->flags & KALIPER_SAMPLE_CONTROL) != kind ||
			    (*clean && lanes->flags & KALIPER_SAMPLE_DISTURBED))
				continue;
			windows[count] = (struct window){ .lanes = lanes };
			find_terms(&windows[count++], sweep, batch);
		}
	}
	return count;
}

static int by_time(const void *a, const void *b)
{
	const struct window *first = a, *second = b;

	return number_order(first->terms[TERM_TIME], second->terms[TERM_TIME]);
}

static const struct window *middle_window(struct window *windows, size_t count)
{
	qsort(windows, count, sizeof(*windows), by_time);
	return &windows[(count - 1) / 2];
}

static void add_phases(struct tally *tally, const struct sweep *sweep, const struct window *middle)
{
	const struct kaliper_counter *counters = sweep->probe->counters;

	tally->operations++;
	for (int i = 0; counters && counters[i].name; i++) {
		if (!isnan(middle->terms[TERM_COUNTER(i)])) {
			tally->counters[i] += middle->terms[TERM_COUNTER(i)];
			tally->counted |= BIT(i);
		}
	}
}

static void add_batch(struct tally *tally, const struct window *windows, size_t count)
{
	double values[KALIPER_MAX_WINDOWS];

	tally->batches =
		must(reallocarray(tally->batches, tally->count + 1, sizeof(*tally->batches)));
	for (int metric = 0; metric < METRICS; metric++) {
		for (size_t i = 0; i < count; i++)
			values[i] = windows[i].metrics[metric];
		tally->batches[tally->count][metric] = (float)stats_median(values, count);
	}
	tally->count++;
	tally->windows += count;
}

static void add_windows(struct tally *tally, const struct sweep *sweep, const struct batch *batch,
			struct window *windows)
{
	double control[TIME_TERMS] = { NAN, NAN, NAN, NAN };
	bool clean;
	size_t count = gather(windows, sweep, batch, KALIPER_SAMPLE_CONTROL, &clean);

	if (count)
		memcpy(control, &middle_window(windows, count)->terms[TERM_TIME], sizeof(control));
	count = gather(windows, sweep, batch, 0, &clean);
	if (!count || (tally->clean && !clean))
		return;
	if (clean && !tally->clean) {
		tally->count = 0;
		tally->windows = 0;
		tally->operations = 0;
		memset(tally->counters, 0, sizeof(tally->counters));
		tally->clean = true;
	}

	for (size_t i = 0; i < count; i++) {
		memcpy(&windows[i].terms[TERM_CONTROL], control, sizeof(control));
		find_metrics(&windows[i], sweep, batch);
	}
	add_batch(tally, windows, count);
	add_phases(tally, sweep, middle_window(windows, count));
}

void tally_add(struct tally *tally, const struct sweep *sweep, const struct batch *batch)
{
	const struct kaliper_run *run = batch->run;
	struct window *windows = must(calloc(run->windows_done, sizeof(*windows)));

	for (u32 i = 0; i < run->windows_done; i++)
		add_evidence(tally, sweep, batch, batch->samples + (size_t)i * batch->lanes);
	for (u32 i = 0; i < run->trip_count; i++)
		histogram_add(&tally->trips, batch->trips[i]);
	tally->overruns += run->overruns;
	tally->timeouts += run->timeouts;
	tally->warm_ns += (double)run->warm_ticks * batch->tick_ns;
	add_windows(tally, sweep, batch, windows);
	free(windows);
}

static double *values_of(const struct tally *tally, enum metric metric)
{
	double *values = must(calloc(tally->count + 1, sizeof(*values)));

	for (size_t i = 0; i < tally->count; i++)
		values[i] = tally->batches[i][metric];
	return values;
}

struct interval tally_interval(const struct tally *tally, enum metric metric)
{
	double *values = values_of(tally, metric);
	struct interval interval = stats_interval(values, tally->count);

	free(values);
	return interval;
}

double tally_range(const struct tally *tally, enum metric metric)
{
	double least = NAN, greatest = NAN;

	for (size_t i = 0; i < tally->count; i++) {
		least = fmin(least, tally->batches[i][metric]);
		greatest = fmax(greatest, tally->batches[i][metric]);
	}
	return (greatest - least) / tally_interval(tally, metric).median;
}

bool tally_stable(const struct tally *tally, double precision)
{
	return tally->clean && tally->count >= FEWEST_RANKED &&
	       stats_margin(tally_interval(tally, METRIC_NS)) <= precision;
}
