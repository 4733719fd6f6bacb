// SPDX-License-Identifier: GPL-2.0
/* From a probe's options to its axes. */
#include "machine/free_memory.h"
#include "machine/topology.h"
#include "measure/notices.h"
#include "measure/sweep.h"
#include "measure/tally.h"
#include "report/value.h"

#define LEAST_MEMORY_SET (64ULL << 20)
#define UNKNOWN_MEMORY_SET (256ULL << 20)

const char *const fault_names[] = { "none", "corrupt", "absent", NULL };

bool sweep_has_common(const struct kaliper_probe *probe, enum common_axis axis)
{
	return axis != AXIS_CACHE || probe->flags & (KALIPER_DEVICE_SAFE | KALIPER_MEMORY_TYPES);
}

/* Well inside each cache that the CPUs reach, and far outside all of them. */
static struct named_sizes name_sizes(const struct cpu_group *group, u64 memory, u64 *wanted)
{
	struct named_sizes sizes = { .line = topology_line_size(group->cpus[0]) };
	u64 one = topology_last_cache_size(group->cpus[0]), all = 0, total = 0, inner = 0;

	for (int level = 1; level <= CACHE_LEVELS; level++, inner = total) {
		total = topology_cache_total(group->cpus, group->count, level);
		all = max(all, total);
		/* A last cache is shared with others, and must outweigh the caches inside it. */
		if (level <= 3 && total)
			sizes.level[level - 1] = level == 3 && total / 4 >= 2 * inner ? total / 4 :
											total / 2;
	}
	if (!one) {
		sizes.level[0] = 16ULL * 1024 * group->count;
		sizes.level[1] = 256ULL * 1024 * group->count;
	}
	*wanted = one ? max3(8 * one, 4 * all, LEAST_MEMORY_SET) : UNKNOWN_MEMORY_SET;
	/* Some probes take two such sets, and a little more. */
	sizes.memory = min(*wanted, max(round_down(memory * 2 / 5, 1 << 20), 1ULL << 20));
	return sizes;
}

static int parse_axis(struct sweep *sweep, int index, const struct kaliper_param *param,
		      const struct invocation *call, const struct axis_context *context, u64 wanted)
{
	struct axis *axis = &sweep->axes[index];
	const char *text = option_value(call, param->name);

	*axis = (struct axis){ .param = param, .given = option_given(call, param->name) };
	if (!axis->given && sweep->groups.kind == GROUPS_BY_NODE) {
		if (index == COMMON(AXIS_NODE) && !option_given(call, "mem"))
			text = "all";
		else if (strstr(text, "memory"))
			text = "memory";
	}
	if (strstr(text, "memory") && context->sizes.memory < wanted / 2)
		notices_add(sweep->notices,
			    "memory is short: the largest set is %s, which caches partly hold",
			    setting_text(context->sizes.memory, "B"));
	sweep->nesting[sweep->depth++] = index;
	return axis_parse(axis, text, context);
}

/* Typed options nest in the order typed, among the places that they have by default. */
static void nest_as_typed(struct sweep *sweep, const struct invocation *call)
{
	u8 typed[AXES];
	size_t count = 0, next = 0;
	u32 is_typed = 0;

	for (size_t i = 0; i < call->given_count; i++) {
		for (size_t j = 0; j < sweep->depth; j++) {
			if (!strcmp(sweep->axes[sweep->nesting[j]].param->name,
				    call->given[i].spec->name)) {
				typed[count++] = sweep->nesting[j];
				is_typed |= BIT(j);
			}
		}
	}
	for (size_t j = 0; j < sweep->depth && next < count; j++) {
		if (is_typed & BIT(j))
			sweep->nesting[j] = typed[next++];
	}
}

static int parse_axes(struct sweep *sweep, const struct invocation *call, struct backend *backend,
		      u64 memory)
{
	const struct kaliper_param *params = sweep->probe->params;
	u64 wanted;
	const struct axis_context context = { name_sizes(sweep->groups.at, memory, &wanted),
					      sweep->groups.at->count, backend, sweep->notices };
	int status = STATUS_OK;

	if (option_given(call, "node") && option_given(call, "mem"))
		return fail(STATUS_USAGE, "--node and --mem both place the memory; give one");
	for (int i = 0; !status && params[i].name; i++)
		status = parse_axis(sweep, i, &params[i], call, &context, wanted);
	for (int i = 0; !status && i < COMMON_AXES; i++) {
		if (sweep_has_common(sweep->probe, i))
			status = parse_axis(sweep, COMMON(i), &common_params[i], call, &context,
					    wanted);
	}
	nest_as_typed(sweep, call);
	return status;
}

static int parse_word(const struct invocation *call, const char *name, const char *const *words,
		      u32 *index)
{
	const char *word = option_value(call, name);
	char list[KALIPER_TEXT_LEN];

	*index = kaliper_word_index(words, word);
	if (*index != (u32)KALIPER_OTHER)
		return STATUS_OK;
	kaliper_words_join(list, sizeof(list), words, ", ");
	return fail(STATUS_USAGE, "--%s: '%s' is not one of %s", name, word, list);
}

/* The module's pages escape memory cgroups, but the tool keeps to its own all the same. */
u64 usable_memory(const struct backend *backend)
{
	u64 free = free_memory();

	if (!hwloc_topology_is_thissystem(topology()))
		return hwloc_get_root_obj(topology())->total_memory / 4 * 3;
	return min(free, backend->info.available);
}

int sweep_plan(struct sweep **planned, const struct invocation *call,
	       const struct settings *settings, struct backend *backend)
{
	struct sweep *sweep = must(calloc(1, sizeof(*sweep)));
	u64 memory = usable_memory(backend);

	*planned = sweep;
	sweep->probe = call->command->probe;
	sweep->settings = *settings;
	sweep->notices = json_array();
	sweep->run_phases = option_given(call, "phases");
	sweep->reversed = option_given(call, "reverse");
	return parse_word(call, "phases", KALIPER_WORDS("0", "1", "2", "3"), &sweep->phases) ?:
		       parse_word(call, "fault", fault_names, &sweep->fault)		     ?:
		       events_parse(&sweep->events, option_value(call, "events") ?: "")	     ?:
		       cpu_groups_plan(&sweep->groups, call, settings->seed, sweep->notices) ?:
		       parse_axes(sweep, call, backend, memory)				     ?:
		       points_plan(sweep, memory);
}

void sweep_free(struct sweep *sweep)
{
	if (!sweep)
		return;
	for (struct point *point = sweep->points; point < sweep->points + sweep->count; point++) {
		for (u32 i = 0; i < point->trial_count; i++)
			tally_free(point->trials[i].tally);
		free(point->trials);
		free(point->error);
	}
	for (size_t i = 0; i < AXES; i++)
		free(sweep->axes[i].values);
	free(sweep->points);
	cpu_groups_free(&sweep->groups);
	json_decref(sweep->notices);
	free(sweep);
}
