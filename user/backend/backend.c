// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <sys/ioctl.h>

#include "backend/backend.h"
#include "backend/loader.h"
#include "clock.h"
#include "message.h"

int backend_call(struct backend *backend, unsigned int command, void *request)
{
	if (backend->fd < 0)
		return (int)kaliper_session_call(&backend->session, command, request);
	return ioctl(backend->fd, command, request) ? -errno : 0;
}

/* The tool reads samples through its own descriptors, so the two must be one release. */
static char *check_version(struct backend *backend)
{
	const char *version = backend->info.version;
	int order;

	if (backend_call(backend, KALIPER_INFO, &backend->info))
		return text_format(
			"%s does not answer as this tool expects; run 'sudo rmmod kaliper'",
			KALIPER_DEVICE);
	order = strverscmp(version, KALIPER_VERSION);
	if (!order && backend->info.abi == KALIPER_ABI)
		return NULL;
	return text_format(
		"the module (%s) is %s than the tool (%s); run 'sudo rmmod kaliper' and install both from one release",
		version, order > 0 ? "newer" : "older", KALIPER_VERSION);
}

/* NULL, or a new line that says why not. */
static char *open_module(struct backend *backend)
{
	char *problem;

	backend->fd = open(KALIPER_DEVICE, O_RDWR | O_CLOEXEC);
	if (backend->fd < 0 && errno == ENOENT) {
		problem = loader_load(&backend->unload);
		if (problem)
			return problem;
		backend->fd = open(KALIPER_DEVICE, O_RDWR | O_CLOEXEC);
	}
	if (backend->fd >= 0)
		return check_version(backend);
	if (geteuid())
		return text_format("only root may use the module; run kaliper with sudo");
	return text_format(
		"%s does not open (%s); it takes CAP_SYS_RAWIO, and a container must pass it in",
		KALIPER_DEVICE, strerror(errno));
}

static void close_module(struct backend *backend)
{
	if (backend->fd >= 0)
		close(backend->fd);
	if (backend->unload)
		loader_unload();
	backend->fd = -1;
	backend->unload = false;
}

int backend_open(struct backend *backend, const char *mode)
{
	*backend = (struct backend){ .fd = -1 };
	if (strcasecmp(mode, "auto") && strcasecmp(mode, "kernel") && strcasecmp(mode, "user"))
		return fail(STATUS_USAGE, "--mode: '%s' is not auto, kernel or user", mode);

	if (strcasecmp(mode, "user")) {
		backend->why_user = open_module(backend);
		if (!backend->why_user)
			return STATUS_OK;
		close_module(backend);
		if (!strcasecmp(mode, "kernel"))
			return fail(STATUS_FAILED, "no kernel mode: %s", backend->why_user);
	}
	kaliper_clock_measure();
	return backend_call(backend, KALIPER_INFO, &backend->info) ? STATUS_FAILED : STATUS_OK;
}

void backend_close(struct backend *backend)
{
	close_module(backend);
	kaliper_session_close(&backend->session);
	free(backend->why_user);
	backend->why_user = NULL;
}
