// SPDX-License-Identifier: GPL-2.0
#include "cli/suggest.h"
#include "machine/channels.h"
#include "measure/engines.h"
#include "measure/notices.h"
#include "message.h"
#include "report/value.h"

static int add_one_of_each(struct axis *axis, struct backend *backend)
{
	json_t *table = channels_table(backend), *taken = json_object(), *row;
	int status = STATUS_OK;
	size_t index;

	json_array_foreach(json_object_get(table, "rows"), index, row) {
		const char *controller = member_text(row, "controller");

		if (!json_is_true(member(row, "memcpy")) || json_object_get(taken, controller))
			continue;
		json_object_set_new(taken, controller, json_true());
		status = status ?: axis_add(axis, member_text(row, "channel"), 0);
	}
	json_decref(taken);
	json_decref(table);
	return status;
}

int engines_add_all(struct axis *axis, const struct axis_context *context)
{
	char *why = channels_why_none(context->backend);

	if (why)
		notices_add(context->notices, "no DMA channel: %s", why);
	free(why);
	axis->given = false;
	return axis_add(axis, "cpu", 0)		 ?:
		       axis_add(axis, "libc", 0) ?:
		       axis_add(axis, "word", 0) ?:
						   add_one_of_each(axis, context->backend);
}

static int refuse(const struct axis *axis, const char *name, const char *nearest,
		  struct backend *backend)
{
	const char *option = axis->param->name;
	char *why = channels_why_none(backend);

	if (why && !strncmp(name, "dma", strlen("dma")))
		notice("--%s: no DMA channel '%s': %s", option, name, why);
	else if (nearest)
		notice("--%s: '%s' is no CPU method and no DMA channel; did you mean '%s'?", option,
		       name, nearest);
	else
		notice("--%s: '%s' is no CPU method and no DMA channel; see 'kaliper info'", option,
		       name);
	free(why);
	return STATUS_USAGE;
}

int engines_add_channel(struct axis *axis, const char *name, const struct axis_context *context)
{
	json_t *table = channels_table(context->backend), *row;
	struct suggestion suggestion = { .typed = name };
	bool exists = false;
	size_t index;
	int status;

	for (const char *const *word = axis->param->words; *word; word++)
		suggestion_offer(&suggestion, *word);
	json_array_foreach(json_object_get(table, "rows"), index, row) {
		suggestion_offer(&suggestion, member_text(row, "channel"));
		exists |= !strcmp(name, member_text(row, "channel"));
	}
	/* Only the module can tell why a channel is in use, and it does when asked for it. */
	if (exists && context->backend->fd >= 0)
		status = axis_add(axis, name, 0);
	else
		status = refuse(axis, name, suggestion.nearest, context->backend);
	json_decref(table);
	return status;
}
