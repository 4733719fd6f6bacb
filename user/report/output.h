/* SPDX-License-Identifier: GPL-2.0 */
/* Where a result document goes: standard output, and the files of -o. */
#ifndef KALIPER_OUTPUT_H
#define KALIPER_OUTPUT_H

#include <jansson.h>

#include "cli/command.h"

#define RESULT_FORMAT 1

struct outputs;

/* --format and --output, for the option groups of a command. */
extern const struct option_spec output_options[];

/*
 * Checks the format and that every file can be written, and changes no file.
 * Returns an enum status, as does outputs_write().
 */
int outputs_open(struct outputs **outputs, const struct invocation *call);

/* Prints @document and saves it; each file is replaced whole or not at all. */
int outputs_write(struct outputs *outputs, json_t *document);

/* Prints @document and leaves the files alone. */
int outputs_print(struct outputs *outputs, json_t *document);

/* After a failed run: drops the files that already hold something. */
void outputs_spare_existing(struct outputs *outputs);

void outputs_close(struct outputs *outputs);

#endif
