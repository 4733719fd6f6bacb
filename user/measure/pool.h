/* SPDX-License-Identifier: GPL-2.0 */
/* Regions that are kept from job to job, as allocating costs more than measuring. */
#ifndef KALIPER_POOL_H
#define KALIPER_POOL_H

#include "measure/sweep.h"

struct pool {
	struct backend *backend;
	struct pool_entry *entries;
	size_t count;
	u64 budget, held; /* bytes of RAM */
	u64 uses; /* jobs so far */
};

/* Learns the largest size that @sweep needs in each place, and frees what it has no use for. */
void pool_expect(struct pool *pool, const struct sweep *sweep);

/*
 * Gives each need of @job a region, and fills in job->regions what it really is.
 * Small needs get other pages on each @visit. Returns 0 or a negative errno, with
 * job->setup.error.
 */
int pool_provide(struct pool *pool, struct job *job, u32 visit);

/* Frees every region, as is due once one may be lost. */
void pool_drain(struct pool *pool);
void pool_free(struct pool *pool);

#endif
