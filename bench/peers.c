// SPDX-License-Identifier: GPL-2.0
/*
 * What kaliper's ring and barriers are held against: a bare ping-pong of two
 * lines, and Concurrency Kit. Prints the median ns for one operation.
 *
 * Usage: bench-peers NAME CPU CPU
 */
#include <ck_barrier.h>
#include <ck_ring.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define BATCHES 32
#define OPERATIONS 8192
#define SLOTS 1024
#define APART __attribute__((__aligned__(128)))

struct message {
	uint64_t words[7];
};

CK_RING_PROTOTYPE(message, message)

static struct {
	ck_ring_t ring APART;
	struct message slots[SLOTS] APART;
} rings[2];

/* Each batch has its own lines, since a line's home in the cache matters. */
static struct {
	uint64_t count APART;
} lines[BATCHES][2];

static ck_barrier_centralized_t central APART;
static ck_barrier_dissemination_t dissemination[2] APART;
static ck_barrier_tournament_t tournament APART;
static ck_barrier_mcs_t mcs[2] APART;

struct side {
	int index, batch;
	ck_barrier_centralized_state_t central;
	ck_barrier_dissemination_state_t dissemination;
	ck_barrier_tournament_state_t tournament;
	ck_barrier_mcs_state_t mcs;
} APART;

static void ping_pong(struct side *side)
{
	uint64_t *mine = &lines[side->batch][side->index].count;
	const uint64_t *theirs = &lines[side->batch][!side->index].count;

	for (uint64_t i = 1; i <= OPERATIONS; i++) {
		if (!side->index)
			__atomic_store_n(mine, i, __ATOMIC_RELEASE);
		while (__atomic_load_n(theirs, __ATOMIC_ACQUIRE) != i)
			continue;
		if (side->index)
			__atomic_store_n(mine, i, __ATOMIC_RELEASE);
	}
}

static void put(int ring, struct message *message)
{
	while (!ck_ring_enqueue_spsc_message(&rings[ring].ring, rings[ring].slots, message))
		continue;
}

static void get(int ring, struct message *message)
{
	while (!ck_ring_dequeue_spsc_message(&rings[ring].ring, rings[ring].slots, message))
		continue;
}

static void ring_rtt(struct side *side)
{
	struct message message = {};

	for (int i = 0; i < OPERATIONS; i++) {
		if (!side->index)
			put(0, &message);
		get(!side->index, &message);
		if (side->index)
			put(1, &message);
	}
}

static void ring_stream(struct side *side)
{
	struct message message = {};

	for (int i = 0; i < OPERATIONS; i++)
		(side->index ? get : put)(0, &message);
}

#define BARRIER(name, call)                          \
	static void name(struct side *side)          \
	{                                            \
		for (int i = 0; i < OPERATIONS; i++) \
			call;                        \
	}

BARRIER(meet_central, ck_barrier_centralized(&central, &side->central, 2))
BARRIER(meet_dissemination, ck_barrier_dissemination(dissemination, &side->dissemination))
BARRIER(meet_tournament, ck_barrier_tournament(&tournament, &side->tournament))
BARRIER(meet_mcs, ck_barrier_mcs(mcs, &side->mcs))

static const struct peer {
	const char *name;
	void (*batch)(struct side *side);
} peers[] = {
	{ "ping-pong", ping_pong },
	{ "ck-rtt", ring_rtt },
	{ "ck-stream", ring_stream },
	{ "ck-central", meet_central },
	{ "ck-dissemination", meet_dissemination },
	{ "ck-tournament", meet_tournament },
	{ "ck-mcs", meet_mcs },
	{},
};

static const struct peer *chosen = peers;
static struct side sides[2];
static double times[2][BATCHES];

static double now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static void *run_side(void *arg)
{
	struct side *side = arg;

	for (; side->batch < BATCHES; side->batch++) {
		double start = now_ns();

		chosen->batch(side);
		times[side->index][side->batch] = (now_ns() - start) / OPERATIONS;
	}
	return NULL;
}

static void set_up(void)
{
	static struct {
		ck_barrier_dissemination_flag_t flags[8] APART;
		ck_barrier_tournament_round_t rounds[8] APART;
	} own[2];
	static ck_barrier_tournament_round_t *rounds[] = { own[0].rounds, own[1].rounds };

	ck_barrier_dissemination_init(dissemination,
				      (ck_barrier_dissemination_flag_t *[]){ own[0].flags,
									     own[1].flags },
				      2);
	ck_barrier_tournament_init(&tournament, rounds, 2);
	ck_barrier_mcs_init(mcs, 2);
	for (int i = 0; i < 2; i++) {
		sides[i].index = i;
		ck_ring_init(&rings[i].ring, SLOTS);
		ck_barrier_dissemination_subscribe(dissemination, &sides[i].dissemination);
		ck_barrier_tournament_subscribe(&tournament, &sides[i].tournament);
		ck_barrier_mcs_subscribe(mcs, &sides[i].mcs);
	}
}

static int start_side(pthread_t *thread, int index, const char *cpu)
{
	pthread_attr_t attributes;
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(strtoul(cpu, NULL, 10), &set);
	return pthread_attr_init(&attributes) ||
	       pthread_attr_setaffinity_np(&attributes, sizeof(set), &set) ||
	       pthread_create(thread, &attributes, run_side, &sides[index]);
}

static int ascending(const void *a, const void *b)
{
	return (*(const double *)a > *(const double *)b) -
	       (*(const double *)a < *(const double *)b);
}

int main(int argc, char **argv)
{
	pthread_t threads[2];

	while (argc == 4 && chosen->name && strcmp(chosen->name, argv[1]))
		chosen++;
	set_up();
	if (argc != 4 || !chosen->name || start_side(&threads[0], 0, argv[2]) ||
	    start_side(&threads[1], 1, argv[3])) {
		fputs("usage: bench-peers NAME CPU CPU, with two CPUs that are online\n", stderr);
		return 2;
	}
	pthread_join(threads[0], NULL);
	pthread_join(threads[1], NULL);
	qsort(times[1], BATCHES, sizeof(double), ascending);
	printf("%.2f\n", times[1][BATCHES / 2]);
	return 0;
}
