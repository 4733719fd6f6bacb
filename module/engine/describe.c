// SPDX-License-Identifier: GPL-2.0
#include "error.h"
#include "probe.h"
#include "session.h"

static int describe_param(struct kaliper_describe *request, const struct kaliper_param *param)
{
	for (u32 i = 0; param->name && i < request->index; i++)
		param++;
	if (!param->name)
		return -ENOENT;
	kaliper_set_text(request->name, param->name);
	kaliper_set_text(request->unit, kaliper_param_unit(param));
	kaliper_set_text(request->help, param->help);
	kaliper_words_join(request->words, sizeof(request->words), param->words, ",");
	request->min = param->min;
	request->max = param->max;
	request->fallback = param->fallback;
	return 0;
}

static int describe_counter(struct kaliper_describe *request,
			    const struct kaliper_counter *counters)
{
	const struct kaliper_counter *counter = counters;

	for (u32 i = 0; counter && counter->name && i < request->index; i++)
		counter++;
	if (!counter || !counter->name)
		return -ENOENT;
	kaliper_set_text(request->name, counter->name);
	kaliper_set_text(request->unit, counter->kind == KALIPER_BYTES ? "B" : "ticks");
	if (counter->kind == KALIPER_PHASE)
		snprintf(request->help, sizeof(request->help), "a phase of %s",
			 counters[counter->parent].name);
	return 0;
}

int kaliper_describe(struct kaliper_describe *request)
{
	const struct kaliper_probe *probe = kaliper_probe_at(request->probe);

	if (request->reserved || request->subject > KALIPER_SUBJECT_COUNTER ||
	    (request->subject == KALIPER_SUBJECT_PROBE && request->index))
		return kaliper_error(&request->error, -EINVAL, "subject",
				     "is unknown, or a field that it does not use is set");
	if (!probe)
		return -ENOENT;
	if (request->subject == KALIPER_SUBJECT_PARAM)
		return describe_param(request, probe->params);
	if (request->subject == KALIPER_SUBJECT_COUNTER)
		return describe_counter(request, probe->counters);

	kaliper_set_text(request->name, probe->name);
	kaliper_set_text(request->help, probe->help);
	request->min = probe->min_cpus;
	request->max = probe->max_cpus;
	return 0;
}
