// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <libkmod.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "backend/loader.h"
#include "machine/sysfs.h"

#define MODULE_NAME "kaliper"

static struct kmod_ctx *quiet_context(void)
{
	struct kmod_ctx *context = must(kmod_new(NULL, NULL));

	kmod_set_log_priority(context, 0);
	return context;
}

/*
 * The path comes from the kernel, never from the environment or the working
 * directory. Whoever can have written the file must be as trusted as the tool's owner.
 */
static char *module_beside_tool(bool *trusted)
{
	char *tool = realpath("/proc/self/exe", NULL), *path;
	struct stat tool_is, module_is;

	if (!tool || stat(tool, &tool_is)) {
		free(tool);
		return NULL;
	}
	path = text_format("%.*s/%s.ko", (int)(strrchr(tool, '/') - tool), tool, MODULE_NAME);
	free(tool);
	if (lstat(path, &module_is)) {
		free(path);
		return NULL;
	}
	*trusted = S_ISREG(module_is.st_mode) && !(module_is.st_mode & 0002) &&
		   (!module_is.st_uid || module_is.st_uid == tool_is.st_uid);
	return path;
}

/* The kernel checks the caller's right to load before it looks at the file. */
static bool may_load(void)
{
	return syscall(SYS_finit_module, -1, "", 0) && errno != EPERM;
}

static char *explain(int err, const char *path)
{
	struct utsname system;

	uname(&system);
	if (err == -EKEYREJECTED || err == -ENOKEY || err == -EBADMSG ||
	    (err == -EPERM && may_load()))
		return text_format(
			"the kernel rejected the module's signature (Secure Boot or lockdown); run 'sudo make dkms-install', which signs it, then 'sudo mokutil --import /var/lib/dkms/mok.pub' and reboot");
	if (err == -EPERM)
		return text_format(
			"this process may not load modules (CAP_SYS_MODULE); run 'sudo modprobe kaliper' on the host");
	if (err == -ENOENT || err == -ENOEXEC || err == -EINVAL)
		return text_format(
			"%s is not built for this kernel (%s); run 'make module' or 'sudo make dkms-install'",
			path ?: "the module", system.release);
	return text_format("the module did not load (%s); run 'sudo dmesg' for the cause",
			   strerror(-err));
}

/* From @path, or by name if that is NULL. */
static int insert(const char *path)
{
	struct kmod_ctx *context = quiet_context();
	struct kmod_module *module = NULL;
	int err;

	if (path)
		err = kmod_module_new_from_path(context, path, &module) ?:
			      kmod_module_insert_module(module, 0, NULL);
	else
		err = kmod_module_new_from_name(context, MODULE_NAME, &module) ?:
			      !kmod_module_get_path(module) ?
			      -ENOENT :
			      kmod_module_probe_insert_module(module, KMOD_PROBE_IGNORE_COMMAND,
							      NULL, NULL, NULL, NULL);
	kmod_module_unref(module);
	kmod_unref(context);
	return err;
}

char *loader_load(bool *temporary)
{
	bool trusted = false;
	char *path, *problem = NULL;
	int err;

	if (!access("/sys/module/" MODULE_NAME, F_OK))
		return NULL;
	if (access("/proc/modules", F_OK))
		return text_format(
			"this kernel does not load modules; run kaliper on one that does, or try 'make vm'");
	if (sysfs_number(0, "/proc/sys/kernel/modules_disabled"))
		return text_format(
			"modules are disabled (kernel.modules_disabled); reboot, and run 'sudo modprobe kaliper' before that is set");
	if (geteuid())
		return text_format("only root may load the module; run kaliper with sudo");

	path = module_beside_tool(&trusted);
	if (path && !trusted) {
		problem = text_format(
			"%s could have been written by another user; run 'make module' again",
			path);
	} else {
		err = insert(path);
		*temporary = path && !err;
		if (err && err != -EEXIST)
			problem = explain(err, path);
	}
	free(path);
	return problem;
}

void loader_unload(void)
{
	struct kmod_ctx *context = quiet_context();
	struct kmod_module *module;

	if (!kmod_module_new_from_name(context, MODULE_NAME, &module)) {
		kmod_module_remove_module(module, 0);
		kmod_module_unref(module);
	}
	kmod_unref(context);
}
