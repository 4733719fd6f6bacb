// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "message.h"
#include "report/document.h"
#include "report/output.h"
#include "report/table.h"

#define FILE_MIB_MAX 256
#define FILE_SIZE_MAX ((size_t)FILE_MIB_MAX << 20)
#define READ_SIZE_MIN ((size_t)64 << 10)
#define PHASE_DEPTH_MAX 16
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* The functions that return a char * return a new text that names a fault, or NULL. */

static char *phases_check(const json_t *phases, int depth)
{
	const json_t *phase;
	char *fault = NULL;
	size_t i;

	if (phases && !json_is_array(phases))
		return text_format("its phases are not a list");
	if (phases && depth == PHASE_DEPTH_MAX)
		return text_format("its phases nest more than %d deep", PHASE_DEPTH_MAX);
	json_array_foreach(phases, i, phase) {
		if (!json_is_string(member(phase, "name")))
			return text_format("a phase has no name");
		if (member(phase, "ns") && isnan(member_number(phase, "ns")))
			return text_format("a phase's \"ns\" is not a number");
		fault = phases_check(member(phase, "children"), depth + 1);
		if (fault)
			break;
	}
	return fault;
}

static char *row_check(const json_t *row, const char *const *numeric)
{
	if (!json_is_object(row))
		return text_format("it is not an object");
	for (; *numeric; numeric++) {
		const json_t *value = member(row, *numeric);

		if (value && !json_is_number(value))
			return text_format("\"%s\" is not a number", *numeric);
	}
	if (member(row, "stable") && !json_is_boolean(member(row, "stable")))
		return text_format("\"stable\" is neither true nor false");
	if (member(row, "error") && !json_is_string(member(row, "error")))
		return text_format("\"error\" is not text");
	return phases_check(member(row, "phases"), 0);
}

static char *fault_within(const char *part, size_t index, char *fault)
{
	char *placed = text_format("%s %zu: %s", part, index + 1, fault);

	free(fault);
	return placed;
}

static char *table_check(const json_t *table)
{
	const json_t *columns = member(table, "columns"), *rows = member(table, "rows"), *item;
	const char *numeric[COLUMNS_MAX + 1] = {};
	size_t count = 0, i;

	if (!json_is_array(columns) || !json_is_array(rows))
		return text_format("it has no list of \"%s\"",
				   json_is_array(rows) ? "columns" : "rows");
	if (json_array_size(columns) > COLUMNS_MAX)
		return text_format("it has more than %d columns", COLUMNS_MAX);
	json_array_foreach(columns, i, item) {
		const char *better = member_text(item, "better");
		enum role role = role_parse(item);

		if (!*member_text(item, "name"))
			return text_format("column %zu has no name", i + 1);
		if (*better && strcmp(better, "lower") && strcmp(better, "higher"))
			return text_format("column %zu: \"better\" is not lower or higher", i + 1);
		if (role == ROLE_FIGURE || role == ROLE_BOUND)
			numeric[count++] = member_text(item, "name");
	}
	json_array_foreach(rows, i, item) {
		char *fault = row_check(item, numeric);

		if (fault)
			return fault_within("row", i, fault);
	}
	return NULL;
}

static char *result_check(const json_t *result)
{
	const json_t *summary;
	size_t i;

	if (!*member_text(result, "probe"))
		return text_format("it names no probe");
	json_array_foreach(member(result, "summaries"), i, summary) {
		char *fault = table_check(summary);

		if (fault)
			return fault_within("summary", i, fault);
	}
	return table_check(result);
}

static char *document_check(const json_t *document)
{
	double format = member_number(document, "format");
	const json_t *result;
	size_t i;

	if (format > RESULT_FORMAT)
		return text_format(
			"its format %g is newer than format %d, which this kaliper reads", format,
			RESULT_FORMAT);
	if (format != RESULT_FORMAT)
		return text_format("not a kaliper result: it has no \"format\": %d", RESULT_FORMAT);
	if (!json_is_array(member(document, "results")))
		return text_format("not a kaliper result: it has no list of \"results\"");
	json_array_foreach(member(document, "results"), i, result) {
		char *fault = result_check(result);

		if (fault)
			return fault_within("result", i, fault);
	}
	return NULL;
}

static char *document_parse(const char *data, size_t size, json_t **document)
{
	size_t mark = strlen(BYTE_ORDER_MARK);
	json_error_t error;

	if (size < mark || memcmp(data, BYTE_ORDER_MARK, mark) != 0)
		mark = 0;
	if (size == mark)
		return text_format("it is empty");
	*document = json_loadb(data + mark, size - mark, JSON_REJECT_DUPLICATES, &error);
	if (*document)
		return document_check(*document);
	if ((size_t)error.position >= size - mark && data[mark] == '{' &&
	    json_error_code(&error) != json_error_end_of_input_expected)
		return text_format("it is truncated: the JSON breaks off in line %d", error.line);
	return text_format("not JSON as saved by -o FILE.json: line %d: %s", error.line,
			   error.text);
}

/* Returns the size read, or a negative errno. */
static ssize_t contents_read(int fd, char **data)
{
	size_t size = 0, room;
	struct stat file;

	if (fstat(fd, &file))
		return -errno;
	if (file.st_size > (off_t)FILE_SIZE_MAX)
		return -EFBIG;
	room = file.st_size + READ_SIZE_MIN;
	*data = must(malloc(room));
	while (size <= FILE_SIZE_MAX) {
		ssize_t got = read(fd, *data + size, room - size);

		if (got <= 0)
			return got ? -errno : (ssize_t)size;
		size += got;
		if (size == room) {
			room = room < FILE_SIZE_MAX / 2 ? 2 * room : FILE_SIZE_MAX + READ_SIZE_MIN;
			*data = must(realloc(*data, room));
		}
	}
	return -EFBIG;
}

json_t *document_read(const char *path, char **problem)
{
	bool piped = !strcmp(path, "-");
	int fd = piped ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
	json_t *document = NULL;
	char *data = NULL, *fault;
	ssize_t size = fd < 0 ? -errno : contents_read(fd, &data);

	if (fd >= 0 && !piped)
		close(fd);
	if (size == -EFBIG)
		fault = text_format("it is larger than the limit of %d MiB", FILE_MIB_MAX);
	else if (size < 0 || !data)
		fault = text_format("%s", strerror((int)-size));
	else
		fault = document_parse(data, size, &document);
	free(data);
	if (!fault)
		return document;

	*problem = text_format("%s: %s", piped ? "standard input" : path, fault);
	free(fault);
	json_decref(document);
	return NULL;
}
