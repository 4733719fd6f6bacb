// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <libgen.h>
#include <math.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tool.h"

static char *scratch_root;
static pid_t scratch_owner;

static void insist(bool done, const char *what)
{
	if (done)
		return;
	perror(what);
	abort();
}

char *file_read(const char *path)
{
	FILE *file = fopen(path, "re");
	char *text = NULL;
	size_t size;
	FILE *copy;
	int c;

	if (!file)
		return NULL;
	copy = must(open_memstream(&text, &size));
	while ((c = getc_unlocked(file)) != EOF)
		putc_unlocked(c, copy);
	fclose(copy);
	fclose(file);
	return text;
}

int file_write(const char *path, const char *text)
{
	int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0644);
	int error;

	if (fd < 0)
		return -errno;
	error = write(fd, text, strlen(text)) < 0 ? -errno : 0;
	close(fd);
	return error;
}

char *beside_test(const char *name)
{
	char *self = must(realpath("/proc/self/exe", NULL));
	char *path = text_format("%s/%s", dirname(self), name);

	free(self);
	return path;
}

const char *tool_path(void)
{
	return getenv("KALIPER") ?: beside_test("kaliper");
}

char *fixture_path(const char *name)
{
	return text_format("%s/%s", beside_test("data"), name);
}

bool module_present(void)
{
	return !access("/dev/kaliper", R_OK | W_OK);
}

/* The harness ends each test with _exit(), so only its parent process can clean up. */
static __attribute__((__constructor__)) void scratch_create(void)
{
	scratch_root = text_format("%s/kaliper-test.XXXXXX", getenv("TMPDIR") ?: "/tmp");
	scratch_owner = getpid();
	insist(mkdtemp(scratch_root), scratch_root);
}

static int scratch_unlink(const char *path, const struct stat *status, int type, struct FTW *walk)
{
	remove(path);
	return 0;
}

static __attribute__((__destructor__)) void scratch_remove(void)
{
	if (getpid() == scratch_owner)
		nftw(scratch_root, scratch_unlink, 16, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_dir(void)
{
	static char *directory;

	if (!directory) {
		directory = text_format("%s/XXXXXX", scratch_root);
		insist(mkdtemp(directory), directory);
	}
	return directory;
}

char *scratch_path(const char *name)
{
	return text_format("%s/%s", scratch_dir(), name);
}

static __printf(1, 0) struct tool_run *tool_spawn(const char *format, va_list args)
{
	struct tool_run *run = must(calloc(1, sizeof(*run)));
	const char *tool = tool_path();
	char *arguments, *script;

	insist(vasprintf(&arguments, format, args) >= 0, "vasprintf");
	script = text_format("exec \"$0\" </dev/null %s", arguments);
	run->out_fd = memfd_create("out", MFD_CLOEXEC);
	run->err_fd = memfd_create("err", MFD_CLOEXEC);
	insist(run->out_fd >= 0 && run->err_fd >= 0, "memfd_create");

	run->pid = fork();
	insist(run->pid >= 0, "fork");
	if (!run->pid) {
		dup2(run->out_fd, STDOUT_FILENO);
		dup2(run->err_fd, STDERR_FILENO);
		/* A test that a shell put in the background inherits an ignored SIGINT. */
		signal(SIGINT, SIG_DFL);
		execl("/bin/sh", "sh", "-c", script, tool, NULL);
		_exit(127);
	}
	free(arguments);
	free(script);
	return run;
}

static char *tool_collect(int fd)
{
	char *path = text_format("/proc/self/fd/%d", fd);
	char *text = must(file_read(path));

	free(path);
	close(fd);
	return text;
}

void tool_wait(struct tool_run *run)
{
	int status;

	insist(TEMP_FAILURE_RETRY(waitpid(run->pid, &status, 0)) > 0, "waitpid");
	run->status = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
	run->out = tool_collect(run->out_fd);
	run->err = tool_collect(run->err_fd);
	run->json = json_loads(run->out, JSON_REJECT_DUPLICATES, NULL);

	/* A crash or a sanitizer's report fails the test, whatever else it goes on to check. */
	if (run->status == -SIGSEGV || run->status == -SIGABRT || run->status == -SIGILL ||
	    strstr(run->err, "Sanitizer") || strstr(run->err, "runtime error:")) {
		fprintf(stderr, "the tool ended with status %d:\n%s", run->status, run->err);
		abort();
	}
}

struct tool_run *tool_start(const char *format, ...)
{
	struct tool_run *run;
	va_list args;

	va_start(args, format);
	run = tool_spawn(format, args);
	va_end(args);
	return run;
}

struct tool_run *tool_run(const char *format, ...)
{
	struct tool_run *run;
	va_list args;

	va_start(args, format);
	run = tool_spawn(format, args);
	va_end(args);
	tool_wait(run);
	return run;
}

json_t *tool_result(const struct tool_run *run, size_t result)
{
	return json_array_get(json_object_get(run->json, "results"), result);
}

json_t *tool_row(const struct tool_run *run, size_t result, size_t row)
{
	return json_array_get(json_object_get(tool_result(run, result), "rows"), row);
}

size_t tool_row_count(const struct tool_run *run, size_t result)
{
	return json_array_size(json_object_get(tool_result(run, result), "rows"));
}

double field_number(const json_t *object, const char *name)
{
	const json_t *field = json_object_get(object, name);

	return json_is_number(field) ? json_number_value(field) : NAN;
}

const char *field_string(const json_t *object, const char *name)
{
	return json_string_value(json_object_get(object, name)) ?: "";
}

bool field_true(const json_t *object, const char *name)
{
	return json_is_true(json_object_get(object, name));
}
