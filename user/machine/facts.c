// SPDX-License-Identifier: GPL-2.0
#include <glob.h>
#include <sys/utsname.h>
#ifdef __x86_64__
#include <cpuid.h>
#endif

#include "machine/facts.h"
#include "machine/sysfs.h"
#include "machine/topology.h"
#include "report/value.h"

static char *cpu_model(u32 cpu)
{
	hwloc_obj_t object = hwloc_get_pu_obj_by_os_index(topology(), cpu);

	for (; object; object = object->parent) {
		const char *model = hwloc_obj_get_info_by_name(object, "CPUModel");
		const char *maker = hwloc_obj_get_info_by_name(object, "CPUImplementer");
		const char *part = hwloc_obj_get_info_by_name(object, "CPUPart");

		if (model)
			return must(strdup(model));
		if (maker && part)
			return text_format("implementer %s, part %s", maker, part);
	}
	return NULL;
}

/* The choice in brackets of "always [madvise] never". */
static char *thp_setting(void)
{
	char *line = sysfs_line("/sys/kernel/mm/transparent_hugepage/enabled");
	char *open = line ? strchr(line, '[') : NULL;
	char *choice = open ? must(strndup(open + 1, strcspn(open + 1, "]"))) : NULL;

	free(line);
	return choice;
}

/* "none", or how the first group's devices are mapped, such as "DMA-FQ" or "identity". */
static char *iommu_mode(void)
{
	char *mode = NULL;
	glob_t groups;

	if (glob("/sys/kernel/iommu_groups/*", 0, NULL, &groups))
		return must(strdup("none"));
	mode = sysfs_line("%s/type", groups.gl_pathv[0]);
	globfree(&groups);
	return mode;
}

#ifdef __x86_64__

static char *hypervisor(void)
{
	static const char *const known[][2] = { { "KVMKVMKVM", "KVM" },
						{ "TCGTCGTCGTCG", "QEMU" },
						{ "Microsoft Hv", "Hyper-V" },
						{ "VMwareVMware", "VMware" },
						{ "XenVMMXenVMM", "Xen" } };
	unsigned int leaf, name[4] = {};

	__cpuid(1, leaf, name[0], name[1], name[2]);
	if (!(name[1] & 1U << 31))
		return must(strdup("none"));
	__cpuid(0x40000000, leaf, name[0], name[1], name[2]);
	for (size_t i = 0; i < ARRAY_SIZE(known); i++) {
		if (!strcmp((char *)name, known[i][0]))
			return must(strdup(known[i][1]));
	}
	return must(strdup((char *)name));
}

static bool emulated(const char *hypervisor_name)
{
	return !strcmp(hypervisor_name, "QEMU");
}

#else

/* QEMU says who it is in the device tree; its raspi3b leaves the firmware's serial number out. */
static bool is_qemu_board(void)
{
	char *model = sysfs_line("/proc/device-tree/model");
	bool qemu = model && (strstr(model, "Versal Virtual") ||
			      (strstr(model, "Raspberry Pi") &&
			       access("/proc/device-tree/serial-number", F_OK)));

	free(model);
	return qemu;
}

static char *hypervisor(void)
{
	char *board = sysfs_line("/proc/device-tree/compatible");
	char *vendor = sysfs_line("/sys/class/dmi/id/sys_vendor");
	bool qemu = is_qemu_board() || (board && !strcmp(board, "linux,dummy-virt")) ||
		    (vendor && !strcmp(vendor, "QEMU"));

	free(vendor);
	free(board);
	return qemu ? must(strdup("QEMU")) : sysfs_line("/sys/hypervisor/type");
}

/* The "max" CPU that QEMU invents has no implementer. */
static bool emulated(const char *hypervisor_name)
{
	u64 id = sysfs_number(U64_MAX, "/sys/devices/system/cpu/cpu0/regs/identification/midr_el1");

	return is_qemu_board() || !(id >> 24);
}

#endif

static json_t *caches(u32 cpu)
{
	json_t *list = json_array();

	for (int level = 1; level <= CACHE_LEVELS; level++) {
		hwloc_obj_t cache = topology_cache(cpu, level);
		const struct hwloc_cache_attr_s *is = cache ? &cache->attr->cache : NULL;

		if (is)
			json_array_append_new(list,
					      json_pack("{s:i, s:I, s:o?, s:o?}", "level", level,
							"size", (json_int_t)is->size, "line",
							is->linesize ? json_integer(is->linesize) :
								       NULL,
							"ways",
							is->associativity > 0 ?
								json_integer(is->associativity) :
								NULL));
	}
	return list;
}

json_t *machine_describe(const struct kaliper_info *info)
{
	u32 cpu = hwloc_bitmap_first(topology_allowed());
	char *hypervisor_name = hypervisor();
	bool is_emulated = emulated(hypervisor_name);
	struct utsname system;

	uname(&system);
	return json_pack(
		"{s:o, s:o, s:s, s:i, s:i, s:I, s:o, s:s, s:I, s:o, s:o, s:o, s:o, s:b, s:o}",
		"host", text_value(system.nodename), "cpu_model", text_take(cpu_model(cpu)), "arch",
		system.machine, "cpus", hwloc_get_nbobjs_by_type(topology(), HWLOC_OBJ_PU), "nodes",
		hwloc_get_nbobjs_by_type(topology(), HWLOC_OBJ_NUMANODE), "memory",
		(json_int_t)hwloc_get_root_obj(topology())->total_memory, "kernel",
		text_value(system.release), "clock", info->clock, "clock_hz",
		(json_int_t)info->clock_hz, "governor",
		text_take(
			sysfs_line("/sys/devices/system/cpu/cpu%u/cpufreq/scaling_governor", cpu)),
		"thp", text_take(thp_setting()), "iommu", text_take(iommu_mode()), "hypervisor",
		text_take(hypervisor_name), "emulated", is_emulated, "caches", caches(cpu));
}
