// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>

#include "cli/suggest.h"
#include "error.h"
#include "machine/topology.h"
#include "measure/axis.h"
#include "measure/engines.h"
#include "measure/place.h"
#include "message.h"

/* The words are in the order of their enums in uapi/kaliper.h. */
const struct kaliper_param common_params[COMMON_AXES] = {
	[AXIS_NODE] = {
		.name = "node",
		.help = "the memory's NUMA node; local is that of the CPU that uses it",
		.kind = KALIPER_NUMBER,
		.max = INT32_MAX,
		.fallback = KALIPER_OTHER,
		.words = KALIPER_WORDS("local"),
	},
	[AXIS_MEM] = {
		.name = "mem",
		.help = "the memory's place: a node, or pci:ADDRESS/barN, which is overwritten",
		.kind = KALIPER_PLACE,
		.words = KALIPER_WORDS("local"),
	},
	[AXIS_PAGES] = {
		.name = "pages",
		.help = "the size of the mapping; auto is the largest to be had",
		.kind = KALIPER_CHOICE,
		.words = KALIPER_WORDS("auto", "base", "huge"),
	},
	[AXIS_CACHE] = {
		.name = "cache",
		.help = "the memory type; auto is wb for RAM and uc for a device",
		.kind = KALIPER_CHOICE,
		.words = KALIPER_WORDS("auto", "wb", "wc", "uc"),
	},
	[AXIS_CONTIGUOUS] = {
		.name = "contiguous",
		.help = "physically contiguous memory; auto settles for scattered",
		.kind = KALIPER_CHOICE,
		.words = KALIPER_WORDS("auto", "yes", "no"),
	},
	[AXIS_QUIET] = {
		.name = "quiet",
		.help = "the most that the module masks while it times",
		.kind = KALIPER_CHOICE,
		.words = KALIPER_WORDS("irq", "preempt", "none"),
	},
};

static int refuse_word(const struct kaliper_param *param, const char *word, const char *problem)
{
	struct suggestion suggestion = { .typed = word };

	for (size_t i = 0; param->words && param->words[i]; i++)
		suggestion_offer(&suggestion, param->words[i]);
	if (suggestion.nearest)
		return fail(STATUS_USAGE, "--%s: %s; did you mean '%s'?", param->name, problem,
			    suggestion.nearest);
	return fail(STATUS_USAGE, "--%s: %s", param->name, problem);
}

/* In the units that people type; the engine's own check has only bytes and ns. */
static int refuse_number(const struct kaliper_param *param, u64 number)
{
	char typed[NUMBER_MAX], least[NUMBER_MAX], most[NUMBER_MAX];

	return fail(STATUS_USAGE, "--%s: %s is outside %s to %s", param->name,
		    number_spell(typed, number, param->kind),
		    number_spell(least, param->min, param->kind),
		    number_spell(most, param->max, param->kind));
}

int axis_add(struct axis *axis, const char *word, u64 number)
{
	struct kaliper_value value = { .number = number };
	struct kaliper_error error = {};
	u64 checked;

	if (word && strlen(word) >= sizeof(value.word))
		return fail(STATUS_USAGE, "--%s: '%.40s' is too long", axis->param->name, word);
	if (!word && (number < axis->param->min || number > axis->param->max))
		return refuse_number(axis->param, number);
	kaliper_set_text(value.name, axis->param->name);
	kaliper_set_text(value.word, word ?: "");
	if (kaliper_param_check(axis->param, &value, &checked, &error))
		return refuse_word(axis->param, value.word, error.text);

	for (size_t i = 0; i < axis->count; i++) {
		if (axis->values[i].number == number && !strcmp(axis->values[i].word, value.word))
			return STATUS_OK;
	}
	if (axis->count == MAX_VALUES)
		return fail(STATUS_USAGE, "--%s: there are more than %d values", value.name,
			    MAX_VALUES);
	axis->values = array_grow(axis->values, axis->count, sizeof(value));
	axis->values[axis->count++] = value;
	return STATUS_OK;
}

static int check_node(const struct axis *axis, u64 node)
{
	if (topology_node_has_memory((long long)node))
		return STATUS_OK;
	return fail(STATUS_USAGE, "--%s: node %llu %s", axis->param->name, node,
		    node <= INT32_MAX && hwloc_get_numanode_obj_by_os_index(topology(), node) ?
			    "has no memory that this process may use" :
			    "does not exist");
}

static int add_numbers(struct axis *axis, const char *item, const struct axis_context *context)
{
	struct number_list list;
	const char *problem = range_parse(item, axis->param, &context->sizes, &list);
	/* A default may name a cache that this CPU lacks. */
	int status = problem && axis->given ?
			     fail(STATUS_USAGE, "--%s: '%s' %s", axis->param->name, item, problem) :
			     STATUS_OK;

	for (size_t i = 0; !problem && !status && i < list.count; i++) {
		if (axis->param == &common_params[AXIS_NODE])
			status = check_node(axis, list.at[i]);
		status = status ?: axis_add(axis, NULL, list.at[i]);
	}
	free(list.at);
	return status;
}

static int add_place(struct axis *axis, const char *item, const struct axis_context *context)
{
	struct kaliper_alloc place = {};
	char text[KALIPER_TEXT_LEN];

	if (!place_parse(item, &place)) {
		char words[KALIPER_TEXT_LEN / 2];

		kaliper_words_join(words, sizeof(words), axis->param->words, ", ");
		snprintf(text, sizeof(text),
			 "'%.40s' is not %s, a node's number or pci:ADDRESS/barN", item, words);
		return refuse_word(axis->param, item, text);
	}
	if (!place.device[0]) {
		snprintf(text, sizeof(text), "node%d", place.node);
		return check_node(axis, place.node) ?: axis_add(axis, text, 0);
	}
	if (context->backend->fd < 0)
		return fail(STATUS_USAGE, "--%s: device memory needs kernel mode",
			    axis->param->name);
	snprintf(text, sizeof(text), PLACE_DEVICES "/%s", place.device);
	if (context->backend->info.features & KALIPER_HAS_PCI && access(text, F_OK))
		return fail(STATUS_USAGE,
			    "--%s: %s is not bound to the kaliper driver; see its driver_override",
			    axis->param->name, place.device);
	snprintf(text, sizeof(text), "pci:%s/bar%u", place.device, place.bar);
	return axis_add(axis, text, 0);
}

static int add_nodes(struct axis *axis, const struct axis_context *context)
{
	hwloc_const_nodeset_t nodes = hwloc_topology_get_topology_nodeset(topology());
	int status = STATUS_OK;

	for (int node = -1; !status && (node = hwloc_bitmap_next(nodes, node)) >= 0;) {
		char text[NUMBER_MAX];

		if (!topology_node_has_memory(node))
			continue;
		number_spell(text, node, KALIPER_LANE);
		status = axis->param->kind == KALIPER_PLACE ? add_place(axis, text, context) :
							      axis_add(axis, NULL, node);
	}
	return status;
}

static int add_all(struct axis *axis, const struct axis_context *context)
{
	const struct kaliper_param *param = axis->param;
	int status = STATUS_OK;

	if (param->kind == KALIPER_ENGINE)
		return engines_add_all(axis, context);
	if (param->kind == KALIPER_LANE) {
		for (u32 lane = 0; !status && lane < context->cpu_count; lane++)
			status = axis_add(axis, NULL, lane);
	} else if (param == &common_params[AXIS_NODE] || param == &common_params[AXIS_MEM]) {
		status = add_nodes(axis, context);
	} else if (kaliper_param_is_number(param)) {
		status = add_numbers(axis, "all", context);
	} else {
		/* Like a default, it stands for what this machine can do. */
		axis->given = false;
		for (size_t i = 0; !status && param->words[i]; i++)
			status = axis_add(axis, param->words[i], 0);
	}
	return status;
}

static bool needs_module(const struct kaliper_param *param, const char *word)
{
	return param == &common_params[AXIS_CACHE] && (!strcmp(word, "wc") || !strcmp(word, "uc"));
}

static int add_item(struct axis *axis, const char *item, const struct axis_context *context)
{
	const struct kaliper_param *param = axis->param;
	char *word = must(strdup(item));
	bool listed;
	int status;

	for (char *c = word; *c; c++)
		*c = (char)tolower((u8)*c);
	listed = kaliper_word_index(param->words, word) != KALIPER_OTHER;
	if (!strcmp(word, "all"))
		status = add_all(axis, context);
	else if (needs_module(param, word) && context->backend->fd < 0)
		status = fail(STATUS_USAGE, "--%s: wc and uc need kernel mode", param->name);
	else if (!listed && kaliper_param_is_number(param))
		status = add_numbers(axis, item, context);
	else if (!listed && param->kind == KALIPER_PLACE)
		status = add_place(axis, word, context);
	else if (!listed && param->kind == KALIPER_ENGINE)
		status = engines_add_channel(axis, word, context);
	else
		status = axis_add(axis, word, 0);
	free(word);
	return status;
}

int axis_parse(struct axis *axis, const char *text, const struct axis_context *context)
{
	char *copy = must(strdup(text)), *rest = copy;
	int status = STATUS_OK;

	while (!status && rest) {
		const char *item = trim(strsep(&rest, ","));

		if (*item)
			status = add_item(axis, item, context);
	}
	free(copy);
	if (!status && !axis->count)
		return fail(STATUS_USAGE, "--%s needs a value", axis->param->name);
	return status;
}
