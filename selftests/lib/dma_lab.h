/* SPDX-License-Identifier: GPL-2.0 */
/* What the DMA tests share: the test-only provider, and the machine's channels. */
#ifndef KALIPER_SELFTESTS_DMA_LAB_H
#define KALIPER_SELFTESTS_DMA_LAB_H

#include "system.h"
#include "tool.h"

#define PROVIDER "kaliper_test_dma"

/* Loads it anew with @parameters. False if it was not built for this machine. */
bool provider_load(const char *parameters);
void provider_set(const char *parameter, const char *value);

/* Lifts any fault, and waits until it can be unloaded. */
void provider_unload(void);

#define REQUIRE_PROVIDER(parameters)                                         \
	do {                                                                 \
		REQUIRE_MODULE();                                            \
		if (!provider_load(parameters))                              \
			SKIP(return, "the test provider is not built here"); \
	} while (0)

/* The table's row for the @index'th free channel of @driver, or of any, that copies; or NULL. */
json_t *channel_find(const char *driver, size_t index);
const char *provider_channel(size_t index);

size_t channels_in_use(void);

/* Runs the dma probe in kernel mode, for JSON, with as few visits as it allows. */
#define DMA_COMMAND "dma --mode kernel --format json --time 1ms "
#define dma_run(...) tool_run(DMA_COMMAND __VA_ARGS__)

/* Whether the run succeeded with @rows rows, each verified and with a rate. Says why not. */
bool all_verified(const struct tool_run *run, size_t rows);

#endif
