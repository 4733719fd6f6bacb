/* SPDX-License-Identifier: GPL-2.0 */
#ifndef KALIPER_DEVICE_H
#define KALIPER_DEVICE_H

#include <linux/rwsem.h>

/* Read-held by every call, so that whoever write-holds it knows that no job is running. */
extern struct rw_semaphore kaliper_calls;

#endif
