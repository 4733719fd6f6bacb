// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <string.h>

#include "measure/ledger.h"

struct ledger ledger_new(void)
{
	return (struct ledger){ .columns = json_object(), .rows = json_array() };
}

void ledger_add_row(struct ledger *ledger)
{
	ledger->row = json_object();
	json_array_append_new(ledger->rows, ledger->row);
}

void ledger_set(struct ledger *ledger, const char *name, const char *unit, enum role role,
		json_t *value)
{
	const char *better = role != ROLE_FIGURE ? NULL : strcmp(unit, "ns") ? "higher" : "lower";

	if (!json_object_get(ledger->columns, name))
		json_object_set_new(ledger->columns, name,
				    json_pack("{s:s, s:s, s:s, s:s*}", "name", name, "unit", unit,
					      "role", role_names[role], "better", better));
	json_object_set_new(ledger->row, name, value ?: json_null());
}

json_t *ledger_number(double number)
{
	if (!isfinite(number))
		return json_null();
	return number == floor(number) && fabs(number) < 0x1p53 ? json_integer((json_int_t)number) :
								  json_real(number);
}

json_t *ledger_finish(struct ledger *ledger, json_t *table)
{
	json_t *columns = json_array(), *column;
	const char *name;

	json_object_foreach(ledger->columns, name, column) {
		json_array_append(columns, column);
		for (size_t i = 0; i < json_array_size(ledger->rows); i++) {
			if (!json_object_get(json_array_get(ledger->rows, i), name))
				json_object_set_new(json_array_get(ledger->rows, i), name,
						    json_null());
		}
	}
	json_decref(ledger->columns);
	json_object_set_new(table, "columns", columns);
	json_object_set_new(table, "rows", ledger->rows);
	return table;
}
