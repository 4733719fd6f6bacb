// SPDX-License-Identifier: GPL-2.0
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "client.h"
#include "system.h"
#include "witness.h"

#define TRACING "/sys/kernel/tracing/"
/* The tracer keeps its own buffer for the longest stretch, so the events get another. */
#define EVENTS TRACING "instances/kaliper/"
/* Callers are given as offsets from the kernel's text, and modules lie far past its end. */
#define IN_A_MODULE "caller_offs > 0x10000000"

void stretches_add(struct stretches *stretches, double us)
{
	stretches->us = must(reallocarray(stretches->us, stretches->count + 1, sizeof(us)));
	stretches->us[stretches->count++] = us;
}

size_t stretches_over(const struct stretches *stretches, double us)
{
	size_t count = 0;

	for (size_t i = 0; i < stretches->count; i++)
		count += stretches->us[i] > us;
	return count;
}

double stretches_longest(const struct stretches *stretches)
{
	double longest = 0;

	for (size_t i = 0; i < stretches->count; i++)
		longest = stretches->us[i] > longest ? stretches->us[i] : longest;
	return longest;
}

static void set(const char *path, const char *text)
{
	if (!file_write(path, text))
		return;
	fprintf(stderr, "%s does not take '%s'\n", path, text);
	abort();
}

bool witness_begin(void)
{
	if (access(TRACING "events/preemptirq", F_OK))
		return false;
	if (!mkdir(EVENTS, 0755))
		set(EVENTS "events/preemptirq/filter", IN_A_MODULE);
	set(EVENTS "trace", "");
	set(EVENTS "events/preemptirq/enable", "1");
	set(TRACING "current_tracer", "irqsoff");
	set(TRACING "tracing_max_latency", "0");
	return true;
}

double witness_end(struct stretches *masked)
{
	double longest = strtod(must(file_read(TRACING "tracing_max_latency")), NULL);
	double since[CLIENT_MAX_CPUS] = {}, now;
	char *text, *rest, *line, event[16];
	unsigned int cpu;

	set(TRACING "current_tracer", "nop");
	set(EVENTS "events/preemptirq/enable", "0");
	text = must(file_read(EVENTS "trace"));
	for (rest = text; (line = strsep(&rest, "\n"));) {
		if (sscanf(line, "%*[^[][%u] %*s %lf: %15[a-z_]", &cpu, &now, event) != 3 ||
		    cpu >= CLIENT_MAX_CPUS || !strstr(line, "[kaliper]"))
			continue;
		if (!strcmp(event, "irq_enable") && since[cpu])
			stretches_add(masked, (now - since[cpu]) * 1e6);
		since[cpu] = strcmp(event, "irq_disable") ? 0 : now;
	}
	free(text);
	return longest;
}

struct rounds {
	struct stretches *taken;
	unsigned int cpus;
	size_t count;
	double us;
	atomic_uint seats, arrivals;
};

static void meet(struct rounds *rounds, unsigned int *due)
{
	*due += rounds->cpus;
	rounds->arrivals++;
	while (rounds->arrivals < *due)
		continue;
}

static void *do_rounds(void *arg)
{
	struct rounds *rounds = arg;
	unsigned int seat = rounds->seats++, due = 0;

	run_only_on(cpu_count() - 1 - seat);
	for (size_t i = 0; i < rounds->count; i++) {
		double start;

		meet(rounds, &due);
		start = seconds_now();
		/* In step all the way, as lanes that pass messages are. */
		for (int part = 1; part <= 4; part++) {
			double part_start = seconds_now();

			while (seconds_now() - part_start < rounds->us / 4e6)
				continue;
			meet(rounds, &due);
		}
		if (!seat)
			stretches_add(rounds->taken, (seconds_now() - start) * 1e6);
	}
	return NULL;
}

void witness_pauses(struct stretches *taken, unsigned int cpus, size_t count, double us)
{
	struct rounds rounds = { .taken = taken, .cpus = cpus, .count = count, .us = us };
	pthread_t threads[CLIENT_MAX_CPUS];

	for (unsigned int i = 0; i < cpus; i++) {
		if (pthread_create(&threads[i], NULL, do_rounds, &rounds))
			abort();
	}
	for (unsigned int i = 0; i < cpus; i++)
		pthread_join(threads[i], NULL);
}
