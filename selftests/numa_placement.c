// SPDX-License-Identifier: GPL-2.0
/*
 * Memory is where it was asked for, by the tool's word and by the kernel's. CPUs
 * 0-1, 2 and 3 are on nodes 0, 1 and 2; node 2 has no memory, and node 3 no CPU.
 */
#include <signal.h>

#include "client.h"
#include "expect.h"
#include "system.h"

#define NODES 4
#define PART_MIB 32
/* So far below what is free that it alone decides what the module says is left. */
#define QUOTA_MIB 256

/* Bit N is set if node N has lost about one part's worth since @before. */
static unsigned int nodes_used(const long long *before)
{
	unsigned int used = 0;

	for (int node = 0; node < NODES; node++)
		used |= (before[node] - free_mib(node) > PART_MIB * 3 / 4) << node;
	return used;
}

static void note_free(long long *before)
{
	for (int node = 0; node < NODES; node++)
		before[node] = free_mib(node);
}

/* The same, once the tool holds @parts. */
static unsigned int nodes_used_by(unsigned int parts, const char *arguments)
{
	long long before[NODES];
	struct tool_run *run;
	int fd = client_open();
	unsigned int used;

	note_free(before);
	if (file_write(QUOTA_MB, __stringify(QUOTA_MIB)))
		abort();
	run = tool_start("%s --mode kernel --precision 0.001 --time 100", arguments);
	while (client_available(fd) > (QUOTA_MIB - parts * PART_MIB) * MIB &&
	       process_state(run->pid) != 'Z')
		usleep(1000);
	used = nodes_used(before);
	kill(run->pid, SIGINT);
	tool_wait(run);
	file_write(QUOTA_MB, "0");
	close(fd);
	return used;
}

TEST(every_kind_of_region_lies_on_its_node)
{
	static const struct kaliper_alloc kinds[] = {
		{ .contiguous = KALIPER_CONTIGUOUS_YES },
		{ .contiguous = KALIPER_CONTIGUOUS_NO },
		{ .contiguous = KALIPER_CONTIGUOUS_NO, .pages = KALIPER_PAGES_BASE },
	};
	static const int nodes[] = { 0, 1, 3 };

	REQUIRE_NUMA_GUEST();
	for (size_t i = 0; i < ARRAY_SIZE(kinds) * ARRAY_SIZE(nodes); i++) {
		struct kaliper_alloc region = kinds[i % ARRAY_SIZE(kinds)];
		long long before[NODES];
		int fd = client_open();

		region.size = PART_MIB * MIB;
		region.node = nodes[i / ARRAY_SIZE(kinds)];
		note_free(before);
		ASSERT_EQ(0, client_call(fd, KALIPER_ALLOC, &region))
		TH_LOG("%s", region.error.text);
		EXPECT_EQ(region.node, region.got_node);
		EXPECT_EQ(1U << region.node, nodes_used(before));
		close(fd);
	}
}

/* On the node without CPUs, which holds nothing immovable: nokaslr keeps the kernel off it. */
TEST(a_gibibyte_is_contiguous)
{
	const json_t *row;

	REQUIRE_NUMA_GUEST();
	row = MEASURE_ROW("latency --size 1G --stride 64K --node 3 --contiguous yes");
	EXPECT_TRUE(field_true(row, "contiguous"));
	EXPECT_FIELD(3, row, "node");
}

TEST(no_other_node_stands_in)
{
	struct kaliper_alloc region = { .size = 4096, .node = 2 };
	int fd;

	REQUIRE_NUMA_GUEST();
	fd = client_open();
	EXPECT_EQ(-EINVAL, client_call(fd, KALIPER_ALLOC, &region));
	/* The machine has this much to spare, and the node has not. */
	region = (struct kaliper_alloc){ .size = (free_mib(1) - 8) * MIB, .node = 1 };
	ASSERT_LT(region.size, client_available(fd));
	EXPECT_EQ(-ENOMEM, client_call(fd, KALIPER_ALLOC, &region));
	EXPECT_SAYS(region.error.text, "node 1 can spare");
	close(fd);

	EXPECT_REFUSED("node 2", "latency --size 16K --node 2");
	EXPECT_REFUSED("node 4", "latency --size 16K --node 4");
}

TEST(the_node_is_the_cpus_own_unless_one_is_named)
{
	REQUIRE_NUMA_GUEST();
	EXPECT_FIELD(1, MEASURE_ROW("latency --size 16K --cpus 2"), "node");
	EXPECT_FIELD(3, MEASURE_ROW("latency --size 16K --cpus 2 --node 3"), "node");
	EXPECT_TRUE(field_number(MEASURE_ROW("latency --size 16K --cpus 3"), "node") != 2);
	EXPECT_EQ(1U << 3, nodes_used_by(1, "latency --size 32M --stride 4K --node 3"));
}

TEST(the_matrix_is_cpu_nodes_by_memory_nodes)
{
	static const char *const probes[] = { "latency", "bandwidth --op read --method word" };
	static const int memory_nodes[] = { 0, 1, 3 };

	REQUIRE_NUMA_GUEST();
	for (size_t probe = 0; probe < ARRAY_SIZE(probes); probe++) {
		struct tool_run *run = MEASURE("%s --size 16K --matrix", probes[probe]);

		ASSERT_EQ(9, tool_row_count(run, 0));
		for (int i = 0; i < 9; i++) {
			int cpu_node = i / 3;

			EXPECT_FIELD(cpu_node, tool_row(run, 0, i), "cpu_node");
			EXPECT_FIELD(memory_nodes[i % 3], tool_row(run, 0, i), "node");
		}
	}
}

TEST(each_cpu_streams_through_its_own_node)
{
	REQUIRE_NUMA_GUEST();
	EXPECT_EQ(0x3, nodes_used_by(2, "bandwidth --op read --size 64M --cpus 0,2"));
	EXPECT_EQ(0x2, nodes_used_by(2, "bandwidth --op read --size 64M --cpus 0,2 --node 1"));
}

TEST(rings_and_buffers_lie_where_they_were_put)
{
	static const struct {
		const char *options, *requests, *replies, *buffers;
	} cases[] = {
		{ "", "node1", "node0", "node0" },
		{ "--channel-at sender --buffer-at peer", "node0", "node1", "node1" },
		{ "--channel-at initiator --buffer-at node3", "node0", "node0", "node3" },
		{ "--channel-at peer", "node1", "node1", "node0" },
		{ "--channel-at node3", "node3", "node3", "node0" },
		{ "--reverse", "node0", "node1", "node1" },
		{ "--reverse --channel-at peer --buffer-at peer", "node0", "node0", "node0" },
	};

	REQUIRE_NUMA_GUEST();
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		const json_t *row = MEASURE_ROW("ring --test sync --cpus 0,2 --quiet none %s",
						cases[i].options);

		EXPECT_STREQ(cases[i].requests, field_string(row, "requests_place"));
		EXPECT_STREQ(cases[i].replies, field_string(row, "replies_place"));
		EXPECT_STREQ(cases[i].buffers, field_string(row, "buffers_place"));
		EXPECT_TRUE(field_true(row, "verified"));
	}
	EXPECT_EQ(0x2,
		  nodes_used_by(1, "ring --test sync --buffer 32M --cpus 0,2 --buffer-at peer"));
	EXPECT_EQ(0x2, nodes_used_by(1, "ring --test sync --buffer 32M --cpus 0,2 --reverse"));
}

TEST_HARNESS_MAIN
