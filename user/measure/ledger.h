/* SPDX-License-Identifier: GPL-2.0 */
/* Builds a table of a document, declaring each column as a row first uses it. */
#ifndef KALIPER_LEDGER_H
#define KALIPER_LEDGER_H

#include <jansson.h>

#include "report/table.h"

struct ledger {
	json_t *columns; /* by name */
	json_t *rows, *row;
};

struct ledger ledger_new(void);
void ledger_add_row(struct ledger *ledger);

/* Takes @value, which may be NULL for null. A column keeps its first unit and role. */
void ledger_set(struct ledger *ledger, const char *name, const char *unit, enum role role,
		json_t *value);

/* null for NAN; whole numbers stay whole. */
json_t *ledger_number(double number);

/* Puts "columns" and "rows" in @table, and returns it. Every row gets every column. */
json_t *ledger_finish(struct ledger *ledger, json_t *table);

#endif
