// SPDX-License-Identifier: GPL-2.0
/* A whole measurement through uapi/kaliper.h and libc alone: a pointer chase over 16 KiB. */
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "kaliper.h"

#define WINDOWS 32
#define EXIT_SKIP 4

static int device;

static void call(unsigned long command, void *request, const struct kaliper_error *error)
{
	if (!ioctl(device, command, request))
		return;
	fprintf(stderr, "%s: %s %s\n", strerror(errno), error->argument, error->text);
	exit(EXIT_FAILURE);
}

static void set_up_chase(__u32 cpu, int node)
{
	const struct kaliper_value args[] = {
		{ .name = "size", .number = 16 << 10 },
		{ .name = "order", .word = "random" },
	};
	struct kaliper_need need;
	struct kaliper_setup setup = {
		.probe = "latency",
		.args = (uintptr_t)args,
		.arg_count = sizeof(args) / sizeof(*args),
		.cpus = (uintptr_t)&cpu,
		.cpu_count = 1,
		.needs = (uintptr_t)&need,
		.need_count = 1,
		.quiet = KALIPER_QUIET_IRQ,
	};
	struct kaliper_alloc region = { .node = node, .contiguous = KALIPER_CONTIGUOUS_YES };

	call(KALIPER_PLAN, &setup, &setup.error);
	region.size = need.size;
	call(KALIPER_ALLOC, &region, &region.error);
	need.id = region.id;
	call(KALIPER_SETUP, &setup, &setup.error);
}

/* The least ticks for a load over the undisturbed windows; 0 if there was none. */
static double sample_chase(void)
{
	static struct kaliper_sample samples[WINDOWS];
	struct kaliper_run run = { .samples = (uintptr_t)samples, .windows = WINDOWS };
	double best = 0;

	call(KALIPER_RUN, &run, &run.error);
	for (__u32 i = 0; i < run.windows_done; i++) {
		const struct kaliper_sample *sample = &samples[i];
		double ticks = (double)sample->ticks / (double)sample->steps;

		if (sample->flags & KALIPER_SAMPLE_DISTURBED || sample->quiet != KALIPER_QUIET_IRQ)
			continue;
		if (best == 0 || ticks < best)
			best = ticks;
	}
	return best;
}

int main(void)
{
	struct kaliper_finish finish = {};
	struct kaliper_info info = {};
	unsigned int cpu, node;
	double ticks;

	device = open(KALIPER_DEVICE, O_RDWR);
	if (device < 0 || getcpu(&cpu, &node)) {
		perror(KALIPER_DEVICE);
		return device < 0 ? EXIT_SKIP : EXIT_FAILURE;
	}
	call(KALIPER_INFO, &info, &info.error);
	if (info.abi != KALIPER_ABI) {
		fprintf(stderr, "the module speaks ABI %u, not %u\n", info.abi, KALIPER_ABI);
		return EXIT_FAILURE;
	}

	set_up_chase(cpu, (int)node);
	ticks = sample_chase();
	call(KALIPER_FINISH, &finish, &finish.error);
	/* Closing frees the region. */
	close(device);

	if (ticks == 0) {
		fprintf(stderr, "no window ran undisturbed with interrupts off\n");
		return EXIT_FAILURE;
	}
	printf("%.2f ns for a load on CPU %u\n", ticks * 1e9 / (double)info.clock_hz, cpu);
	return EXIT_SUCCESS;
}
