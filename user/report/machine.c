// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>

#include "report/render.h"

static const struct fact {
	const char *name, *label, *unit;
	const char *before, *after; /* in the machine's line; NULL to leave it out */
} facts[] = {
	{ "host", "host", "", "", "" },
	{ "cpu_model", "CPU model", "", "", "" },
	{ "arch", "architecture", "", NULL, NULL },
	{ "cpus", "CPUs", "", "", " CPUs" },
	{ "nodes", "NUMA nodes", "", NULL, NULL },
	{ "memory", "memory", "B", "", "" },
	{ "kernel", "kernel", "", "Linux ", "" },
	{ "clock", "clock", "", NULL, NULL },
	{ "governor", "governor", "", NULL, NULL },
	{ "thp", "THP", "", NULL, NULL },
	{ "iommu", "IOMMU", "", NULL, NULL },
	{ "hypervisor", "hypervisor", "", NULL, NULL },
	{ "emulated", "emulated", "", NULL, NULL },
	{},
};

char *machine_line(const json_t *machine)
{
	char *line;
	size_t size;
	FILE *out = must(open_memstream(&line, &size));

	for (const struct fact *fact = facts; fact->name; fact++) {
		const json_t *value = member(machine, fact->name);

		if (value && fact->before)
			fprintf(out, "%s%s%s%s", ftell(out) ? ", " : "", fact->before,
				value_text(value, fact->unit), fact->after);
	}
	if (json_is_true(member(machine, "emulated")))
		fputs(" (emulated: these are not hardware figures)", out);
	fclose(out);
	return must(line);
}

static void cache_add(json_t *known, const json_t *cache)
{
	char *label = text_format("L%s cache", value_text(member(cache, "level"), ""));
	const char *others = member_text(known, label);
	const json_t *ways = member(cache, "ways");

	json_object_set_new(known, label,
			    json_sprintf("%.200s%s%s, %s lines%s%s%s", others, *others ? "; " : "",
					 value_text(member(cache, "size"), "B"),
					 value_text(member(cache, "line"), "B"), ways ? ", " : "",
					 ways ? value_text(ways, "") : "", ways ? " ways" : ""));
	free(label);
}

json_t *machine_facts(const json_t *machine)
{
	json_t *known = must(json_object());
	const json_t *cache;
	size_t i;

	for (const struct fact *fact = facts; fact->name; fact++) {
		const json_t *value = member(machine, fact->name);

		if (value)
			json_object_set_new(known, fact->label,
					    json_string(value_text(value, fact->unit)));
	}
	/* Three digits, as a measured rate differs a little from run to run. */
	if (member_number(machine, "clock_hz") > 0)
		json_object_set_new(known, "clock rate",
				    json_sprintf("%.3g GHz",
						 member_number(machine, "clock_hz") / 1e9));
	json_array_foreach(member(machine, "caches"), i, cache)
		cache_add(known, cache);
	return known;
}
