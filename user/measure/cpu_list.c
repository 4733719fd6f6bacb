// SPDX-License-Identifier: GPL-2.0
/* The kernel's list syntax: 0-3,8 and 0-7:2/4, with N for the last CPU. */
#include <ctype.h>

#include "machine/topology.h"
#include "measure/cpus.h"
#include "measure/number.h"
#include "message.h"

static bool take_number(const char **text, u32 *number)
{
	unsigned long long value;
	char *end;

	*text += strspn(*text, " ");
	if (**text == 'N') {
		*number = hwloc_bitmap_last(hwloc_topology_get_topology_cpuset(topology()));
		*text += 1;
		return true;
	}
	if (!isdigit((u8)text[0][0]))
		return false;
	value = strtoull(*text, &end, 10);
	*text = end + strspn(end, " ");
	*number = (u32)value;
	return value <= INT32_MAX;
}

static bool take_after(const char **text, const char *mark, u32 *number)
{
	if (strncmp(*text, mark, strlen(mark)))
		return false;
	*text += strlen(mark);
	return take_number(text, number);
}

static char *add_cpu(struct cpu_group *group, u32 cpu)
{
	if (!topology_cpu_online(cpu))
		return text_format("CPU %u is offline or does not exist", cpu);
	if (!topology_cpu_allowed(cpu))
		return text_format("CPU %u is outside this process's affinity or cpuset", cpu);
	for (u32 i = 0; i < group->count; i++) {
		if (group->cpus[i] == cpu)
			return text_format("CPU %u is named twice", cpu);
	}
	group->cpus[group->count++] = cpu;
	return NULL;
}

static char *add_item(struct cpu_group *group, const char *item)
{
	u32 first = 0, last, used = 1, period = 1;
	const char *rest = item;
	bool valid = take_number(&rest, &first);
	char *problem = NULL;

	if (!strcasecmp(item, "all")) {
		for (int cpu = -1;
		     !problem && (cpu = hwloc_bitmap_next(topology_allowed(), cpu)) >= 0;)
			problem = add_cpu(group, cpu);
		return problem;
	}
	last = first;
	if (valid && *rest)
		valid = take_after(&rest, *rest == '.' ? ".." : "-", &last);
	if (valid && *rest)
		valid = take_after(&rest, ":", &used) && take_after(&rest, "/", &period);
	if (!valid || *rest || last < first || !used || used > period)
		return text_format("'%s' is not a CPU or a range, such as 0-3", item);

	for (u64 start = first; !problem && start <= last; start += period) {
		for (u64 cpu = start; !problem && cpu <= last && cpu < start + used; cpu++)
			problem = add_cpu(group, cpu);
	}
	return problem;
}

char *cpu_list_parse(const char *text, struct cpu_group *group)
{
	char *copy = must(strdup(text)), *rest = copy, *problem = NULL;

	*group = (struct cpu_group){ .cpus = must(calloc(hwloc_bitmap_weight(topology_allowed()),
							 sizeof(u32))) };
	while (!problem && rest) {
		const char *item = trim(strsep(&rest, ","));

		if (*item)
			problem = add_item(group, item);
	}
	free(copy);
	return problem || group->count ? problem : text_format("the list is empty");
}

char *cpu_list_format(const struct cpu_group *group)
{
	char *text;
	size_t size;
	FILE *out = must(open_memstream(&text, &size));

	for (u32 first = 0, last; first < group->count; first = last + 1) {
		for (last = first;
		     last + 1 < group->count && group->cpus[last + 1] == group->cpus[last] + 1;)
			last++;
		fprintf(out, "%s%u", first ? "," : "", group->cpus[first]);
		if (last > first)
			fprintf(out, "-%u", group->cpus[last]);
	}
	fclose(out);
	return text;
}
