// SPDX-License-Identifier: GPL-2.0
/* Every combination of a sweep's axes, less those that cannot run or would only repeat. */
#include "measure/notices.h"
#include "measure/sweep.h"
#include "report/value.h"

char *error_line(int err, const struct kaliper_error *error)
{
	const char *text = error->text[0] ? error->text : strerror(-err);

	if (error->argument[0] && error->other[0])
		return text_format("--%s with --%s: %s", error->argument, error->other, text);
	return error->argument[0] ? text_format("--%s: %s", error->argument, text) :
				    must(strdup(text));
}

/* Whether leaving out some values of the option @name goes against nothing that was asked for. */
static bool is_loose(const struct sweep *sweep, const char *name, bool in_matrix)
{
	for (size_t i = 0; i < AXES; i++) {
		const struct axis *axis = &sweep->axes[i];

		if (axis->count && !strcmp(axis->param->name, name))
			return axis->count > 1 && (!axis->given || in_matrix);
	}
	return false;
}

bool sweep_leaves_out(const struct sweep *sweep, int err, const struct kaliper_error *error)
{
	bool in_matrix = error->other[0];
	char *line;

	if (err != -EOPNOTSUPP || !(is_loose(sweep, error->argument, in_matrix) ||
				    is_loose(sweep, error->other, in_matrix)))
		return false;
	line = error_line(err, error);
	notices_add(sweep->notices, "left out: %s", line);
	free(line);
	return true;
}

static void add_trial(struct point *point, const char *rival)
{
	point->trials =
		must(reallocarray(point->trials, point->trial_count + 1, sizeof(*point->trials)));
	point->trials[point->trial_count++] = (struct trial){ .rival = rival };
}

static void add_trials(const struct sweep *sweep, struct point *point)
{
	for (size_t i = 0; i < KALIPER_MAX_ARGS && sweep->axes[i].count; i++) {
		const struct kaliper_param *param = sweep->axes[i].param;

		if (!param->rivals || strcmp(point_value(sweep, point, i)->word, param->words[0]))
			continue;
		for (const char *const *rival = param->rivals; *rival; rival++) {
			struct job job;

			if (!job_plan(&job, sweep, point, *rival))
				add_trial(point, *rival);
			job_free(&job);
		}
	}
	if (!point->trial_count)
		add_trial(point, NULL);
}

static bool only_repeats(const struct point *point)
{
	for (size_t i = 0; i < KALIPER_MAX_ARGS; i++) {
		if (point->unused & BIT(i) && point->index[i])
			return true;
	}
	return false;
}

static int check_regions(const struct sweep *sweep, struct point *point, const struct job *job,
			 u64 memory)
{
	for (u32 i = 0; i < job->setup.needed; i++) {
		const struct kaliper_alloc *region = &job->regions[i];

		if (region->device[0] && !(sweep->probe->flags & KALIPER_DEVICE_SAFE))
			return fail(STATUS_USAGE, "--mem: %s cannot use device memory",
				    sweep->probe->name);
		point->bytes += region->device[0] ? 0 : region->size;
		point->largest_region = max(point->largest_region, region->size);
	}
	if (point->bytes > memory)
		return fail(STATUS_USAGE,
			    "--size: this takes %s of memory, and at most %s can be had",
			    number_text(point->bytes, "B"), number_text(memory, "B"));
	return STATUS_OK;
}

/* Keeps the first refusal in *@refusal, in case nothing is left. */
static int add_point(struct sweep *sweep, struct point point, u64 memory, char **refusal)
{
	struct job job;
	int err = job_plan(&job, sweep, &point, NULL), status = STATUS_OK;

	point.unused = job.setup.unused;
	point.lanes = job.setup.lanes;
	if (err) {
		char *line = error_line(err, &job.setup.error);

		if (!sweep_leaves_out(sweep, err, &job.setup.error))
			status = fail(STATUS_USAGE, "%s", line);
		*refusal = *refusal ?: must(strdup(line));
		free(line);
	} else if (!only_repeats(&point)) {
		status = check_regions(sweep, &point, &job, memory);
		add_trials(sweep, &point);
		sweep->points[sweep->count++] = point;
	}
	job_free(&job);
	return status;
}

/* Of all axes, or of those that take words. False after the last. */
static bool next_values(const struct sweep *sweep, struct point *point, bool words_only)
{
	for (size_t level = sweep->depth; level--;) {
		u8 axis = sweep->nesting[level];

		if (words_only && kaliper_param_is_number(sweep->axes[axis].param))
			continue;
		if (++point->index[axis] < sweep->axes[axis].count)
			return true;
		point->index[axis] = 0;
	}
	return false;
}

/* A default sweep that none of the chosen words has a use for must not count towards the limit. */
static void drop_idle_defaults(struct sweep *sweep)
{
	struct point point = { .group = sweep->groups.at };
	u32 unused = U32_MAX;

	do {
		struct job job;

		job_plan(&job, sweep, &point, NULL);
		unused &= job.setup.unused;
		job_free(&job);
	} while (unused && next_values(sweep, &point, true));

	for (size_t i = 0; i < KALIPER_MAX_ARGS; i++) {
		if (unused & BIT(i) && !sweep->axes[i].given)
			sweep->axes[i].count = 1;
	}
}

static void note_unused(const struct sweep *sweep)
{
	u32 unused = U32_MAX;

	for (size_t i = 0; i < sweep->count; i++)
		unused &= sweep->points[i].unused;
	for (size_t i = 0; i < KALIPER_MAX_ARGS; i++) {
		if (unused & BIT(i) && sweep->axes[i].given)
			notices_add(sweep->notices, "--%s has no effect with these options",
				    sweep->axes[i].param->name);
	}
}

int points_plan(struct sweep *sweep, u64 memory)
{
	struct point point = { .group = sweep->groups.at };
	double combinations = (double)sweep->groups.count;
	char *refusal = NULL;
	int status;

	drop_idle_defaults(sweep);
	for (size_t i = 0; i < sweep->depth; i++)
		combinations *= (double)sweep->axes[sweep->nesting[i]].count;
	if (combinations > MAX_POINTS)
		return fail(STATUS_USAGE, "the sweep has %.0f points, and the limit is %d",
			    combinations, MAX_POINTS);

	sweep->points = must(calloc((size_t)combinations, sizeof(*sweep->points)));
	do {
		status = add_point(sweep, point, memory, &refusal);
	} while (!status && (next_values(sweep, &point, false) ||
			     ++point.group < sweep->groups.at + sweep->groups.count));

	if (!status && !sweep->count)
		status = fail(STATUS_USAGE, "%s", refusal);
	note_unused(sweep);
	free(refusal);
	return status;
}
