/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's own record of interrupts being off, and the emulator's record of standing still. */
#ifndef KALIPER_SELFTESTS_WITNESS_H
#define KALIPER_SELFTESTS_WITNESS_H

#include <stdbool.h>
#include <stddef.h>

struct stretches {
	double *us;
	size_t count;
};

void stretches_add(struct stretches *stretches, double us);
size_t stretches_over(const struct stretches *stretches, double us);
double stretches_longest(const struct stretches *stretches);

/* Starts the irqsoff tracer and its events; false if the kernel has none. */
bool witness_begin(void);

/* Adds each time that a module had interrupts off, and gives the tracer's longest of anyone's. */
double witness_end(struct stretches *masked);

/* Adds how long @count rounds of @us really take, when the last @cpus CPUs do them together. */
void witness_pauses(struct stretches *taken, unsigned int cpus, size_t count, double us);

#endif
