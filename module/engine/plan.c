// SPDX-License-Identifier: GPL-2.0
/* Turns a caller's request into a checked job that holds nothing yet. */
#include "job.h"

#define DEFAULT_CACHE_SIZE (32ULL << 20)
#define MAX_CACHE_SIZE (4ULL << 30)
#define DEFAULT_TIMEOUT_MS 2000

int kaliper_refuse(struct kaliper_job *job, int param, int other, const char *why)
{
	const struct kaliper_param *params = job->probe->params;

	if (other >= 0)
		kaliper_set_text(job->error.other, params[other].name);
	return kaliper_fail(job, -EOPNOTSUPP, param >= 0 ? params[param].name : NULL, "%s", why);
}

static void add_need(struct kaliper_job *job, const char *name, u64 size, unsigned int lane,
		     const char *place)
{
	struct kaliper_need *need = &job->needs[job->need_count];

	if (job->need_count == job->cpu_count + KALIPER_SHARED_NEEDS) {
		kaliper_job_stop(job, -E2BIG, NULL, "%s asks for too many regions",
				 job->probe->name);
		return;
	}
	kaliper_set_text(need->name, name);
	kaliper_set_text(need->place, place);
	need->size = size;
	need->cpu = job->cpus[lane / job->lanes_per_cpu];
	job->need_count++;
}

void kaliper_need(struct kaliper_job *job, const char *name, u64 size, unsigned int lane)
{
	add_need(job, name, size, lane, "");
}

void kaliper_need_ram(struct kaliper_job *job, const char *name, u64 size, unsigned int lane)
{
	add_need(job, name, size, lane, KALIPER_PLACE_RAM);
}

void kaliper_need_at(struct kaliper_job *job, const char *name, u64 size, unsigned int lane,
		     unsigned int param)
{
	add_need(job, name, size, lane, job->word[param]);
}

static int check_events(struct kaliper_job *job)
{
	const struct kaliper_setup *request = &job->request;

	if (request->event_count > KALIPER_MAX_EVENTS)
		return kaliper_fail(job, -EINVAL, "events", "at most %d events can be counted",
				    KALIPER_MAX_EVENTS);
	for (u32 i = 0; i < KALIPER_MAX_EVENTS; i++) {
		const struct kaliper_event *event = &request->events[i];
		bool known = event->type == PERF_TYPE_HARDWARE ||
			     event->type == PERF_TYPE_HW_CACHE || event->type == PERF_TYPE_RAW;

		if (!known || event->reserved ||
		    (i >= request->event_count && (event->type || event->config)))
			return kaliper_fail(job, -EINVAL, "events", "event %u is not valid", i);
	}
	return 0;
}

static int check_settings(struct kaliper_job *job)
{
	struct kaliper_setup *request = &job->request;

	request->cache_size = request->cache_size ?: DEFAULT_CACHE_SIZE;
	request->line_size = request->line_size ?: 64;
	request->timeout_ms = request->timeout_ms ?: DEFAULT_TIMEOUT_MS;

	if (request->reserved || request->flags & ~KALIPER_JOB_PHASES)
		return kaliper_fail(job, -EINVAL, "flags",
				    "an unknown flag or reserved field is set");
	if (request->cache_size > MAX_CACHE_SIZE)
		return kaliper_fail(job, -EINVAL, "cache_size", "is more than 4 GiB");
	if (request->line_size != 64 && request->line_size != 128 && request->line_size != 256)
		return kaliper_fail(job, -EINVAL, "line_size", "is not 64, 128 or 256");
	if (request->timeout_ms > KALIPER_MAX_TIMEOUT_MS)
		return kaliper_fail(job, -EINVAL, "timeout", "is more than a minute");
	if (request->quiet > KALIPER_QUIET_NONE)
		return kaliper_fail(job, -EINVAL, "quiet", "%u is not a level", request->quiet);
	if (request->fault > KALIPER_FAULT_ABSENT)
		return kaliper_fail(job, -EINVAL, "fault", "%u is not a fault", request->fault);
	return check_events(job);
}

static int find_probe(struct kaliper_job *job)
{
	if (!kaliper_terminated(job->request.probe))
		return kaliper_fail(job, -EINVAL, "probe", "the name has no end");
	for (unsigned int i = 0; (job->probe = kaliper_probe_at(i)); i++) {
		if (!strcmp(job->probe->name, job->request.probe))
			return 0;
	}
	return kaliper_fail(job, -EINVAL, "probe", "there is no probe '%s'", job->request.probe);
}

static int take_cpus(struct kaliper_job *job)
{
	const struct kaliper_probe *probe = job->probe;
	u32 count = job->request.cpu_count;

	if (count < probe->min_cpus || count > probe->max_cpus)
		return kaliper_fail(job, -EINVAL, "cpus", "%s takes at %s %u, not %u", probe->name,
				    count < probe->min_cpus ? "least" : "most",
				    clamp(count, probe->min_cpus, probe->max_cpus), count);

	job->cpus = kvcalloc(count, sizeof(*job->cpus), GFP_KERNEL);
	job->needs = kvcalloc(count + KALIPER_SHARED_NEEDS, sizeof(*job->needs), GFP_KERNEL);
	if (!job->cpus || !job->needs)
		return -ENOMEM;
	if (copy_from_user(job->cpus, u64_to_user_ptr(job->request.cpus), count * sizeof(u32)))
		return -EFAULT;
	job->cpu_count = count;

	for (u32 i = 1; i < count; i++) {
		for (u32 earlier = 0; earlier < i; earlier++) {
			if (job->cpus[i] == job->cpus[earlier])
				return kaliper_fail(job, -EINVAL, "cpus", "CPU %u is named twice",
						    job->cpus[i]);
		}
	}
	return 0;
}

static int take_arg(struct kaliper_job *job, const struct kaliper_value *value, u32 *given)
{
	const struct kaliper_param *params = job->probe->params;
	unsigned int i = 0;

	if (!kaliper_terminated(value->name) || !kaliper_terminated(value->word))
		return kaliper_fail(job, -EINVAL, "args", "a name or a word has no end");
	while (params[i].name && strcmp(params[i].name, value->name))
		i++;
	if (!params[i].name)
		return kaliper_fail(job, -EINVAL, value->name, "%s has no such parameter",
				    job->probe->name);
	if (*given & BIT(i))
		return kaliper_fail(job, -EINVAL, value->name, "is given twice");
	*given |= BIT(i);

	if (params[i].kind == KALIPER_LANE && value->number >= job->cpu_count)
		return kaliper_fail(job, -EINVAL, value->name, "%llu is past the last of %u CPUs",
				    value->number, job->cpu_count);
	kaliper_set_text(job->word[i], value->word);
	return kaliper_param_check(&params[i], value, &job->arg[i], &job->error);
}

static int take_args(struct kaliper_job *job)
{
	const struct kaliper_value __user *values = u64_to_user_ptr(job->request.args);
	const struct kaliper_param *params = job->probe->params;
	u32 given = 0;

	for (unsigned int i = 0; params[i].name; i++) {
		job->arg[i] = params[i].fallback;
		if (!kaliper_param_is_number(&params[i]))
			kaliper_set_text(job->word[i], params[i].words[0]);
	}
	if (job->request.arg_count > KALIPER_MAX_ARGS)
		return kaliper_fail(job, -EINVAL, "args", "there are more than %d",
				    KALIPER_MAX_ARGS);

	for (u32 i = 0; i < job->request.arg_count; i++) {
		struct kaliper_value value;
		int err;

		if (copy_from_user(&value, values + i, sizeof(value)))
			return -EFAULT;
		err = take_arg(job, &value, &given);
		if (err)
			return err;
	}
	return 0;
}

static int shape(struct kaliper_job *job)
{
	int err;

	job->quiet = KALIPER_QUIET_IRQ;
	job->lanes_per_cpu = 1;
	job->steps_per_op = 1;
	job->min_steps = 1;
	job->max_steps = U32_MAX;
	job->time_phases = job->request.flags & KALIPER_JOB_PHASES;

	err = job->probe->plan(job) ?: job->status;
	if (err)
		return err;

	job->lane_count = job->cpu_count * job->lanes_per_cpu;
	if (job->lane_count > KALIPER_MAX_LANES)
		return kaliper_fail(job, -EINVAL, "cpus", "%u threads are more than %d",
				    job->lane_count, KALIPER_MAX_LANES);
	if (job->request.fault == KALIPER_FAULT_ABSENT && job->lane_count < 2)
		return kaliper_fail(job, -EINVAL, "fault", "one CPU has no peer to miss");
	if (kaliper_sabotaged(job) && !(job->probe->flags & KALIPER_VERIFIES))
		return kaliper_fail(job, -EINVAL, "fault", "%s moves no data to corrupt",
				    job->probe->name);
	return 0;
}

int kaliper_job_plan(struct kaliper_job *job, const struct kaliper_setup *request)
{
	job->request = *request;
	return check_settings(job)     ?:
		       find_probe(job) ?:
		       take_cpus(job)  ?:
		       take_args(job)  ?:
					 shape(job);
}
