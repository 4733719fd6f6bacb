// SPDX-License-Identifier: GPL-2.0
/* An accepted list holds only allowed CPUs, and reads back the same once it is formatted. */
#include "fuzz.h"
#include "machine/topology.h"
#include "measure/cpus.h"

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	char *text = fuzz_text(data, size), *problem, *formatted = NULL;
	struct cpu_group group, again = {};

	setenv("HWLOC_SYNTHETIC", "pu:12(indexes=0,1,2,3,4,5,8,9,10,11,64,99)", 0);
	problem = cpu_list_parse(text, &group);
	if (!problem) {
		for (u32 i = 0; i < group.count; i++)
			assert(topology_cpu_allowed(group.cpus[i]));
		formatted = cpu_list_format(&group);
		problem = cpu_list_parse(formatted, &again);
		assert(!problem && again.count == group.count);
		assert(!memcmp(again.cpus, group.cpus, group.count * sizeof(u32)));
	}
	free(again.cpus);
	free(group.cpus);
	free(formatted);
	free(problem);
	free(text);
	return 0;
}
