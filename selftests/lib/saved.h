/* SPDX-License-Identifier: GPL-2.0 */
/* Saved results for the tests of report, compare and output files. */
#ifndef KALIPER_SELFTESTS_SAVED_H
#define KALIPER_SELFTESTS_SAVED_H

#include <string.h>

#include "tool.h"

#define EXPECT_HAS(text, part) EXPECT_TRUE(contains(text, part))
#define EXPECT_LACKS(text, part) EXPECT_EQ(0, occurrences(text, part))

/* Logs @text if it lacks @part. */
bool contains(const char *text, const char *part);
int occurrences(const char *text, const char *part);

/* Status 2, no output, and one line that has @cause in it. */
bool refused(const struct tool_run *run, const char *cause);

/*
 * data/layouts.json, which has one result of each layout, with @json_text in
 * place of the word TEXT that stands in all its free text.
 */
json_t *layouts_with(const char *json_text);
json_t *saved_result(const json_t *document, size_t result);
json_t *saved_row(const json_t *document, size_t result, size_t row);

/* Makes the scratch directory the current one, and saves @document there. */
void save_as(const char *name, const json_t *document);

#endif
