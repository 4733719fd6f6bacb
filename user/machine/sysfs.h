/* SPDX-License-Identifier: GPL-2.0 */
/* Small files of /sys and /proc, named by a printf format. */
#ifndef KALIPER_SYSFS_H
#define KALIPER_SYSFS_H

#include "message.h"

/* The first line, which the caller frees, or NULL. */
__printf(1, 2) char *sysfs_line(const char *format, ...);

/* The number that the file starts with, or @otherwise. */
__printf(2, 3) unsigned long long sysfs_number(unsigned long long otherwise, const char *format,
					       ...);

/* The number after @key on the line that starts with it, or @otherwise. */
__printf(3, 4) unsigned long long sysfs_field(unsigned long long otherwise, const char *key,
					      const char *format, ...);

/* The last part of a symbolic link's target, which the caller frees, or NULL. */
__printf(1, 2) char *sysfs_link(const char *format, ...);

#endif
