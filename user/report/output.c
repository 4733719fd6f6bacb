// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "report/output.h"
#include "report/render.h"
#include "report/target.h"

static void json_render(const struct screen *screen, const json_t *document)
{
	json_dumpf(document, screen->out,
		   JSON_INDENT(1) | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(STORED_DIGITS));
	fputc('\n', screen->out);
}

static const struct format {
	const char *name, *extension;
	void (*render)(const struct screen *screen, const json_t *document);
} formats[] = {
	{ "text", ".txt", text_render },
	{ "csv", ".csv", csv_render },
	{ "json", ".json", json_render },
	{ "html", ".html", html_render },
	{},
};

const struct option_spec output_options[] = {
	{
		.name = "format",
		.metavar = "FORMAT",
		.help = "format of standard output",
		.fallback = "text",
		.choices = (const char *const[]){ "text", "csv", "json", "html", NULL },
	},
	{
		.name = "output",
		.metavar = "FILE",
		.help = "also save to a .json, .csv, .html or .txt file; %h is the host name",
		.letter = 'o',
		.repeats = true,
	},
	{},
};

struct output_file {
	struct target target;
	const struct format *format;
};

struct outputs {
	const struct format *format;
	size_t count;
	struct output_file files[];
};

/* By its name or by its extension. */
static const struct format *format_find(const char *word)
{
	for (const struct format *format = formats; format->name; format++)
		if (!strcasecmp(word, format->name) || !strcasecmp(word, format->extension))
			return format;
	return NULL;
}

static int file_add(struct outputs *outputs, const struct invocation *call, const char *pattern)
{
	struct output_file *file = &outputs->files[outputs->count++];
	int status;

	file->format = format_find(strrchr(pattern, '.') ?: "");
	if (!file->format)
		return fail(
			STATUS_USAGE,
			"cannot tell the format of '%s': end its name in .json, .csv, .html or .txt",
			pattern);
	status = target_open(&file->target, pattern);
	if (status || file->target.stream)
		return status;

	for (size_t i = 0; i < call->operand_count; i++)
		if (target_is_file(&file->target, strcmp(call->operands[i], "-") ?
							  call->operands[i] :
							  "/proc/self/fd/0"))
			return fail(STATUS_USAGE, "%s is an input too; save under another name",
				    file->target.name);
	for (const struct output_file *other = outputs->files; other < file; other++)
		if (other->format != file->format &&
		    target_is_file(&file->target, other->target.path))
			return fail(STATUS_USAGE, "%s and %s are the same file", other->target.name,
				    file->target.name);
	return STATUS_OK;
}

int outputs_open(struct outputs **opened, const struct invocation *call)
{
	const char *name = option_value(call, "format");
	const struct format *format = format_find(name);
	struct outputs *outputs;
	int status = STATUS_OK;

	*opened = NULL;
	if (!format)
		return fail(STATUS_USAGE, "--format: '%s' is not text, csv, json or html", name);
	outputs = must(calloc(1, sizeof(*outputs) + call->given_count * sizeof(*outputs->files)));
	outputs->format = format;
	for (size_t i = 0; i < call->given_count && !status; i++)
		if (!strcmp(call->given[i].spec->name, "output"))
			status = file_add(outputs, call, call->given[i].value);
	if (status) {
		outputs_close(outputs);
		return status;
	}

	*opened = outputs;
	return STATUS_OK;
}

static char *render(const struct format *format, const json_t *document, int fd, size_t *size)
{
	char *data;
	struct screen screen = screen_for(must(open_memstream(&data, size)), fd);
	bool complete;

	format->render(&screen, document);
	complete = !ferror(screen.out);
	return must(!fclose(screen.out) && complete ? data : NULL);
}

int outputs_print(struct outputs *outputs, json_t *document)
{
	size_t size;
	char *data = render(outputs->format, document, STDOUT_FILENO, &size);
	int err;

	progress_show(NULL);
	fflush(stdout);
	err = write_all(STDOUT_FILENO, data, size);
	free(data);
	if (err && err != -EPIPE)
		return fail(STATUS_FAILED, "cannot write to standard output: %s", strerror(-err));
	return STATUS_OK;
}

int outputs_write(struct outputs *outputs, json_t *document)
{
	int status = STATUS_OK;

	/* Files come first, as a pager can hold up standard output for good. */
	for (size_t i = 0; i < outputs->count; i++) {
		size_t size;
		char *data = render(outputs->files[i].format, document, -1, &size);

		status = target_save(&outputs->files[i].target, data, size) ?: status;
		free(data);
	}
	return outputs_print(outputs, document) ?: status;
}

void outputs_spare_existing(struct outputs *outputs)
{
	size_t kept = 0;

	for (size_t i = 0; i < outputs->count; i++) {
		struct target *target = &outputs->files[i].target;
		struct stat is;

		if (!target->stream && !stat(target->path, &is) && is.st_size) {
			notice("%s is left as it was, since the run failed", target->name);
			target_close(target);
		} else {
			outputs->files[kept++] = outputs->files[i];
		}
	}
	outputs->count = kept;
}

void outputs_close(struct outputs *outputs)
{
	for (size_t i = 0; outputs && i < outputs->count; i++)
		target_close(&outputs->files[i].target);
	free(outputs);
}
