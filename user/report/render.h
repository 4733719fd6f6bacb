/* SPDX-License-Identifier: GPL-2.0 */
/* A result document in each format; docs/format.md describes the document. */
#ifndef KALIPER_RENDER_H
#define KALIPER_RENDER_H

#include "report/screen.h"
#include "report/value.h"

#define NOTE_UNSTABLE "did not reach the precision asked for in the time allowed"
#define NOTE_RATE "GB/s is 10^9 payload bytes a second; a copied byte counts once."
#define NOTE_INTERRUPTED "The run was interrupted; these are the rows that it finished."

void text_render(const struct screen *screen, const json_t *document);
void survey_render(const struct screen *screen, const json_t *document);
void csv_render(const struct screen *screen, const json_t *document);
void html_render(const struct screen *screen, const json_t *document);

/* Prints one {"columns", "rows"} object on standard output. A column needs only a name. */
void table_print(const json_t *table);

/* The machine in one new line of text, which is empty if nothing is known. */
char *machine_line(const json_t *machine);

/* A new object of what is known of a machine: from labels to text, in a fixed order. */
json_t *machine_facts(const json_t *machine);

#endif
