/* SPDX-License-Identifier: GPL-2.0 */
/* Split-phase barriers among a job's lanes, for the runner and for probes. */
#ifndef KALIPER_BARRIER_H
#define KALIPER_BARRIER_H

#include "host.h"

enum kaliper_barrier_algo {
	KALIPER_CENTRAL,
	KALIPER_DISSEMINATION,
	KALIPER_TREE
};

struct kaliper_barrier {
	enum kaliper_barrier_algo algo;
	unsigned int lanes;
	struct barrier_seat *seats;
	struct barrier_flag *flags;
};

size_t kaliper_barrier_size(enum kaliper_barrier_algo algo, unsigned int lanes);

/* Starts or restarts a barrier in @memory, which is aligned to KALIPER_APART. */
void kaliper_barrier_init(struct kaliper_barrier *barrier, enum kaliper_barrier_algo algo,
			  unsigned int lanes, void *memory);

/* Announces the lane's arrival, and never waits. */
void kaliper_barrier_notify(const struct kaliper_barrier *barrier, struct kaliper_lane *lane);

/* Passes on what has arrived; true once every lane has. */
bool kaliper_barrier_poll(const struct kaliper_barrier *barrier, struct kaliper_lane *lane);

/* On success, the lane sees all that any lane wrote before its notify. */
int kaliper_barrier_wait(const struct kaliper_barrier *barrier, struct kaliper_lane *lane);

/* Notifies and waits. */
int kaliper_barrier_meet(const struct kaliper_barrier *barrier, struct kaliper_lane *lane);

#endif
