// SPDX-License-Identifier: GPL-2.0
#include <math.h>

#include "interrupt.h"
#include "machine/facts.h"
#include "machine/topology.h"
#include "measure/notices.h"
#include "measure/progress.h"
#include "measure/result.h"
#include "measure/run.h"
#include "measure/sampler.h"
#include "measure/ledger.h"

/* JSON readers keep whole numbers exactly up to here. */
#define MAX_SEED (1ULL << 53)
#define MAX_TIME_CAP_S 3600

const struct option_spec run_options[] = {
	BACKEND_MODE_OPTION,
	{
		.name = "precision",
		.metavar = "PERCENT",
		.help = "sample a point until its 95% interval is this narrow",
		.fallback = "1",
	},
	{
		.name = "time",
		.metavar = "SECONDS",
		.help = "or until it has taken this long",
		.fallback = "70ms",
	},
	{
		.name = "timeout",
		.metavar = "SECONDS",
		.help = "how long to wait for a CPU or an engine",
		.fallback = "2",
	},
	{ .name = "seed", .metavar = "N", .help = "the source of all randomness", .fallback = "1" },
	{ .name = "dry-run", .help = "check the options and estimate the time, without measuring" },
	{},
};

/* A bare number is in seconds here. */
static int parse_duration(const struct invocation *call, const char *name, u64 most_s, u64 *ns)
{
	const char *typed = option_value(call, name);
	char *text = text_format(typed[strspn(typed, "0123456789. ")] ? "%s" : "%ss", typed);
	const char *problem = number_parse(trim(text), KALIPER_TIME, NULL, ns);

	free(text);
	if (problem)
		return fail(STATUS_USAGE, "--%s: '%s' %s", name, typed, problem);
	if (*ns < NSEC_PER_MSEC || *ns > most_s * NSEC_PER_SEC)
		return fail(STATUS_USAGE, "--%s: '%s' is outside 1ms to %llus", name, typed,
			    most_s);
	return STATUS_OK;
}

static int parse_settings(struct settings *settings, const struct invocation *call)
{
	const char *precision = option_value(call, "precision"), *seed = option_value(call, "seed");
	u64 timeout;
	int status = parse_duration(call, "time", MAX_TIME_CAP_S, &settings->time_cap) ?:
			     parse_duration(call, "timeout", KALIPER_MAX_TIMEOUT_MS / 1000,
					    &timeout);

	if (status)
		return status;
	settings->time_given = option_given(call, "time");
	settings->timeout_ms = timeout / NSEC_PER_MSEC;
	settings->precision = percent_parse(precision) / 100;
	if (!(settings->precision > 0 && settings->precision <= 1))
		return fail(STATUS_USAGE,
			    "--precision: '%s' is not a percentage above 0, up to 100", precision);
	if (number_parse(seed, KALIPER_LANE, NULL, &settings->seed) || settings->seed > MAX_SEED)
		return fail(STATUS_USAGE, "--seed: '%s' is not a whole number from 0 to 2^53",
			    seed);
	return STATUS_OK;
}

static json_t *document_new(const struct run *run, const struct invocation *call)
{
	time_t now = time(NULL);
	char started[32];

	strftime(started, sizeof(started), "%FT%TZ", gmtime(&now));
	return json_pack("{si ss so ss sf sI sb so so}", "format", RESULT_FORMAT, "version",
			 KALIPER_VERSION, "command", text_value(call->line), "started", started,
			 "seconds", 0.0, "seed", (json_int_t)run->settings.seed, "interrupted",
			 false, "machine", machine_describe(&run->backend.info), "results",
			 json_array());
}

int run_open(struct run *run, const struct invocation *call)
{
	int status;

	*run = (struct run){ .backend.fd = -1,
			     .start = ktime_get_raw_ns(),
			     .dry = option_given(call, "dry-run") };
	status = parse_settings(&run->settings, call) ?: outputs_open(&run->outputs, call);
	if (status)
		return status;
	if (!run->dry && !hwloc_topology_is_thissystem(topology()))
		return fail(
			STATUS_USAGE,
			"HWLOC_SYNTHETIC or HWLOC_XMLFILE describes another machine, which only --dry-run can use");

	interrupt_catch();
	status = backend_open(&run->backend, option_value(call, "mode"));
	if (status)
		return status;
	run->pool = (struct pool){ .backend = &run->backend,
				   .budget = usable_memory(&run->backend) };
	run->document = document_new(run, call);
	run->results = json_object_get(run->document, "results");
	run->plan = ledger_new();
	return STATUS_OK;
}

static void add_plan(struct ledger *plan, const struct sweep *sweep, u64 estimate)
{
	u64 bytes = 0;

	for (size_t i = 0; i < sweep->count; i++)
		bytes = max(bytes, sweep->points[i].bytes);
	ledger_add_row(plan);
	ledger_set(plan, "step", "", ROLE_AXIS,
		   json_integer((json_int_t)json_array_size(plan->rows)));
	ledger_set(plan, "runs", "", ROLE_DETAIL, json_string(sweep->probe->name));
	ledger_set(plan, "points", "", ROLE_DETAIL, json_integer((json_int_t)sweep->count));
	ledger_set(plan, "memory", "B", ROLE_DETAIL, json_integer((json_int_t)bytes));
	ledger_set(plan, "seconds", "", ROLE_DETAIL, json_real(ceil((double)estimate / 1e7) / 100));
}

int run_measure(struct run *run, struct sweep *sweep)
{
	u64 estimate = sweep_estimate(sweep);
	json_t *result;
	int status;

	if (run->backend.why_user && !run->dry)
		notices_add(sweep->notices, "user mode: %s", run->backend.why_user);
	notices_print(sweep->notices);
	if (run->dry) {
		add_plan(&run->plan, sweep, estimate);
		return STATUS_OK;
	}

	status = sampler_run(&run->pool, sweep);
	result = result_build(sweep, &run->backend);
	if (result)
		json_array_append_new(run->results, result);
	else if (!status)
		status = fail(STATUS_USAGE, "nothing is left to measure");
	return status;
}

static int deliver(struct run *run, int status)
{
	json_object_set_new(run->document, "seconds",
			    json_real(round((double)(ktime_get_raw_ns() - run->start) / 1e6) /
				      1e3));
	json_object_set_new(run->document, "interrupted",
			    json_boolean(status == STATUS_INTERRUPTED));
	if (run->dry)
		return outputs_print(run->outputs, run->document);
	if (status == STATUS_FAILED || status == STATUS_USAGE)
		outputs_spare_existing(run->outputs);
	return outputs_write(run->outputs, run->document);
}

int run_close(struct run *run, int status)
{
	json_t *plan = json_pack("{ss ss ss}", "probe", "plan", "title",
				 "what would run, and how long it would take at most", "mode",
				 backend_mode(&run->backend));
	int delivered = STATUS_OK;

	pool_free(&run->pool);
	backend_close(&run->backend);
	if (run->document)
		ledger_finish(&run->plan, plan);
	if (run->dry && !status)
		json_array_append(run->results, plan);
	if (json_array_size(run->results))
		delivered = deliver(run, status);
	json_decref(plan);
	json_decref(run->document);
	outputs_close(run->outputs);
	return status ?: delivered;
}
