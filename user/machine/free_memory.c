// SPDX-License-Identifier: GPL-2.0
#include "machine/free_memory.h"
#include "machine/sysfs.h"
#include "platform.h"

#define SPARE_BYTES (32ULL << 20)

static const struct hierarchy {
	const char *marker; /* in /proc/self/cgroup, before the path */
	const char *root, *limit, *usage;
	const char *reclaimable[2]; /* keys of memory.stat */
} hierarchies[] = {
	{ "0::",
	  "/sys/fs/cgroup",
	  "memory.max",
	  "memory.current",
	  { "inactive_file ", "active_file " } },
	{ ":memory:",
	  "/sys/fs/cgroup/memory",
	  "memory.limit_in_bytes",
	  "memory.usage_in_bytes",
	  { "total_inactive_file ", "total_active_file " } },
};

static u64 room_in(const struct hierarchy *hierarchy, const char *group)
{
	u64 limit = sysfs_number(U64_MAX, "%s%s/%s", hierarchy->root, group, hierarchy->limit),
	    used;

	if (limit > 1ULL << 60)
		return U64_MAX;
	used = sysfs_number(0, "%s%s/%s", hierarchy->root, group, hierarchy->usage);
	for (size_t i = 0; i < ARRAY_SIZE(hierarchy->reclaimable); i++)
		limit += sysfs_field(0, hierarchy->reclaimable[i], "%s%s/memory.stat",
				     hierarchy->root, group);
	return limit > used ? limit - used : 0;
}

/* Every ancestor's limit binds too. */
static u64 room_under(const struct hierarchy *hierarchy, char *group)
{
	u64 room = U64_MAX;

	for (char *end = group + strcspn(group, "\n"); end; end = strrchr(group, '/')) {
		u64 here;

		*end = '\0';
		here = room_in(hierarchy, group);
		room = min(room, here);
	}
	return room;
}

unsigned long long free_memory(void)
{
	u64 room = sysfs_field(0, "MemAvailable:", "/proc/meminfo") * 1024, spare;
	FILE *groups = fopen("/proc/self/cgroup", "re");
	char line[4096];

	while (groups && fgets(line, sizeof(line), groups)) {
		for (size_t i = 0; i < ARRAY_SIZE(hierarchies); i++) {
			char *marker = strstr(line, hierarchies[i].marker);
			u64 here = marker ? room_under(&hierarchies[i],
						       marker + strlen(hierarchies[i].marker)) :
					    U64_MAX;

			room = min(room, here);
		}
	}
	if (groups)
		fclose(groups);
	spare = max(room / 16, SPARE_BYTES);
	return room > spare ? room - spare : 0;
}
