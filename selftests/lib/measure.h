/* SPDX-License-Identifier: GPL-2.0 */
/* For tests of probes, which run in whichever mode the machine has. */
#ifndef KALIPER_SELFTESTS_MEASURE_H
#define KALIPER_SELFTESTS_MEASURE_H

#include <math.h>
#include <sched.h>
#include <string.h>

#include "tool.h"

/* The fewest visits that there can be, as JSON. */
#define quick_run(format, ...) tool_run(format " --time 1ms --format json", ##__VA_ARGS__)

#define for_each_row(row, run) \
	for (size_t row##_at = 0; ((row) = tool_row(run, 0, row##_at)); row##_at++)

#define EXPECT_ROWS(count, run)                           \
	do {                                              \
		ASSERT_EQ(0, (run)->status)               \
		TH_LOG("%s", (run)->err);                 \
		ASSERT_EQ(count, tool_row_count(run, 0)); \
	} while (0)

#define EXPECT_FAILURE(code, words, run)                    \
	do {                                                \
		const struct tool_run *failed = (run);      \
		EXPECT_EQ(code, failed->status);            \
		EXPECT_NE(NULL, strstr(failed->err, words)) \
		TH_LOG("%s", failed->err);                  \
	} while (0)

#define REQUIRE_TWO_CPUS()                                \
	do {                                              \
		if (allowed_cpu(1) < 0)                   \
			SKIP(return, "there is one CPU"); \
	} while (0)

/* The @index'th CPU that this process may use, or -1. */
static inline int allowed_cpu(int index)
{
	cpu_set_t set;

	sched_getaffinity(0, sizeof(set), &set);
	for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
		if (CPU_ISSET(cpu, &set) && !index--)
			return cpu;
	}
	return -1;
}

static inline bool near(double value, double expected, double share)
{
	return fabs(value - expected) <= share * fabs(expected);
}

/* Whether a row's rate and time agree on the bytes of one operation. */
static inline bool moves(const json_t *row, const char *rate, double bytes)
{
	return near(field_number(row, rate) * field_number(row, "ns"), bytes, 0.02);
}

/* The rows of a result's summary of that name, or NULL. */
static inline json_t *summary_rows(const struct tool_run *run, const char *name)
{
	json_t *summaries = json_object_get(tool_result(run, 0), "summaries");

	for (size_t i = 0; i < json_array_size(summaries); i++) {
		if (!strcmp(field_string(json_array_get(summaries, i), "name"), name))
			return json_object_get(json_array_get(summaries, i), "rows");
	}
	return NULL;
}

#endif
