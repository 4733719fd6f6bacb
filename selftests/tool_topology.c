// SPDX-License-Identifier: GPL-2.0
/* Plans for machines that hwloc makes up. Each test is a process, with a topology of its own. */
#include "machine/topology.h"
#include "measure/progress.h"

#include "kselftest_harness.h"
#include "planner.h"
#include "tool.h"

#define MIB (1ULL << 20)
#define RAM "[numa(memory=64GB)]"
#define SERVER                \
	"pack:2 group:4 " RAM \
	" l3:2(size=33554432) l2:8(size=1048576) l1d:1(size=32768) core:1 pu:2"

static void machine_is(const char *description)
{
	setenv("HWLOC_SYNTHETIC", description, 1);
}

/* For what a description cannot say: @change edits the machine, which then comes from XML. */
static void machine_is_changed(const char *description, void (*change)(hwloc_topology_t))
{
	char *path = scratch_path("machine.xml");
	hwloc_topology_t made;

	if (hwloc_topology_init(&made) || hwloc_topology_set_synthetic(made, description) ||
	    hwloc_topology_set_flags(made, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED) ||
	    hwloc_topology_load(made))
		abort();
	change(made);
	if (hwloc_topology_export_xml(made, path, 0))
		abort();
	setenv("HWLOC_XMLFILE", path, 1);
}

static hwloc_bitmap_t set_of(const char *list)
{
	hwloc_bitmap_t set = hwloc_bitmap_alloc();

	hwloc_bitmap_list_sscanf(set, list);
	return set;
}

static u64 size_at(const struct sweep *sweep, size_t point)
{
	int axis = 0;

	while (strcmp(sweep->axes[axis].param->name, "size"))
		axis++;
	return point_value(sweep, &sweep->points[point], axis)->number;
}

static char *cpus_of(const char *line)
{
	return cpu_list_format(plan(line)->groups.at);
}

static bool refuses(const char *line, const char *cause)
{
	struct tool_run *run = tool_run("%s --mode user --dry-run", line);

	return run->status == 2 && strstr(run->err, cause);
}

static double planned_seconds(const struct tool_run *run)
{
	double seconds = 0;

	for (size_t i = 0; i < tool_row_count(run, 0); i++)
		seconds += field_number(tool_row(run, 0, i), "seconds");
	return seconds;
}

static bool info_has(const char *text)
{
	return strstr(tool_run("info --mode user --format csv")->out, text);
}

TEST(pairs_of_576_cpus_are_sampled_within_30_s)
{
	struct sweep *sweep;
	u32 relations = 0;

	machine_is("pack:2 " RAM " l3:12(size=33554432) l2:12 l1d:1 core:1 pu:2");
	sweep = plan("c2c");
	EXPECT_LT(sweep_estimate(sweep), 30 * NSEC_PER_SEC);
	for (size_t i = 0; i < sweep->count; i++)
		relations |= BIT(topology_relation(sweep->points[i].group->cpus[0],
						   sweep->points[i].group->cpus[1]));
	EXPECT_EQ(BIT(RELATIONS) - 1, relations);
	EXPECT_NE(NULL, strstr(tool_run("c2c --mode user --dry-run")->err, "of 331200 pairs"));
}

TEST(a_survey_of_256_cpus_and_8_nodes_plans_under_a_minute)
{
	struct tool_run *run;

	machine_is(SERVER);
	run = tool_run("--mode user --dry-run --format json");
	ASSERT_EQ(0, run->status);
	EXPECT_NE(NULL, strstr(run->out, "latency --matrix"));
	EXPECT_NE(NULL, strstr(run->out, "bandwidth --matrix"));
	EXPECT_TRUE(planned_seconds(run) <= 60)
	TH_LOG("%.1f s", planned_seconds(run));
	EXPECT_TRUE(planned_seconds(tool_run("--full --mode user --dry-run --format json")) >
		    planned_seconds(run));
}

TEST(another_machine_is_never_measured)
{
	machine_is(SERVER);
	EXPECT_EQ(2, tool_run("latency --mode user --size 4K")->status);
}

TEST(memory_exceeds_all_eight_last_caches)
{
	machine_is(RAM " l3:8(size=33554432) l2:4(size=524288) l1d:1(size=32768) core:1 pu:1");
	EXPECT_GE(size_at(plan("bandwidth --size memory --cpus all"), 0), 4 * 8 * 32 * MIB);
	EXPECT_GE(size_at(plan("loaded"), 0), 4 * 8 * 32 * MIB);
	EXPECT_EQ(256 * MIB, size_at(plan("bandwidth --size memory"), 0));
}

TEST(unknown_caches_stay_unknown)
{
	machine_is(RAM " core:2 pu:1");
	EXPECT_FALSE(info_has("caches,"));
	EXPECT_TRUE(refuses("latency --size L3", "does not report"));
	EXPECT_EQ(256 * MIB, size_at(plan("latency --size memory"), 0));
	EXPECT_TRUE(planned_seconds(tool_run("--mode user --dry-run --format json")) < 10);
	EXPECT_EQ(0, tool_run("--full --mode user --dry-run")->status);
}

TEST(odd_caches_are_not_rounded)
{
	struct sweep *sweep;

	machine_is(RAM " l2:2(size=1310720) l1d:1(size=49152) core:1 pu:1");
	EXPECT_TRUE(info_has(",L1,49152,"));
	EXPECT_TRUE(info_has(",L2,1310720,"));
	sweep = plan("latency --size L1,L2");
	EXPECT_EQ(24 << 10, size_at(sweep, 0));
	EXPECT_EQ(640 << 10, size_at(sweep, 1));
}

static void mask_cpus(hwloc_topology_t made)
{
	hwloc_topology_allow(made, set_of("5,64-200"), NULL, HWLOC_ALLOW_FLAG_CUSTOM);
}

TEST(sparse_and_masked_cpus_keep_their_numbers)
{
	machine_is_changed(RAM " core:5 pu:1(indexes=0,2,5,64,200)", mask_cpus);
	EXPECT_STREQ("5", cpus_of("latency"));
	EXPECT_STREQ("5,64,200", cpus_of("barrier"));
	EXPECT_STREQ("200,5", cpus_of("ring --cpus N,5"));
	EXPECT_EQ(6, plan("c2c")->count);
	EXPECT_TRUE(refuses("latency --cpus 1", "offline or does not exist"));
	EXPECT_TRUE(refuses("latency --cpus 2", "outside this process's"));
	EXPECT_TRUE(refuses("ring --cpus 5,5", "named twice"));
	EXPECT_TRUE(refuses("ring --cpus 5", "needs 2 CPUs"));
}

static void add_kinds(hwloc_topology_t made)
{
	struct hwloc_info_s slow = { "CoreType", "IntelAtom" }, fast = { "CoreType", "IntelCore" };

	hwloc_cpukinds_register(made, set_of("0-3"), 0, 1, &slow, 0);
	hwloc_cpukinds_register(made, set_of("4-7"), 1, 1, &fast, 0);
}

TEST(hybrid_cores_are_named_and_the_fast_ones_preferred)
{
	machine_is_changed(RAM " core:4 pu:2", add_kinds);
	EXPECT_STREQ("4", cpus_of("latency"));
	EXPECT_STREQ("4,6", cpus_of("ring"));
	EXPECT_TRUE(info_has("IntelCore"));
	EXPECT_TRUE(info_has("IntelAtom"));
}

/* Nodes 0 and 4 have the CPUs, but 4 has no memory; 2 and 7 have only memory. */
static void empty_a_node(hwloc_topology_t made)
{
	hwloc_get_numanode_obj_by_os_index(made, 4)->attr->numanode.local_memory = 0;
	hwloc_get_numanode_obj_by_os_index(made, 4)->attr->numanode.page_types_len = 0;
}

TEST(cpu_nodes_and_memory_nodes_are_separate_lists)
{
	struct sweep *sweep;

	machine_is_changed(
		"pack:2 [numa(memory=8GB indexes=0,2,4,7)] [numa(memory=8GB)] core:2 pu:1",
		empty_a_node);
	sweep = plan("latency --matrix");
	ASSERT_EQ(2, sweep->groups.count);
	EXPECT_EQ(4, topology_cpu_node(sweep->groups.at[1].cpus[0]));
	ASSERT_EQ(2 * 3, sweep->count);
	EXPECT_EQ(7, point_value(sweep, &sweep->points[2], COMMON(AXIS_NODE))->number);
	EXPECT_EQ(3, plan("latency --size 4K --mem all")->count);
	EXPECT_TRUE(refuses("latency --node 4", "has no memory"));
	EXPECT_TRUE(refuses("latency --mem node4", "has no memory"));
	EXPECT_TRUE(refuses("latency --node 1", "does not exist"));
}

TEST(large_and_odd_sizes_are_exact)
{
	struct sweep *sweep;

	machine_is(RAM " core:1 pu:1");
	sweep = plan("latency --size 879M,4G,4294967360,33G");
	EXPECT_EQ(879 * MIB, sweep->points[0].bytes);
	EXPECT_EQ(1ULL << 32, sweep->points[1].bytes);
	EXPECT_EQ((1ULL << 32) + 64, sweep->points[2].bytes);
	EXPECT_EQ(33ULL << 30, sweep->points[3].bytes);
	EXPECT_TRUE(refuses("latency --size 100G", "of memory"));
}

TEST(defaults_that_do_not_apply_do_not_count_towards_the_limit)
{
	machine_is("pack:2 " RAM " core:288 pu:1");
	EXPECT_EQ(100 * 500,
		  plan("access --pattern stride --size 4K..400K+4K --stride 8..4000+8")->count);
	EXPECT_EQ(3, plan("barrier")->count);
	EXPECT_EQ(1 + 24, plan("access --pattern same,set")->count);
	EXPECT_TRUE(refuses("access --pattern stride --size 4K..4000K+4K --stride 8..4000+8",
			    "has 500000 points"));
}

TEST_HARNESS_MAIN
