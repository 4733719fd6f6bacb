/* SPDX-License-Identifier: GPL-2.0 */
/* A file to save to: checked before the run, and replaced whole or not at all after it. */
#ifndef KALIPER_TARGET_H
#define KALIPER_TARGET_H

#include <stdbool.h>
#include <stddef.h>

struct target {
	char *name; /* as typed, with %h filled in */
	char *path; /* absolute, with no symbolic links */
	bool stream; /* a device or a pipe, which is written in place */
};

/* Changes nothing. Returns an enum status; target_close() is due either way. */
int target_open(struct target *target, const char *pattern);
bool target_is_file(const struct target *target, const char *path);

/* Returns an enum status. */
int target_save(const struct target *target, const char *data, size_t size);
void target_close(struct target *target);

/* Returns 0 or a negative errno. */
int write_all(int fd, const char *data, size_t size);

#endif
