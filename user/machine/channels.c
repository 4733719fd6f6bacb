// SPDX-License-Identifier: GPL-2.0
#include <dirent.h>

#include "machine/channels.h"
#include "machine/sysfs.h"
#include "measure/ledger.h"
#include "report/value.h"

#define CLASS "/sys/class/dma"

/* All zero for a channel that the module does not offer. */
static struct kaliper_channel ask_module(struct backend *backend, const char *name)
{
	struct kaliper_channel channel = {};

	for (; !backend_call(backend, KALIPER_CHANNEL, &channel); channel.index++) {
		if (!strcmp(channel.name, name))
			return channel;
	}
	return (struct kaliper_channel){};
}

static void set_link(struct ledger *ledger, const char *column, const char *name, const char *link)
{
	ledger_set(ledger, column, "", ROLE_DETAIL,
		   text_take(sysfs_link(CLASS "/%s/%s", name, link)));
}

static void set_flag(struct ledger *ledger, const char *column,
		     const struct kaliper_channel *channel, u32 flag)
{
	ledger_set(ledger, column, "", ROLE_DETAIL,
		   channel->name[0] ? json_boolean(channel->flags & flag) : NULL);
}

static void set_limit(struct ledger *ledger, const char *column, const char *unit, u64 limit)
{
	ledger_set(ledger, column, unit, ROLE_DETAIL,
		   limit ? json_integer((json_int_t)limit) : NULL);
}

static void add_channel(struct ledger *ledger, struct backend *backend, const char *name)
{
	struct kaliper_channel channel = ask_module(backend, name);
	int node = channel.name[0] ? channel.node :
				     (int)sysfs_number(-1, CLASS "/%s/device/numa_node", name);

	ledger_add_row(ledger);
	ledger_set(ledger, "channel", "", ROLE_AXIS, text_value(name));
	set_link(ledger, "driver", name, "device/driver");
	set_link(ledger, "controller", name, "device");
	ledger_set(ledger, "node", "", ROLE_DETAIL, node < 0 ? NULL : json_integer(node));
	ledger_set(ledger, "in_use", "", ROLE_DETAIL,
		   json_boolean(sysfs_number(0, CLASS "/%s/in_use", name)));
	set_flag(ledger, "memcpy", &channel, KALIPER_CHANNEL_MEMCPY);
	set_flag(ledger, "memset", &channel, KALIPER_CHANNEL_MEMSET);
	set_limit(ledger, "align", "B", channel.align);
	set_limit(ledger, "address_bits", "", channel.address_bits);
	set_limit(ledger, "max_mapping", "B", channel.max_mapping);
	set_flag(ledger, "iommu", &channel, KALIPER_CHANNEL_IOMMU);
	set_flag(ledger, "software", &channel, KALIPER_CHANNEL_SOFTWARE);
}

json_t *channels_table(struct backend *backend)
{
	struct ledger ledger = ledger_new();
	struct dirent **entries = NULL;
	int count = scandir(CLASS, &entries, NULL, versionsort);

	for (int i = 0; i < count; i++) {
		if (entries[i]->d_name[0] != '.')
			add_channel(&ledger, backend, entries[i]->d_name);
		free(entries[i]);
	}
	free(entries);
	return ledger_finish(&ledger, json_object());
}

static char *explain(const struct backend *backend, const json_t *rows)
{
	const json_t *example = json_array_get(rows, 0), *row;
	size_t held = 0, index;

	if (backend->fd < 0 && example)
		return text_format("channels such as %s (%s) need kernel mode: load the module",
				   member_text(example, "channel"), member_text(example, "driver"));
	if (backend->fd >= 0 && !(backend->info.features & KALIPER_HAS_DMA))
		return text_format("this kernel was built without CONFIG_DMA_ENGINE");
	if (!example)
		return text_format(
			CLASS " lists none; they need a driver such as ioatdma, idxd or ptdma%s",
			backend->fd < 0 ? ", and kernel mode" : "");

	json_array_foreach(rows, index, row) {
		if (json_is_true(member(row, "in_use")) && !held++)
			example = row;
	}
	if (!held)
		return text_format("those of %s serve peripherals, and cannot copy memory",
				   member_text(example, "driver"));
	return text_format(
		"%zu of %zu are in use, such as %s (%s), and no other can copy; async_tx (RAID 5 and 6), NTB and dmatest take channels, as does a transfer that never completed",
		held, json_array_size(rows), member_text(example, "channel"),
		member_text(example, "driver"));
}

char *channels_why_none(struct backend *backend)
{
	json_t *table = channels_table(backend), *rows = json_object_get(table, "rows"), *row;
	char *why = NULL;
	bool any = false;
	size_t index;

	json_array_foreach(rows, index, row)
		any |= json_is_true(member(row, "memcpy"));
	if (!any)
		why = explain(backend, rows);
	json_decref(table);
	return why;
}
