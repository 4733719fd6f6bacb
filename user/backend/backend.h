/* SPDX-License-Identifier: GPL-2.0 */
/* The engine, in the module or in this process, behind the calls of uapi/kaliper.h. */
#ifndef KALIPER_BACKEND_H
#define KALIPER_BACKEND_H

#include "session.h"

struct backend {
	int fd; /* of the module, or -1 in user mode */
	bool unload; /* the module came from beside the tool, and goes when it does */
	char *why_user; /* why the module is not used, and what to do; NULL if that was asked for */
	struct kaliper_session session;
	struct kaliper_info info;
};

/* The --mode of every command that opens a backend, as a struct option_spec. */
#define BACKEND_MODE_OPTION                                                             \
	{                                                                               \
		.name = "mode", .metavar = "MODE",                                      \
		.help = "auto uses the module if it can; kernel never falls back",      \
		.fallback = "auto", .choices = KALIPER_WORDS("auto", "kernel", "user"), \
	}

/* @mode is auto, kernel or user. Returns an enum status; backend_close() is due either way. */
int backend_open(struct backend *backend, const char *mode);
void backend_close(struct backend *backend);

static inline const char *backend_mode(const struct backend *backend)
{
	return backend->fd >= 0 ? "kernel" : "user";
}

/* Returns 0 or a negative errno. */
int backend_call(struct backend *backend, unsigned int command, void *request);

#endif
