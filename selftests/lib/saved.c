// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "saved.h"

int occurrences(const char *text, const char *part)
{
	int count = 0;

	for (; (text = strstr(text, part)); text++)
		count++;
	return count;
}

bool contains(const char *text, const char *part)
{
	if (text && strstr(text, part))
		return true;
	fprintf(stderr, "no \"%s\" in:\n%.4000s\n", part, text ?: "(nothing)");
	return false;
}

bool refused(const struct tool_run *run, const char *cause)
{
	return contains(run->err, cause) && run->status == STATUS_USAGE && !*run->out &&
	       occurrences(run->err, "\n") == 1;
}

json_t *layouts_with(const char *json_text)
{
	const char *rest = must(file_read(fixture_path("layouts.json"))), *mark;
	char *text;
	size_t size;
	FILE *out = must(open_memstream(&text, &size));

	for (; (mark = strstr(rest, "TEXT")); rest = mark + strlen("TEXT"))
		fprintf(out, "%.*s%s", (int)(mark - rest), rest, json_text);
	fputs(rest, out);
	fclose(out);
	return must(json_loads(text, 0, NULL));
}

json_t *saved_result(const json_t *document, size_t result)
{
	return json_array_get(json_object_get(document, "results"), result);
}

json_t *saved_row(const json_t *document, size_t result, size_t row)
{
	return json_array_get(json_object_get(saved_result(document, result), "rows"), row);
}

void save_as(const char *name, const json_t *document)
{
	if (chdir(scratch_dir()) || json_dump_file(document, name, JSON_INDENT(1))) {
		perror(name);
		abort();
	}
}
