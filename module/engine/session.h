/* SPDX-License-Identifier: GPL-2.0 */
/* What one open file owns, and the calls of uapi/kaliper.h on it. */
#ifndef KALIPER_SESSION_H
#define KALIPER_SESSION_H

#include "host.h"

struct kaliper_session {
	struct kaliper_region **regions; /* by id less one */
	unsigned int region_count;
	unsigned int device_count; /* of those, how many are device memory */
	struct kaliper_job *job;
};

/* A session starts zeroed. Its calls must not overlap. */
long kaliper_session_call(struct kaliper_session *session, unsigned int command, void __user *arg);
void kaliper_session_close(struct kaliper_session *session);

/* Answers KALIPER_DESCRIBE. */
int kaliper_describe(struct kaliper_describe *request);

#endif
