/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Runs the tool under test: $KALIPER, or else the one beside the test program.
 * Each test is a process of its own, so nothing returned here needs freeing.
 * Where the test's own plumbing fails, these functions abort it.
 */
#ifndef KALIPER_SELFTESTS_TOOL_H
#define KALIPER_SELFTESTS_TOOL_H

#include <jansson.h>
#include <stdbool.h>
#include <sys/types.h>

#include "message.h"

struct tool_run {
	pid_t pid;
	int status; /* the exit status, or minus the signal that killed it */
	char *out;
	char *err;
	json_t *json; /* standard output, or NULL if that is not JSON */
	int out_fd;
	int err_fd;
};

/* A shell reads the arguments, so quotes and redirections work. */
__printf(1, 2) struct tool_run *tool_run(const char *format, ...);

/* The same in two steps, so that a test can signal @pid in between. */
__printf(1, 2) struct tool_run *tool_start(const char *format, ...);
void tool_wait(struct tool_run *run);

/* Result @result, and its row @row; NULL if there is none. */
json_t *tool_result(const struct tool_run *run, size_t result);
json_t *tool_row(const struct tool_run *run, size_t result, size_t row);
size_t tool_row_count(const struct tool_run *run, size_t result);

/* For an absent object, or a field that is absent or of another type: NaN, "" and false. */
double field_number(const json_t *object, const char *name);
const char *field_string(const json_t *object, const char *name);
bool field_true(const json_t *object, const char *name);

bool module_present(void);

/* Skips the calling test without the module. A guest counts that skip as a failure. */
#define REQUIRE_MODULE()                                                  \
	do {                                                              \
		if (!module_present())                                    \
			SKIP(return, "the kaliper module is not loaded"); \
	} while (0)

const char *tool_path(void);

/* A file in the test program's directory, such as the test-only DMA provider. */
char *beside_test(const char *name);

/* A file of selftests/data. */
char *fixture_path(const char *name);

/* A directory that is empty when the test starts and gone when the program ends. */
const char *scratch_dir(void);
char *scratch_path(const char *name);

/* The whole of a file, or NULL if it cannot be opened. */
char *file_read(const char *path);

/* Replaces a file's contents. Returns 0 or a negative errno, as sysfs gives it. */
int file_write(const char *path, const char *text);

#endif
