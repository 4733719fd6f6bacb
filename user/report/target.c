// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "message.h"
#include "report/target.h"

#define LINKS_MAX 40

static char *pattern_expand(const char *pattern)
{
	struct utsname system;
	char *name;
	size_t size;
	FILE *out = must(open_memstream(&name, &size));

	uname(&system);
	for (const char *c = pattern; *c; c++) {
		if (c[0] == '%' && (c[1] == 'h' || c[1] == '%'))
			fputs(*++c == 'h' ? system.nodename : "%", out);
		else
			fputc(*c, out);
	}
	fclose(out);
	return must(name);
}

/* The path of @name in the directory that holds @path. */
static char *path_beside(const char *path, const char *name)
{
	const char *slash = strrchr(path, '/');

	return text_format("%.*s%s", slash ? (int)(slash - path + 1) : 0, path, name);
}

/* Like realpath(), but the file, or the one that a link names, need not exist yet. */
static char *path_resolve(const char *name)
{
	char *path = must(strdup(name)), *folder, *resolved = NULL;
	char link[PATH_MAX], real[PATH_MAX];
	ssize_t length;

	for (int i = 0; i < LINKS_MAX; i++) {
		char *next;

		length = readlink(path, link, sizeof(link) - 1);
		if (length < 0)
			break;
		link[length] = '\0';
		next = *link == '/' ? must(strdup(link)) : path_beside(path, link);
		free(path);
		path = next;
	}
	folder = path_beside(path, ".");
	if (realpath(folder, real))
		resolved = text_format("%s/%s", real, basename(path));
	free(folder);
	free(path);
	return resolved;
}

/* The new contents go to a file beside the target first. Returns its descriptor or -errno. */
static int draft_create(const struct target *target, char **draft)
{
	int fd;

	*draft = path_beside(target->path, ".kaliper-XXXXXX");
	fd = mkostemp(*draft, O_CLOEXEC);
	return fd < 0 ? -errno : fd;
}

static int target_check(struct target *target)
{
	struct stat file;
	bool exists = !stat(target->name, &file);
	char *draft;
	int fd;

	if (!exists && errno != ENOENT)
		return -errno;
	if (exists && S_ISDIR(file.st_mode))
		return -EISDIR;
	if (exists && (S_ISBLK(file.st_mode) || S_ISSOCK(file.st_mode)))
		return -ENOTSUP;
	if (exists && access(target->name, W_OK))
		return -errno;
	target->stream = exists && !S_ISREG(file.st_mode);
	target->path = target->stream ? must(strdup(target->name)) : path_resolve(target->name);
	if (!target->path)
		return -errno;
	if (target->stream)
		return 0;

	fd = draft_create(target, &draft);
	if (fd >= 0) {
		unlink(draft);
		close(fd);
	}
	free(draft);
	return fd < 0 ? fd : 0;
}

int target_open(struct target *target, const char *pattern)
{
	int err;

	*target = (struct target){ .name = pattern_expand(pattern) };
	err = target_check(target);
	if (err && target->path)
		return fail(STATUS_USAGE,
			    "cannot write %s: cannot create a file in its directory: %s",
			    target->name, strerror(-err));
	if (err)
		return fail(STATUS_USAGE, "cannot write %s: %s", target->name, strerror(-err));
	return STATUS_OK;
}

bool target_is_file(const struct target *target, const char *path)
{
	struct stat own, other;

	if (stat(target->path, &own) || stat(path, &other))
		return !strcmp(target->path, path);
	return own.st_dev == other.st_dev && own.st_ino == other.st_ino;
}

int write_all(int fd, const char *data, size_t size)
{
	while (size) {
		ssize_t written = write(fd, data, size);

		if (written < 0 && errno != EINTR)
			return -errno;
		if (written > 0) {
			data += written;
			size -= written;
		}
	}
	return 0;
}

/* A draft takes over the owner and mode of the file that it replaces, as far as it may. */
static void draft_inherit(int fd, const char *path)
{
	mode_t mask = umask(0);
	struct stat old;

	umask(mask);
	if (stat(path, &old))
		fchmod(fd, 0666 & ~mask);
	else if (!fchown(fd, old.st_uid, old.st_gid) || !fchown(fd, -1, old.st_gid))
		fchmod(fd, old.st_mode & 0777);
	else
		fchmod(fd, old.st_mode & 0707);
}

static int draft_fill(int fd, const char *data, size_t size)
{
	int err = write_all(fd, data, size);

	if (!err && fsync(fd))
		err = -errno;
	if (close(fd) && !err)
		err = -errno;
	return err;
}

static int save_failed(const struct target *target, int err)
{
	return fail(STATUS_FAILED, "cannot write %s: %s", target->name, strerror(-err));
}

static int file_replace(const struct target *target, const char *data, size_t size)
{
	int status = STATUS_OK;
	char *draft;
	int fd = draft_create(target, &draft);
	int err = fd;

	if (fd >= 0) {
		draft_inherit(fd, target->path);
		err = draft_fill(fd, data, size);
		if (err)
			unlink(draft);
	}
	if (err)
		status = save_failed(target, err);
	else if (rename(draft, target->path))
		status = fail(STATUS_FAILED, "cannot replace %s: %s; the results are in %s",
			      target->name, strerror(errno), draft);
	free(draft);
	return status;
}

static int stream_write(const struct target *target, const char *data, size_t size)
{
	int fd = open(target->path, O_WRONLY | O_CLOEXEC | O_NOCTTY);
	int err = fd < 0 ? -errno : write_all(fd, data, size);

	if (fd >= 0)
		close(fd);
	return err ? save_failed(target, err) : STATUS_OK;
}

int target_save(const struct target *target, const char *data, size_t size)
{
	sigset_t all, before;
	int status;

	if (target->stream)
		return stream_write(target, data, size);

	/* A signal now would leave the draft behind. */
	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, &before);
	status = file_replace(target, data, size);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	return status;
}

void target_close(struct target *target)
{
	free(target->name);
	free(target->path);
}
