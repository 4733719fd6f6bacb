// SPDX-License-Identifier: GPL-2.0
#include <glob.h>

#include "dma_lab.h"
#include "machine/channels.h"
#include "machine/sysfs.h"

#define UNLOAD_SECONDS 20

static void require(bool truth, const char *what)
{
	if (truth)
		return;
	perror(what);
	abort();
}

void provider_set(const char *parameter, const char *value)
{
	require(!file_write(text_format("/sys/module/" PROVIDER "/parameters/%s", parameter),
			    value),
		parameter);
}

void provider_unload(void)
{
	double end = seconds_now() + UNLOAD_SECONDS;

	if (access("/sys/module/" PROVIDER, F_OK))
		return;
	provider_set("fault", "none");
	while (module_unload(PROVIDER)) {
		require(seconds_now() < end, "unloading " PROVIDER);
		usleep(10000);
	}
}

bool provider_load(const char *parameters)
{
	if (access(beside_test(PROVIDER ".ko"), F_OK))
		return false;
	provider_unload();
	require(!module_load(PROVIDER, parameters), "loading " PROVIDER);
	return true;
}

json_t *channel_find(const char *driver, size_t index)
{
	struct backend backend = {};
	json_t *rows, *row;
	size_t i;

	require(!backend_open(&backend, "kernel"), KALIPER_DEVICE);
	rows = json_object_get(channels_table(&backend), "rows");
	backend_close(&backend);
	json_array_foreach(rows, i, row) {
		if (field_true(row, "memcpy") &&
		    (!driver || !strcmp(driver, field_string(row, "driver"))) && !index--)
			return row;
	}
	return NULL;
}

const char *provider_channel(size_t index)
{
	return field_string(channel_find(PROVIDER, index), "channel");
}

size_t channels_in_use(void)
{
	glob_t files = {};
	size_t count = 0;

	glob("/sys/class/dma/*/in_use", 0, NULL, &files);
	for (size_t i = 0; i < files.gl_pathc; i++)
		count += sysfs_number(0, "%s", files.gl_pathv[i]);
	globfree(&files);
	return count;
}

bool all_verified(const struct tool_run *run, size_t rows)
{
	size_t good = 0;

	for (size_t i = 0; i < tool_row_count(run, 0); i++)
		good += field_true(tool_row(run, 0, i), "verified") &&
			field_number(tool_row(run, 0, i), "gb_s") > 0;
	if (!run->status && good == rows && tool_row_count(run, 0) == rows)
		return true;
	printf("# status %d, %zu good rows of %zu: %s\n", run->status, good, tool_row_count(run, 0),
	       run->err);
	return false;
}
