// SPDX-License-Identifier: GPL-2.0
/* The rows of all results as one table, under the union of their columns. */
#include <stdlib.h>
#include <string.h>

#include "report/render.h"

static void text_write(FILE *out, const char *text)
{
	char *safe = controls_remove(must(strdup(text)));
	/* Some spreadsheets part fields at a semicolon. */
	bool quoted = strpbrk(safe, "\",;");
	char lead = safe[strspn(safe, " ")];

	fputs(quoted ? "\"" : "", out);
	/* A spreadsheet would take the field for a formula. */
	if (lead && strchr("=+-@", lead))
		fputc('\'', out);
	for (const char *c = safe; *c; c++) {
		if (*c == '"')
			fputc('"', out);
		fputc(*c, out);
	}
	fputs(quoted ? "\"" : "", out);
	free(safe);
}

static void field_write(FILE *out, const json_t *value)
{
	if (json_is_string(value))
		text_write(out, json_string_value(value));
	else if (json_is_integer(value))
		fprintf(out, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
	else if (json_is_real(value))
		fprintf(out, "%.*g", STORED_DIGITS, json_real_value(value));
	else if (json_is_boolean(value))
		fputs(json_is_true(value) ? "true" : "false", out);
}

static void phases_flatten(json_t *fields, const char *parent, const json_t *phases)
{
	static const char *const measures[] = { "ns", "bytes", NULL };
	const json_t *phase;
	size_t i;

	json_array_foreach(phases, i, phase) {
		char *path = text_format("%s/%s", parent, member_text(phase, "name"));

		for (const char *const *measure = measures; *measure; measure++) {
			char *name = text_format("%s/%s", path, *measure);

			if (member(phase, *measure))
				json_object_set(fields, name, member(phase, *measure));
			free(name);
		}
		phases_flatten(fields, path, member(phase, "children"));
		free(path);
	}
}

/* The fields of a row that its result's columns do not list. */
static json_t *extra_fields(const json_t *row)
{
	json_t *fields = must(json_object());

	if (member(row, "stable"))
		json_object_set(fields, "stable", member(row, "stable"));
	if (member(row, "error"))
		json_object_set(fields, "error", member(row, "error"));
	phases_flatten(fields, "phases", member(row, "phases"));
	return fields;
}

/* An object keeps its keys in the order in which they first came. */
static json_t *header_make(const json_t *results)
{
	json_t *header = must(json_pack("{snsn}", "probe", "mode"));
	const json_t *result, *item;
	size_t r, i;

	json_array_foreach(results, r, result)
		json_array_foreach(member(result, "columns"), i, item)
			json_object_set_new(header, member_text(item, "name"), json_null());
	json_array_foreach(results, r, result)
		json_array_foreach(member(result, "rows"), i, item)
			json_object_update_new(header, extra_fields(item));
	return header;
}

static void record_write(FILE *out, json_t *header, const json_t *result, const json_t *row)
{
	json_t *extras = extra_fields(row);
	const json_t *unused;
	const char *name;
	size_t place = 0;

	json_object_foreach(header, name, unused) {
		fputs(place ? "," : "", out);
		field_write(out, member(place++ < 2 ? result : row, name) ?: member(extras, name));
	}
	fputc('\n', out);
	json_decref(extras);
}

void csv_render(const struct screen *screen, const json_t *document)
{
	const json_t *results = member(document, "results"), *result, *item;
	json_t *header = header_make(results);
	const char *name;
	size_t r, i = 0;

	json_object_foreach(header, name, item) {
		fputs(i++ ? "," : "", screen->out);
		text_write(screen->out, name);
	}
	fputc('\n', screen->out);
	json_array_foreach(results, r, result)
		json_array_foreach(member(result, "rows"), i, item)
			record_write(screen->out, header, result, item);
	json_decref(header);
}
