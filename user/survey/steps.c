// SPDX-License-Identifier: GPL-2.0
/* What the survey runs. Titles name no machine's particulars, as compare joins on them. */
#include "machine/channels.h"
#include "machine/sysfs.h"
#include "machine/topology.h"
#include "survey/survey.h"

#define MAX_WORDS 24
/* The TLB's sweep: fewer pages than any first level holds, to more than any second does. */
#define FEW_PAGES 8
#define MANY_PAGES 16384

enum need {
	NEEDS_NOTHING,
	NEEDS_CPUS, /* two or more */
	NEEDS_NODES,
	NEEDS_CHANNEL,
};

static const struct recipe {
	const char *title;
	const char *line; /* NULL if only --full runs it */
	const char *full; /* NULL if it is the same */
	u32 cpus; /* 0 for all */
	enum need need;
} recipes[STEPS] = {
	[STEP_LATENCY] = {
		.title = "how long a load takes, as the data outgrows each cache",
		.line = "latency --size 4K..memory/2",
		.full = "latency --size 4K..memory/4",
		.cpus = 1,
	},
	[STEP_CHAINS] = {
		.title = "time for each load from memory, when several are in flight",
		.line = "latency --size memory --chains 1..32",
		.full = "latency --size memory --chains 1..32/3",
		.cpus = 1,
	},
	[STEP_BANDWIDTH] = {
		.title = "what one CPU streams, in each cache and in memory",
		.line = "bandwidth --op read,write,copy",
		.full = "bandwidth --op read,write,copy,triad",
		.cpus = 1,
	},
	[STEP_ALL_CPUS] = {
		.title = "what all CPUs stream together",
		.line = "bandwidth --op read,write,copy --size memory",
		.full = "bandwidth --op read,write,copy,triad",
		.need = NEEDS_CPUS,
	},
	[STEP_LOADED] = {
		.title = "memory latency while the other CPUs stream",
		.line = "loaded --delay idle,5000,1200,500,200,0",
		.full = "loaded --reads 100,50",
		.need = NEEDS_CPUS,
	},
	[STEP_NODE_LATENCY] = {
		.title = "memory latency from each node to each node",
		.line = "latency --matrix",
		.need = NEEDS_NODES,
	},
	[STEP_NODE_BANDWIDTH] = {
		.title = "what each node's CPUs stream from each node",
		.line = "bandwidth --matrix --op read --method vector",
		.full = "bandwidth --matrix --op read,write --method vector",
		.need = NEEDS_NODES,
	},
	[STEP_TLB] = {
		.title = "one load from each small page, as the pages outgrow the TLBs",
		.line = "latency --size PAGES/3 --stride PAGE --pages base",
		.cpus = 1,
	},
	[STEP_C2C] = {
		.title = "how long a cache line takes from one CPU to another",
		.line = "c2c",
		.need = NEEDS_CPUS,
	},
	[STEP_RING] = {
		.title = "messages between two CPUs, through shared memory",
		.line = "ring --test rtt,stream",
		.full = "ring --test all",
		.cpus = 2,
		.need = NEEDS_CPUS,
	},
	[STEP_BARRIER] = {
		.title = "how long all CPUs take to meet",
		.line = "barrier",
		.need = NEEDS_CPUS,
	},
	[STEP_DMA] = {
		.title = "copies by DMA engines and by the CPU",
		.line = "dma --size 4K,64K,1M",
		.full = "dma --size 256..4M",
		.cpus = 1,
		.need = NEEDS_CHANNEL,
	},
	[STEP_ORDERS] = {
		.title = "what locality and the prefetcher save",
		.full = "latency --order page,linear --size 4K..memory",
		.cpus = 1,
	},
	[STEP_ACCESS] = {
		.title = "what single loads and stores cost",
		.full = "access",
		.cpus = 1,
	},
	[STEP_LATE] = {
		.title = "how much of one CPU's delay a barrier hides",
		.full = "barrier --late notify,wait --late-cpu 0",
		.need = NEEDS_CPUS,
	},
	[STEP_TASKS] = {
		.title = "how much work pays for one synchronisation",
		.full = "tasks",
		.cpus = 1,
	},
};

static u32 memory_nodes(void)
{
	hwloc_obj_t node = NULL;
	u32 count = 0;

	while ((node = hwloc_get_next_obj_by_type(topology(), HWLOC_OBJ_NUMANODE, node)))
		count += topology_node_has_memory(node->os_index);
	return count;
}

/* What is free on @node, or only holds files. */
static u64 node_room(hwloc_obj_t node)
{
	u64 room = 0;

	if (!hwloc_topology_is_thissystem(topology()))
		return node->attr->numanode.local_memory;
	for (const char *const *field = KALIPER_WORDS("MemFree", "Active(file)", "Inactive(file)");
	     *field; field++) {
		char *key = text_format("Node %u %s:", node->os_index, *field);

		room += 1024 * sysfs_field(0, key, "/sys/devices/system/node/node%u/meminfo",
					   node->os_index);
		free(key);
	}
	return room;
}

/* A set lies on one node, so it has to fit the fullest of those that its step may use. */
static u64 least_room(const struct survey *survey, const struct recipe *recipe)
{
	hwloc_obj_t node = NULL;
	u64 least = U64_MAX;

	while ((node = hwloc_get_next_obj_by_type(topology(), HWLOC_OBJ_NUMANODE, node))) {
		bool used = recipe->need == NEEDS_NODES;

		for (u32 i = 0; !used && i < (recipe->cpus ?: survey->cpus.count); i++)
			used = topology_cpu_memory_node(survey->cpus.cpus[i]) ==
			       (int)node->os_index;
		if (used && topology_node_has_memory(node->os_index)) {
			u64 room = node_room(node);

			least = min(least, room);
		}
	}
	return least;
}

static bool has_channel(struct backend *backend)
{
	char *why_none = channels_why_none(backend);
	bool any = !why_none;

	free(why_none);
	return any;
}

static bool is_met(struct survey *survey, enum need need)
{
	switch (need) {
	case NEEDS_CPUS:
		return survey->cpus.count > 1;
	case NEEDS_NODES:
		return memory_nodes() > 1;
	case NEEDS_CHANNEL:
		return has_channel(&survey->run.backend);
	default:
		return true;
	}
}

/* @text with PAGE and PAGES spelled out, and with the step's CPUs, as a new string. */
static char *line_make(const struct survey *survey, const char *text, u32 cpus)
{
	u64 most = min(MANY_PAGES * PAGE_SIZE,
		       round_down(usable_memory(&survey->run.backend) / 2, PAGE_SIZE));
	struct cpu_group group = { survey->cpus.cpus, cpus ?: survey->cpus.count };
	char *line, *list = cpu_list_format(&group), first[NUMBER_MAX], last[NUMBER_MAX];
	size_t size;
	FILE *out = must(open_memstream(&line, &size));

	for (const char *mark; (mark = strstr(text, "PAGE")); text = mark + 4 + (mark[4] == 'S')) {
		fprintf(out, "%.*s", (int)(mark - text), text);
		if (mark[4] == 'S')
			fprintf(out, "%s..%s",
				number_spell(first, FEW_PAGES * PAGE_SIZE, KALIPER_SIZE),
				number_spell(last, most, KALIPER_SIZE));
		else
			fputs(number_spell(first, PAGE_SIZE, KALIPER_SIZE), out);
	}
	fputs(text, out);
	/* Left to itself, a probe picks the fastest kind of core, and no two threads of one. */
	if (survey->cpus_given || !cpus)
		fprintf(out, " --cpus %s", survey->cpus_given ? list : "all");
	fclose(out);
	free(list);
	return line;
}

static int step_plan(struct survey *survey, struct step *step, char *line)
{
	char *words[MAX_WORDS + 1] = {};
	const struct command *command;
	struct invocation call;
	int count = 0, status;

	while (line && count < MAX_WORDS)
		words[count++] = strsep(&line, " ");
	command = command_find(words[0]);
	if (!command)
		return STATUS_FAILED;
	status = invocation_parse(&call, command, count, words) ?:
			 sweep_plan(&step->sweep, &call, &survey->run.settings,
				    &survey->run.backend);
	step->line = must(strdup(call.line));
	invocation_free(&call);
	return status;
}

int survey_plan(struct survey *survey)
{
	u64 *available = &survey->run.backend.info.available, all = *available;
	int status = STATUS_OK;

	for (size_t i = 0; !status && i < STEPS; i++) {
		const struct recipe *recipe = &recipes[i];
		const char *text = survey->full && recipe->full ? recipe->full : recipe->line;
		char *line;

		if (!text || !is_met(survey, recipe->need))
			continue;
		if (memory_nodes() > 1)
			*available = min(all, least_room(survey, recipe));
		line = line_make(survey, text, recipe->cpus);
		survey->steps[i].title = recipe->title;
		status = step_plan(survey, &survey->steps[i], line);
		free(line);
	}
	*available = all;
	return status;
}
