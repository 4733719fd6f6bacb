// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "machine/topology.h"
#include "measure/result.h"
#include "measure/ledger.h"
#include "message.h"
#include "summary/summary.h"

/* A single operation must last this many steps of the clock for its time to mean much. */
#define RESOLVED_STEPS 8

/* A fact of a parameter's name says what the parameter came to, and takes its place. */
static void set_parameter(struct ledger *ledger, const struct sweep *sweep,
			  const struct point *point, int index, json_t *facts)
{
	const struct axis *axis = &sweep->axes[index];
	const struct kaliper_value *value = point_value(sweep, point, index);
	json_t *fact = json_incref(json_object_get(facts, axis->param->name));
	bool by_node = index == COMMON(AXIS_NODE) && sweep->groups.kind == GROUPS_BY_NODE;
	enum role role = axis->count > 1 || by_node ? ROLE_AXIS : ROLE_PARAMETER;
	bool unused = index < KALIPER_MAX_ARGS && point->unused & BIT(index);

	/* What the machine granted is evidence; it must not keep two runs' rows from joining. */
	if (role == ROLE_PARAMETER && index >= COMMON(AXIS_CONTIGUOUS) && !axis->given)
		role = ROLE_EVIDENCE;
	else if (role == ROLE_PARAMETER && index < KALIPER_MAX_ARGS && fact && value->word[0] &&
		 kaliper_param_is_number(axis->param))
		role = ROLE_DETAIL;
	json_object_del(facts, axis->param->name);

	if (unused && (axis->count > 1 || !axis->given))
		fact = NULL;
	else if (!fact && axis->param->kind == KALIPER_SWITCH)
		fact = json_boolean(!strcmp(value->word, "yes"));
	else if (!fact && (index != COMMON(AXIS_NODE) || !value->word[0]))
		fact = value->word[0] ? json_string(value->word) :
					json_integer((json_int_t)value->number);
	ledger_set(ledger, axis->param->name, kaliper_param_unit(axis->param), role, fact);
}

static void set_parameters(struct ledger *ledger, const struct sweep *sweep,
			   const struct point *point, json_t *facts)
{
	const u32 *cpus = point->group->cpus;

	if (sweep->groups.kind == GROUPS_BY_PAIR) {
		ledger_set(ledger, "from", "", ROLE_AXIS, json_integer(cpus[0]));
		ledger_set(ledger, "to", "", ROLE_AXIS, json_integer(cpus[1]));
		ledger_set(ledger, "relation", "", ROLE_DETAIL,
			   json_string(relation_name(topology_relation(cpus[0], cpus[1]))));
	} else if (sweep->groups.kind == GROUPS_BY_NODE) {
		ledger_set(ledger, "cpu_node", "", ROLE_AXIS,
			   json_integer(topology_cpu_node(cpus[0])));
	}
	for (size_t i = 0; i < sweep->depth; i++)
		set_parameter(ledger, sweep, point, sweep->nesting[i], facts);
	ledger_set(ledger, "cpus", "",
		   sweep->groups.kind == GROUPS_ONE ? ROLE_PARAMETER : ROLE_EVIDENCE,
		   text_take(cpu_list_format(point->group)));
	if (sweep->probe->max_cpus == 2 && sweep->groups.kind == GROUPS_ONE)
		ledger_set(ledger, "reverse", "", ROLE_EVIDENCE, json_boolean(sweep->reversed));
	if (topology_core_kind(cpus[0]))
		ledger_set(ledger, "core_kind", "", ROLE_EVIDENCE,
			   json_string(topology_core_kind(cpus[0])));
}

/* Six digits are more than any figure here is good for. */
static json_t *figure_value(double value)
{
	double scale = pow(10, 5 - floor(log10(fabs(value))));

	return !isfinite(value) ? json_null() : json_real(value ? round(value * scale) / scale : 0);
}

static void set_metric(struct ledger *ledger, const char *name, const char *unit, enum role role,
		       const struct tally *tally, enum metric metric)
{
	struct interval interval = tally_interval(tally, metric);
	char bound[2 * KALIPER_NAME_LEN];

	ledger_set(ledger, name, unit, role, figure_value(interval.median));
	if (role != ROLE_FIGURE)
		return;
	snprintf(bound, sizeof(bound), "%s_low", name);
	ledger_set(ledger, bound, unit, ROLE_BOUND, figure_value(interval.low));
	snprintf(bound, sizeof(bound), "%s_high", name);
	ledger_set(ledger, bound, unit, ROLE_BOUND, figure_value(interval.high));
}

static void set_own_figures(struct ledger *ledger, const struct sweep *sweep,
			    const struct tally *tally, bool headline)
{
	const struct kaliper_figure *figures = sweep->probe->figures;

	for (int i = 0; figures && figures[i].name; i++) {
		if (figures[i].headline == headline)
			set_metric(ledger, figures[i].name, figures[i].unit,
				   headline ? ROLE_FIGURE : ROLE_DETAIL, tally, METRIC_FIGURES + i);
	}
}

static void set_figures(struct ledger *ledger, const struct sweep *sweep, const struct tally *tally)
{
	if (sweep->probe->flags & KALIPER_RATE_FIRST)
		set_own_figures(ledger, sweep, tally, true);
	set_metric(ledger, "ns", "ns", ROLE_FIGURE, tally, METRIC_NS);
	set_own_figures(ledger, sweep, tally, true);
	set_metric(ledger, "cycles", "cycles", ROLE_DETAIL, tally, METRIC_CYCLES);
	set_own_figures(ledger, sweep, tally, false);
	for (u32 i = 0; i < sweep->events.count; i++)
		set_metric(ledger, sweep->events.names[i], "", ROLE_DETAIL, tally,
			   METRIC_EVENTS + i);
}

static void set_percentiles(struct ledger *ledger, const struct histogram *trips,
			    const struct kaliper_info *info)
{
	static const struct {
		const char *name;
		double share;
	} ranks[] = { { "p50_ns", 0.5 }, { "p99_ns", 0.99 }, { "p999_ns", 0.999 } };
	double tick_ns = 1e9 / (double)info->clock_hz;

	if (!trips->count ||
	    histogram_percentile(trips, 0.5) < (double)(RESOLVED_STEPS * info->clock_step))
		tick_ns = NAN;
	for (size_t i = 0; i < ARRAY_SIZE(ranks); i++)
		ledger_set(ledger, ranks[i].name, "ns", ROLE_DETAIL,
			   figure_value(histogram_percentile(trips, ranks[i].share) * tick_ns));
	ledger_set(ledger, "max_ns", "ns", ROLE_DETAIL, figure_value((double)trips->max * tick_ns));
}

static void set_evidence(struct ledger *ledger, const struct sweep *sweep,
			 const struct tally *tally)
{
	const struct {
		const char *name, *unit;
		double value;
	} counts[] = {
		{ "visits", "", (double)tally->count },
		{ "windows", "", (double)tally->windows },
		{ "disturbed", "", (double)tally->disturbed },
		{ "overruns", "", (double)tally->overruns },
		{ "timeouts", "", (double)tally->timeouts },
		{ "window_max_us", "us", round(tally->held_ns / 1000) },
		{ "irqs", "", tally->irqs },
		{ "nmis", "", tally->nmis },
		{ "smis", "", tally->smis },
		{ "switches", "", tally->switches },
	};

	ledger_set(ledger, "stable", "", ROLE_EVIDENCE,
		   json_boolean(tally_stable(tally, sweep->settings.precision)));
	if (sweep->probe->flags & KALIPER_VERIFIES)
		ledger_set(ledger, "verified", "", ROLE_EVIDENCE, json_boolean(tally->verified));
	for (size_t i = 0; i < ARRAY_SIZE(counts); i++)
		ledger_set(ledger, counts[i].name, counts[i].unit, ROLE_EVIDENCE,
			   ledger_number(tally->count ? counts[i].value : NAN));
	set_metric(ledger, "ghz", "GHz", ROLE_EVIDENCE, tally, METRIC_GHZ);
	ledger_set(ledger, "clock_drift", "%", ROLE_EVIDENCE,
		   figure_value(100 * tally_range(tally, METRIC_GHZ)));
	ledger_set(ledger, "cycles_from", "", ROLE_EVIDENCE,
		   tally->count ? json_string(tally->pmu_cycles ? "pmu" : "calibrated") : NULL);
}

static void add_row(struct ledger *ledger, const struct sweep *sweep, const struct point *point,
		    const struct kaliper_info *info)
{
	static const struct tally nothing;
	const struct tally *tally = point->error ? &nothing : point->trials->tally;
	json_t *facts = json_copy(tally->facts) ?: json_object(), *fact;
	const char *name;

	if (!point->error)
		json_object_set_new(facts, "quiet",
				    json_string(common_params[AXIS_QUIET].words[tally->quiet]));
	ledger_add_row(ledger);
	set_parameters(ledger, sweep, point, facts);
	set_figures(ledger, sweep, tally);
	if (sweep->probe->flags & KALIPER_PERCENTILES)
		set_percentiles(ledger, &tally->trips, info);
	if (!point->error && point->trials->rival)
		ledger_set(ledger, "winner", "", ROLE_DETAIL, json_string(point->trials->rival));
	set_evidence(ledger, sweep, tally);
	json_object_foreach(facts, name, fact)
		ledger_set(ledger, name, strstr(name, "bytes") || strstr(name, "size") ? "B" : "",
			   ROLE_EVIDENCE, json_incref(fact));
	json_decref(facts);

	if (point->error)
		json_object_set_new(ledger->row, "error", text_value(point->error));
	else if (sweep->phases)
		json_object_set_new(ledger->row, "phases", phases_build(sweep, point, tally));
}

static const char *layout(const struct sweep *sweep)
{
	size_t typed_sweeps = 0;

	if (sweep->groups.kind != GROUPS_ONE)
		return sweep->groups.kind == GROUPS_BY_PAIR ? "heatmap" : "matrix";
	for (size_t i = 0; i < AXES; i++) {
		typed_sweeps += sweep->axes[i].count > 1 && sweep->axes[i].given &&
				kaliper_param_is_number(sweep->axes[i].param);
	}
	return sweep->probe->flags & KALIPER_GRID && typed_sweeps == 2 && !sweep->phases ?
		       "matrix" :
		       "table";
}

json_t *result_build(const struct sweep *sweep, const struct backend *backend)
{
	struct ledger ledger = ledger_new();
	json_t *result;

	for (const struct point *point = sweep->points; point < sweep->points + sweep->count;
	     point++) {
		if (point->error ||
		    (point->trial_count && point->trials->tally && point->trials->tally->count))
			add_row(&ledger, sweep, point, &backend->info);
	}
	result = json_pack("{s:s, s:s, s:s, s:s, s:s*}", "probe", sweep->probe->name, "title",
			   sweep->probe->help, "mode", backend_mode(backend), "layout",
			   layout(sweep), "x", sweep->probe->chart_x);
	if (!json_array_size(json_object_get(ledger_finish(&ledger, result), "rows"))) {
		json_decref(result);
		return NULL;
	}
	summaries_add(result, sweep->probe, sweep->groups.at->cpus[0]);
	if (json_array_size(sweep->notices))
		json_object_set(result, "notices", sweep->notices);
	return result;
}
