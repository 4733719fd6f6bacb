/* SPDX-License-Identifier: GPL-2.0 */
/* Saved results, which are read as coming from anyone. */
#ifndef KALIPER_DOCUMENT_H
#define KALIPER_DOCUMENT_H

#include <jansson.h>

/*
 * Reads and checks the file @path, or standard input for "-". On failure it
 * returns NULL, and in @problem a new message that names the file and the cause.
 */
json_t *document_read(const char *path, char **problem);

#endif
