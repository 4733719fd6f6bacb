// SPDX-License-Identifier: GPL-2.0
/* What there is to measure, and with what: a list of facts, then a table for each kind of part. */
#include <glob.h>

#include "machine/channels.h"
#include "machine/facts.h"
#include "machine/topology.h"
#include "measure/ledger.h"
#include "measure/place.h"
#include "measure/sweep.h"
#include "report/output.h"
#include "report/render.h"

#define FACT_INDENT 15
/* IORESOURCE_MEM and IORESOURCE_PREFETCH, as a device's "resource" file shows them. */
#define PREFETCHABLE_MEMORY 0x2200

static const struct option_spec info_options[] = {
	BACKEND_MODE_OPTION,
	{
		.name = "format",
		.metavar = "FORMAT",
		.help = "format of standard output",
		.fallback = "text",
		.choices = KALIPER_WORDS("text", "csv", "json"),
	},
	{},
};

static json_t *cpus_value(hwloc_const_cpuset_t cpus)
{
	json_t *value;
	char *list;

	hwloc_bitmap_list_asprintf(&list, cpus);
	value = *(char *)must(list) ? json_string(list) : json_null();
	free(list);
	return value;
}

static void detail_set(struct ledger *ledger, const char *name, const char *unit, json_t *value)
{
	ledger_set(ledger, name, unit, ROLE_DETAIL, value);
}

static void lacks_add(json_t *facts, u32 features)
{
	static const struct {
		u32 feature;
		const char *name, *text;
	} options[] = {
		{ KALIPER_HAS_DMA, "DMA engines", "the kernel lacks CONFIG_DMA_ENGINE" },
		{ KALIPER_HAS_PERF, "PMU events", "the kernel lacks CONFIG_PERF_EVENTS" },
		{ KALIPER_HAS_PCI, "device memory", "the kernel lacks CONFIG_PCI" },
		{ KALIPER_HAS_NUMA, "NUMA",
		  "the kernel lacks CONFIG_NUMA, so all memory is node 0" },
		{ KALIPER_HAS_CONTIG, "contiguity",
		  "the kernel lacks CONFIG_CONTIG_ALLOC, so large regions are scattered" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(options); i++) {
		if (!(features & options[i].feature))
			json_object_set_new(facts, options[i].name, json_string(options[i].text));
	}
}

static json_t *facts_table(struct backend *backend, const json_t *machine)
{
	json_t *facts = machine_facts(machine), *value;
	char *no_channel = channels_why_none(backend);
	struct ledger ledger = ledger_new();
	const char *name;

	json_object_set_new(facts, "allowed CPUs", cpus_value(topology_allowed()));
	json_object_set_new(facts, "usable memory",
			    json_string(number_text((double)usable_memory(backend), "B")));
	json_object_set_new(facts, "version", json_string(KALIPER_VERSION));
	json_object_set_new(facts, "mode", json_string(backend_mode(backend)));
	if (backend->why_user)
		json_object_set_new(facts, "because", text_value(backend->why_user));
	if (no_channel)
		json_object_set_new(facts, "DMA engines", text_value(no_channel));
	if (backend->fd >= 0) {
		json_object_set_new(facts, "module", json_string(backend->info.version));
		lacks_add(facts, backend->info.features);
	}
	json_object_foreach(facts, name, value) {
		/* The caches have a table. */
		if (strstr(name, " cache"))
			continue;
		ledger_add_row(&ledger);
		ledger_set(&ledger, "fact", "", ROLE_AXIS, json_string(name));
		detail_set(&ledger, "value", "", json_incref(value));
	}
	json_decref(facts);
	free(no_channel);
	return ledger_finish(&ledger, json_object());
}

/* Neighbours that are alike share a row. */
static void caches_add(struct ledger *ledger, hwloc_obj_type_t type)
{
	hwloc_cpuset_t cpus = must(hwloc_bitmap_alloc());
	int count = 0;

	for (hwloc_obj_t cache = hwloc_get_obj_by_type(topology(), type, 0); cache;
	     cache = cache->next_cousin) {
		const struct hwloc_cache_attr_s *is = &cache->attr->cache;

		hwloc_bitmap_or(cpus, cpus, cache->cpuset);
		count++;
		if (cache->next_cousin && cache->next_cousin->attr->cache.size == is->size)
			continue;
		ledger_add_row(ledger);
		ledger_set(ledger, "level", "", ROLE_AXIS, json_sprintf("L%u", is->depth));
		detail_set(ledger, "size", "B", is->size ? ledger_number((double)is->size) : NULL);
		detail_set(ledger, "line", "B", is->linesize ? json_integer(is->linesize) : NULL);
		detail_set(ledger, "ways", "",
			   is->associativity > 0 ? json_integer(is->associativity) : NULL);
		detail_set(ledger, "count", "", json_integer(count));
		detail_set(ledger, "cpus", "", cpus_value(cpus));
		hwloc_bitmap_zero(cpus);
		count = 0;
	}
	hwloc_bitmap_free(cpus);
}

static json_t *caches_table(void)
{
	struct ledger ledger = ledger_new();

	for (int level = 0; level < CACHE_LEVELS; level++)
		caches_add(&ledger, HWLOC_OBJ_L1CACHE + level);
	return ledger_finish(&ledger, json_object());
}

static json_t *nodes_table(void)
{
	hwloc_const_nodeset_t nodes = hwloc_topology_get_topology_nodeset(topology());
	hwloc_const_cpuset_t online = hwloc_topology_get_topology_cpuset(topology());
	hwloc_cpuset_t cpus = must(hwloc_bitmap_alloc());
	struct ledger ledger = ledger_new();

	for (int id = -1; (id = hwloc_bitmap_next(nodes, id)) >= 0;) {
		hwloc_obj_t node = hwloc_get_numanode_obj_by_os_index(topology(), id);

		hwloc_bitmap_zero(cpus);
		for (int cpu = -1; (cpu = hwloc_bitmap_next(online, cpu)) >= 0;) {
			if (topology_cpu_node(cpu) == id)
				hwloc_bitmap_set(cpus, cpu);
		}
		ledger_add_row(&ledger);
		ledger_set(&ledger, "node", "", ROLE_AXIS, json_integer(id));
		detail_set(&ledger, "memory", "B",
			   ledger_number((double)node->attr->numanode.local_memory));
		detail_set(&ledger, "usable", "", json_boolean(topology_node_has_memory(id)));
		detail_set(&ledger, "cpus", "", cpus_value(cpus));
	}
	hwloc_bitmap_free(cpus);
	return ledger_finish(&ledger, json_object());
}

static json_t *kinds_table(void)
{
	int kinds = hwloc_cpukinds_get_nr(topology(), 0);
	hwloc_cpuset_t cpus = must(hwloc_bitmap_alloc());
	struct ledger ledger = ledger_new();

	for (int kind = kinds - 1; kinds > 1 && kind >= 0; kind--) {
		hwloc_cpukinds_get_info(topology(), kind, cpus, NULL, NULL, NULL, 0);
		ledger_add_row(&ledger);
		ledger_set(&ledger, "kind", "", ROLE_AXIS,
			   json_string(topology_core_kind(hwloc_bitmap_first(cpus))));
		detail_set(&ledger, "cpus", "", cpus_value(cpus));
	}
	hwloc_bitmap_free(cpus);
	return ledger_finish(&ledger, json_object());
}

/* The module takes only prefetchable BARs, as the others may hold registers. */
static void bars_add(struct ledger *ledger, const char *device)
{
	char *path = text_format("%s/resource", device);
	FILE *file = fopen(path, "re");
	u64 start, end, flags;

	for (int bar = 0;
	     file && bar < PLACE_BARS && fscanf(file, "%llx %llx %llx", &start, &end, &flags) == 3;
	     bar++) {
		if ((flags & PREFETCHABLE_MEMORY) != PREFETCHABLE_MEMORY)
			continue;
		ledger_add_row(ledger);
		ledger_set(ledger, "place", "", ROLE_AXIS,
			   json_sprintf("pci:%s/bar%d", basename(device), bar));
		detail_set(ledger, "size", "B", ledger_number((double)(end - start + 1)));
	}
	if (file)
		fclose(file);
	free(path);
}

static json_t *places_table(void)
{
	struct ledger ledger = ledger_new();
	glob_t devices = {};

	glob(PLACE_DEVICES "/*:*", 0, NULL, &devices);
	for (size_t i = 0; i < devices.gl_pathc; i++)
		bars_add(&ledger, devices.gl_pathv[i]);
	globfree(&devices);
	return ledger_finish(&ledger, json_object());
}

/* Takes @table. */
static void result_add(json_t *document, const char *name, const char *title, json_t *table)
{
	json_object_update_new(table, json_pack("{s:s, s:s, s:O}", "probe", name, "title", title,
						"mode", member(document, "mode")));
	if (json_array_size(member(table, "rows")))
		json_array_append(member(document, "results"), table);
	json_decref(table);
}

static json_t *info_document(struct backend *backend)
{
	json_t *machine = machine_describe(&backend->info);
	json_t *document = json_pack("{s:i, s:s, s:s, s:o, s:[]}", "format", RESULT_FORMAT,
				     "version", KALIPER_VERSION, "mode", backend_mode(backend),
				     "machine", machine, "results");

	result_add(document, "facts", "The machine and the tool", facts_table(backend, machine));
	result_add(document, "caches", "Data caches", caches_table());
	result_add(document, "nodes", "NUMA nodes", nodes_table());
	result_add(document, "kinds", "Kinds of core, the fastest first", kinds_table());
	result_add(document, "channels", "DMA channels", channels_table(backend));
	result_add(document, "places", "Device memory; a run that names a place overwrites it",
		   places_table());
	return document;
}

static void info_print(const json_t *results)
{
	struct screen screen = screen_for(stdout, STDOUT_FILENO);
	json_t *row;
	size_t i;

	json_array_foreach(member(json_array_get(results, 0), "rows"), i, row) {
		char *label = text_format("%-*s", FACT_INDENT, member_text(row, "fact"));

		screen_put(&screen, STYLE_BOLD, label);
		screen_wrap(&screen, STYLE_PLAIN, FACT_INDENT, "%s", member_text(row, "value"));
		free(label);
	}
	for (i = 1; i < json_array_size(results); i++) {
		putchar('\n');
		screen_line(&screen, STYLE_BOLD, "%s",
			    member_text(json_array_get(results, i), "title"));
		table_print(json_array_get(results, i));
	}
}

static int info_run(const struct invocation *call)
{
	struct backend backend = { .fd = -1 };
	struct outputs *outputs;
	int status = outputs_open(&outputs, call) ?:
			     backend_open(&backend, option_value(call, "mode"));
	json_t *document = status ? NULL : info_document(&backend);

	backend_close(&backend);
	if (document && !strcasecmp(option_value(call, "format"), "text"))
		info_print(member(document, "results"));
	else if (document)
		status = outputs_print(outputs, document);
	json_decref(document);
	outputs_close(outputs);
	return status;
}

const struct command info_command = {
	.name = "info",
	.help = "show the machine, its caches, nodes and engines, and the mode",
	.options = { info_options },
	.run = info_run,
};
