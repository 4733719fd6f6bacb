/* SPDX-License-Identifier: GPL-2.0 */
/* The tool against the module, with checks that show what it said when they fail. */
#ifndef KALIPER_SELFTESTS_EXPECT_H
#define KALIPER_SELFTESTS_EXPECT_H

#include <kselftest_harness.h>

#include "tool.h"

/* As brief as the tool gets, and patient with a virtual CPU that the host holds back. */
#define BRIEFLY " --mode kernel --time 1ms --timeout 30 --format json"

/* Ends the test unless the run succeeds. */
#define MEASURE(format, ...)                                                    \
	({                                                                      \
		struct tool_run *ran = tool_run(format BRIEFLY, ##__VA_ARGS__); \
		ASSERT_EQ(0, ran->status)                                       \
		TH_LOG("%s", ran->err);                                         \
		ASSERT_NE(0, tool_row_count(ran, 0));                           \
		ran;                                                            \
	})

#define MEASURE_ROW(...) tool_row(MEASURE(__VA_ARGS__), 0, 0)

#define EXPECT_SAYS(text, words) expect_says(_metadata, text, words, __LINE__)

static inline void expect_says(struct __test_metadata *_metadata, const char *text,
			       const char *words, int line)
{
	EXPECT_NE(NULL, strstr(text, words))
	TH_LOG("line %d: '%s' is not in: %s", line, words, text);
}

/* The tool fails, gives no figure, and says @words. */
#define EXPECT_REFUSED(words, format, ...)                                                \
	do {                                                                              \
		struct tool_run *ran = tool_run(format BRIEFLY, ##__VA_ARGS__);           \
		EXPECT_TRUE(ran->status == 1 || ran->status == 2);                        \
		EXPECT_FALSE(json_is_number(json_object_get(tool_row(ran, 0, 0), "ns"))); \
		EXPECT_SAYS(ran->err, words);                                             \
	} while (0)

/* The harness compares only integers, and would round a figure down. */
#define EXPECT_FIELD(wanted, row, name) expect_field(_metadata, wanted, row, name, __LINE__)

static inline void expect_field(struct __test_metadata *_metadata, double wanted, const json_t *row,
				const char *name, int line)
{
	EXPECT_TRUE(field_number(row, name) == wanted)
	TH_LOG("line %d: %s is %g, not %g", line, name, field_number(row, name), wanted);
}

#endif
