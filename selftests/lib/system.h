/* SPDX-License-Identifier: GPL-2.0 */
/* The machine around the module: its CPUs, its memory, its processes and its modules. */
#ifndef KALIPER_SELFTESTS_SYSTEM_H
#define KALIPER_SELFTESTS_SYSTEM_H

#include "tool.h"

#define QUOTA_MB "/sys/module/kaliper/parameters/quota_mb"

/* Whether this is a guest of the harness. Only there may a test upset the whole machine. */
bool in_guest(void);

bool booted_with(const char *argument);

#define REQUIRE_GUEST()                                                \
	do {                                                           \
		REQUIRE_MODULE();                                      \
		if (!in_guest())                                       \
			SKIP(return, "only for a throw-away machine"); \
	} while (0)

#define REQUIRE_NUMA_GUEST()                                                  \
	do {                                                                  \
		REQUIRE_GUEST();                                              \
		ASSERT_EQ(0, access("/sys/devices/system/node/node3", F_OK)); \
	} while (0)

/* @full under make test-debug, and otherwise @quick. */
unsigned int stress_scale(unsigned int quick, unsigned int full);

/* $KALIPER_SEED, or 1. */
unsigned long long stress_seed(void);

double seconds_now(void);

/* The signal then ends a call with EINTR, and does nothing else. */
void interrupt_calls_with(int signal_number);

/* Of online CPUs, which the tests take to be numbered from 0. */
unsigned int cpu_count(void);
int cpu_set_online(unsigned int cpu, bool online);
int run_only_on(unsigned int cpu);

/* Free MiB on @node, or on all if that is -1, with what the CPUs' own lists hold. */
long long free_mib(int node);

/* The letter that ps shows. */
char process_state(pid_t pid);

/* How many of the module's worker threads there are; and one of them, or 0. */
unsigned int worker_count(void);
pid_t worker_find(void);

/* Of a module beside the test. These return 0 or a negative errno. */
int module_load(const char *name, const char *parameters);
int module_unload(const char *name);

#endif
