// SPDX-License-Identifier: GPL-2.0
#include "list.h"

#define ADDRESS(name) &kaliper_probe_##name,

const struct kaliper_probe *kaliper_probe_at(unsigned int index)
{
	static const struct kaliper_probe *const probes[] = { KALIPER_PROBES(ADDRESS) };

	if (index >= ARRAY_SIZE(probes))
		return NULL;
	return probes[array_index_nospec(index, ARRAY_SIZE(probes))];
}
