// SPDX-License-Identifier: GPL-2.0
/* Spells a point out as a request to the engine, and says where its regions go. */
#include "error.h"
#include "job.h"
#include "machine/topology.h"
#include "measure/place.h"
#include "measure/sweep.h"
#include "message.h"

/* Which of its words a common parameter has at @point; 0 if the probe lacks it. */
static u32 point_choice(const struct sweep *sweep, const struct point *point, enum common_axis axis)
{
	if (!sweep->axes[COMMON(axis)].count)
		return 0;
	return kaliper_word_index(common_params[axis].words,
				  point_value(sweep, point, COMMON(axis))->word);
}

/* Whether an option such as --channel-at was typed with the word @place. */
static bool placed_by_role(const struct sweep *sweep, const struct point *point, const char *place)
{
	for (size_t i = 0; i < KALIPER_MAX_ARGS && sweep->axes[i].count; i++) {
		if (sweep->axes[i].param->kind == KALIPER_PLACE && sweep->axes[i].given &&
		    !strcmp(point_value(sweep, point, i)->word, place))
			return true;
	}
	return false;
}

/* The need's own place wins over --mem and --node, and they over the CPU's node. */
static struct kaliper_alloc find_place(const struct sweep *sweep, const struct point *point,
				       const struct kaliper_need *need)
{
	const struct kaliper_value *node = point_value(sweep, point, COMMON(AXIS_NODE));
	struct kaliper_alloc own = {}, common = {};

	if (place_parse(need->place, &own))
		return own;
	own = (struct kaliper_alloc){ .node = topology_cpu_memory_node(need->cpu) };
	if (placed_by_role(sweep, point, need->place))
		return own;
	if (place_parse(point_value(sweep, point, COMMON(AXIS_MEM))->word, &common))
		return common.device[0] && !strcmp(need->place, KALIPER_PLACE_RAM) ? own : common;
	return node->word[0] ? own : (struct kaliper_alloc){ .node = (int)node->number };
}

static int place_regions(struct job *job, const struct sweep *sweep, const struct point *point)
{
	u32 cache = point_choice(sweep, point, AXIS_CACHE);
	bool typed = false;

	for (u32 i = 0; i < job->setup.needed; i++) {
		struct kaliper_alloc *region = &job->regions[i];

		*region = find_place(sweep, point, &job->needs[i]);
		region->size = job->needs[i].size;
		if (region->device[0] || (sweep->probe->flags & KALIPER_MEMORY_TYPES &&
					  strcmp(job->needs[i].place, KALIPER_PLACE_RAM))) {
			region->cache = cache;
			typed = true;
		}
		if (!region->device[0]) {
			region->pages = point_choice(sweep, point, AXIS_PAGES);
			region->contiguous = point_choice(sweep, point, AXIS_CONTIGUOUS);
		}
	}
	if (cache > KALIPER_CACHE_WB && !typed)
		return kaliper_error(&job->setup.error, -EOPNOTSUPP, "cache",
				     "%s takes wc and uc only for device memory",
				     sweep->probe->name);
	return 0;
}

int job_plan(struct job *job, const struct sweep *sweep, const struct point *point,
	     const char *rival)
{
	const struct cpu_group *group = point->group;
	struct kaliper_setup *setup = &job->setup;
	struct kaliper_session nobody = {};
	int err;

	job->needs = must(calloc(group->count + KALIPER_SHARED_NEEDS, sizeof(*job->needs)));
	job->regions = must(calloc(group->count + KALIPER_SHARED_NEEDS, sizeof(*job->regions)));
	*setup = (struct kaliper_setup){
		.args = (uintptr_t)job->args,
		.cpus = (uintptr_t)group->cpus,
		.needs = (uintptr_t)job->needs,
		.cpu_count = group->count,
		.need_count = group->count + KALIPER_SHARED_NEEDS,
		.event_count = sweep->events.count,
		.seed = sweep->settings.seed,
		.cache_size = topology_last_cache_size(group->cpus[0]),
		.line_size = topology_line_size(group->cpus[0]),
		.timeout_ms = sweep->settings.timeout_ms,
		.quiet = point_choice(sweep, point, AXIS_QUIET),
		.fault = sweep->fault,
		.flags = sweep->phases ? KALIPER_JOB_PHASES : 0,
	};
	kaliper_set_text(setup->probe, sweep->probe->name);
	memcpy(setup->events, sweep->events.at, sizeof(setup->events));
	for (u32 i = 0; i < KALIPER_MAX_ARGS && sweep->axes[i].count; i++) {
		job->args[setup->arg_count++] = *point_value(sweep, point, i);
		if (rival && sweep->axes[i].param->rivals)
			kaliper_set_text(job->args[i].word, rival);
	}

	/* The tool's own engine is the module's, and planning needs nothing of the kernel. */
	err = (int)kaliper_session_call(&nobody, KALIPER_PLAN, setup);
	setup->need_count = setup->needed;
	return err ?: place_regions(job, sweep, point);
}

void job_free(struct job *job)
{
	free(job->regions);
	free(job->needs);
}
