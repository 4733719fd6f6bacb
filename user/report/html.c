// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "report/html.h"
#include "report/render.h"

/* A longer table starts folded under its chart. */
#define OPEN_ROWS_MAX 10

static void escaped_write(FILE *out, const char *text)
{
	char *safe = controls_remove(must(strdup(text)));

	for (const char *c = safe; *c; c++) {
		if (strchr("&<>\"'", *c))
			fprintf(out, "&#%d;", *c);
		else
			fputc_unlocked(*c, out);
	}
	free(safe);
}

void html_printf(FILE *out, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	for (const char *c = format; *c; c++) {
		if (*c != '%' || *++c == '%') {
			fputc_unlocked(*c, out);
		} else if (*c == 's') {
			escaped_write(out, va_arg(args, const char *));
		} else if (*c == 'd') {
			fprintf(out, "%d", va_arg(args, int));
		} else {
			fprintf(out, "%.2f", va_arg(args, double));
			c = strchr(c, 'f');
		}
	}
	va_end(args);
}

char *html_tip(const struct table *table, const json_t *row, const struct column *figure)
{
	char *label = row_label(row, &table->axes), *tip;
	struct estimate e = row_estimate(row, figure);
	char *interval = text_format(" (%s to %s)", number_text(e.low, figure->unit),
				     number_text(e.high, figure->unit));

	if (row_failed(row))
		tip = text_format("%s: %s", label, member_text(row, "error"));
	else
		tip = text_format("%s: %s %s%s%s", label, cell_text(row, figure), figure->heading,
				  e.bounded ? interval : "",
				  figure_unstable(row, figure) ? ", unstable" : "");
	free(interval);
	free(label);
	return tip;
}

static bool charts_write(FILE *out, const struct table *table);

/* Rows with no place on the curves get charts of their own. */
static void unswept_write(FILE *out, const struct table *table, const struct column *sweep)
{
	json_t *part = must(json_copy((json_t *)table->json));
	struct table *rest;

	json_object_set_new(part, "rows", rows_select(table, sweep, false));
	rest = table_open(part);
	charts_write(out, rest);
	table_close(rest);
	json_decref(part);
}

static bool charts_write(FILE *out, const struct table *table)
{
	const struct column *sweep = table_sweep(table);

	if (!table->figures.count)
		return false;
	/* Over sizes, curves show what a matrix hides; over CPUs or nodes they mean nothing. */
	if (html_grids(out, table)) {
		if (sweep && !strcmp(sweep->unit, "B"))
			html_curves(out, table, sweep);
		return true;
	}
	if (!sweep)
		return html_bars(out, table);
	if (!html_curves(out, table, sweep))
		unswept_write(out, table, sweep);
	return true;
}

static void constants_write(FILE *out, const struct table *table, enum role role)
{
	char *constants = table_constants(table, role);

	if (*constants)
		html_printf(out, "<p class=\"settings\">%s</p>\n", constants);
	free(constants);
}

static void warnings_write(FILE *out, const struct table *table, json_t *said)
{
	const json_t *item;
	size_t i;

	json_array_foreach(member(table->json, "notices"), i, item)
		if (first_mention(said, value_text(item, "")))
			html_printf(out, "<p class=\"notice\">%s</p>\n", value_text(item, ""));
	json_array_foreach(table->rows, i, item) {
		char *label = row_failed(item) ? row_label(item, &table->axes) : NULL;

		if (label)
			html_printf(out, "<p class=\"notice failed\">Failed%s%s: %s</p>\n",
				    *label ? " at " : "", label, member_text(item, "error"));
		free(label);
	}
}

static void summary_write(FILE *out, const json_t *summary)
{
	struct table *table = table_open(summary);

	if (json_array_size(table->rows)) {
		html_printf(out, "<h3>%s</h3>\n",
			    member_text(summary, member(summary, "title") ? "title" : "name"));
		constants_write(out, table, ROLE_PARAMETER);
		html_table(out, table);
	}
	table_close(table);
}

static void result_write(FILE *out, const json_t *result, int number, json_t *said)
{
	struct table *table = table_open(result);
	int rows = (int)json_array_size(table->rows);
	const json_t *summary;
	bool charted;
	size_t i;

	html_printf(out, "<section id=\"result%d\">\n<h2>%s <span>%s</span>", number,
		    member_text(result, "probe"), member_text(result, "title"));
	if (member(result, "mode"))
		html_printf(out, " <em>%s mode</em>", member_text(result, "mode"));
	html_printf(out, "</h2>\n");
	constants_write(out, table, ROLE_PARAMETER);
	warnings_write(out, table, said);
	charted = charts_write(out, table);
	html_phases(out, table);
	json_array_foreach(member(result, "summaries"), i, summary)
		summary_write(out, summary);

	html_printf(out, "<details%s><summary>%d row%s</summary>\n",
		    charted && rows > OPEN_ROWS_MAX ? "" : " open", rows, rows == 1 ? "" : "s");
	html_table(out, table);
	constants_write(out, table, ROLE_EVIDENCE);
	html_printf(out, "</details>\n</section>\n");
	table_close(table);
}

static void pairs_write(FILE *out, const json_t *pairs, const char *heading, const char *term,
			const char *meaning)
{
	const json_t *pair;
	size_t i;

	if (!json_array_size(pairs))
		return;
	html_printf(out, "<section><h2>%s</h2>\n<dl class=\"%s\">\n", heading, term);
	json_array_foreach(pairs, i, pair)
		html_printf(out, "<dt>%s</dt><dd>%s</dd>\n", member_text(pair, term),
			    member_text(pair, meaning));
	html_printf(out, "</dl></section>\n");
}

static void machine_write(FILE *out, const json_t *document)
{
	static const char *const run_facts[] = { "command", "started", "seconds", "seed",
						 "version" };
	json_t *facts = machine_facts(member(document, "machine"));
	const json_t *value;
	const char *label;

	html_printf(out, "<section id=\"machine\"><h2>%s</h2>\n<dl>\n",
		    json_object_size(facts) ? "Machine and run" : "Run");
	for (size_t i = 0; i < ARRAY_SIZE(run_facts); i++)
		json_object_set(facts, run_facts[i], member(document, run_facts[i]));
	json_object_foreach(facts, label, value)
		html_printf(out, "<dt>%s</dt><dd>%s</dd>\n", label, value_text(value, ""));
	html_printf(out, "</dl></section>\n");
	json_decref(facts);
}

static void contents_write(FILE *out, const json_t *results)
{
	const char *last = "";
	const json_t *result;
	size_t i;

	if (json_array_size(results) < 2)
		return;
	html_printf(out, "<nav>");
	json_array_foreach(results, i, result) {
		if (strcmp(last, member_text(result, "probe")))
			html_printf(out, "<a href=\"#result%d\">%s</a> ", (int)i + 1,
				    member_text(result, "probe"));
		last = member_text(result, "probe");
	}
	html_printf(out, "</nav>\n");
}

static void head_write(FILE *out, const json_t *document)
{
	const char *host = member_text(member(document, "machine"), "host");
	const char *kind = member(document, "overview") ? "survey" : "report";
	char *machine = machine_line(member(document, "machine"));

	kind = member(document, "conclusion") ? "comparison" : kind;
	html_printf(out,
		    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
		    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
		    "<meta http-equiv=\"Content-Security-Policy\" "
		    "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
		    "<title>kaliper %s%s%s</title>\n",
		    kind, *host ? ": " : "", host);
	fprintf(out, "<style>\n%s</style>\n</head>\n", html_style);
	html_printf(out, "<body>\n<header><h1>kaliper <span>%s</span></h1>\n<p>%s</p>\n", kind,
		    *machine ? machine : member_text(document, "conclusion"));
	contents_write(out, member(document, "results"));
	html_printf(out, "</header>\n<main>\n");
	if (json_is_true(member(document, "interrupted")))
		html_printf(out, "<p class=\"notice\">" NOTE_INTERRUPTED "</p>\n");
	free(machine);
}

void html_render(const struct screen *screen, const json_t *document)
{
	json_t *said = must(json_object());
	FILE *out = screen->out;
	const json_t *result;
	size_t i;

	head_write(out, document);
	pairs_write(out, member(document, "overview"), "Overview", "label", "text");
	pairs_write(out, member(document, "doubts"), "What makes these figures doubtful", "cause",
		    "remedy");
	json_array_foreach(member(document, "results"), i, result)
		result_write(out, result, (int)i + 1, said);
	json_decref(said);
	machine_write(out, document);
	html_printf(out, "</main>\n<footer>Bands, whiskers and &plusmn; are 95%% intervals. "
			 "A hollow point, a hatched bar or ~ marks a figure that " NOTE_UNSTABLE
			 ". " NOTE_RATE " K, M and G are powers of 1024.</footer>\n"
			 "</body>\n</html>\n");
}
