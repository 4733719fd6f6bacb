/* SPDX-License-Identifier: GPL-2.0 */
/* Drives /dev/kaliper without the tool. Whatever can fail returns 0 or a negative errno. */
#ifndef KALIPER_SELFTESTS_CLIENT_H
#define KALIPER_SELFTESTS_CLIENT_H

#include <stddef.h>
#include <stdint.h>

#include "kaliper.h"
#include "tool.h"

#define CLIENT_MAX_CPUS 8
#define CLIENT_MAX_NEEDS (CLIENT_MAX_CPUS + 4)

#define MIB (1ULL << 20)

/* A job whose windows are masked, and one whose first step would take hours. */
#define QUICK_JOB "latency size=16K"
#define ENDLESS_JOB "ring test=sync buffer=4M passes=64K"

struct client_job {
	int fd;
	struct kaliper_setup setup;
	struct kaliper_value args[KALIPER_MAX_ARGS];
	__u32 cpus[CLIENT_MAX_CPUS];
	struct kaliper_need needs[CLIENT_MAX_NEEDS];
	struct kaliper_alloc place; /* of every region, but for its size */
	struct kaliper_run run;
	struct kaliper_sample *samples;
	struct kaliper_error error; /* of the last call that failed */
};

/* Aborts the test if the device does not open. */
int client_open(void);
int client_call(int fd, unsigned long command, void *request);

/* Gives the region's id, or a negative errno. */
int client_alloc(int fd, __u64 size);
int client_free(int fd, __u32 id);
__u64 client_available(int fd);

/* @text is like "latency size=16K order=page". The job takes the last @cpus online CPUs. */
struct client_job *client_job(int fd, unsigned int cpus, const char *text);

/* The probe at @index, on the fewest CPUs and at a small size; NULL past the last. */
struct client_job *client_small_job(int fd, unsigned int index);

/* Plans the job and allocates its regions; client_start() also sets it up. */
int client_provide(struct client_job *job);
int client_start(struct client_job *job);
int client_run(struct client_job *job, unsigned int windows);

/* Finishes the job and frees its regions, whatever state it is in. */
int client_finish(struct client_job *job);

/* All of the above, with a few windows. */
int client_measure(struct client_job *job);

/* Whether a new file can take the machine and measure on it. */
bool client_works(void);

/* Runs a started job in a child until a call fails, and returns once it is in that loop. */
pid_t client_spawn(struct client_job *job);

/* The child's error, or the signal that killed it; 0 if it has not ended within a minute. */
int client_reap(pid_t child);

#endif
