// SPDX-License-Identifier: GPL-2.0
#include "clock.h"
#include "loops.h"

#define RATE_NS (2 * NSEC_PER_MSEC)
#define COST_READS 64
#define TRIES 16
/* About 10 us: long against the clock's step, short against a window. */
#define CORE_CYCLES 32768

struct kaliper_clock kaliper_clock;

/* Both clocks at one moment: the tightest of several tries, as any may be interrupted. */
static void read_together(u64 *ticks, u64 *ns)
{
	u64 tightest = U64_MAX;

	for (int i = 0; i < TRIES; i++) {
		u64 before = arch_clock(), now = ktime_get_raw_ns(), gap = arch_clock() - before;

		if (gap <= tightest) {
			tightest = gap;
			*ticks = before + gap / 2;
			*ns = now;
		}
	}
}

static u64 measure_rate(void)
{
	u64 first_ticks, first_ns, ticks, ns;

	read_together(&first_ticks, &first_ns);
	do {
		read_together(&ticks, &ns);
	} while (ns - first_ns < RATE_NS);
	return (ticks - first_ticks) * USEC_PER_SEC / (ns - first_ns) * NSEC_PER_USEC;
}

static u64 measure_cost(void)
{
	u64 least = U64_MAX;

	for (int i = 0; i < TRIES; i++) {
		u64 start = arch_clock(), end = start;

		for (int read = 0; read < COST_READS; read++)
			end = arch_clock();
		least = min(least, (end - start) / COST_READS);
	}
	return least;
}

/* The least by which two readings' distances differ, which a slow read cannot hide. */
static u64 measure_step(void)
{
	u64 step = U64_MAX, last = 0;

	for (u64 work = 1; work <= 256 || (step == U64_MAX && work < BIT(24));
	     work += work / 8 + 1) {
		u64 start = arch_clock(), gap, change;

		loop_work(work, start);
		gap = arch_clock() - start;
		change = gap > last ? gap - last : last - gap;
		/* A counter scaled from a slower one jitters by a tick. */
		if (change > 1 || gap == 1)
			step = min(step, change ?: 1);
		last = gap;
	}
	return step;
}

void kaliper_clock_measure(void)
{
	kaliper_clock.hz = arch_clock_hz() ?: host_clock_hz() ?: measure_rate();
	kaliper_clock.cost = measure_cost();
	kaliper_clock.step = measure_step();
}

u64 kaliper_ns_to_ticks(u64 ns)
{
	return ns / NSEC_PER_SEC * kaliper_clock.hz +
	       ns % NSEC_PER_SEC * kaliper_clock.hz / NSEC_PER_SEC;
}

u64 kaliper_ticks_to_cycles(u64 ticks)
{
	u64 start = arch_clock();

	loop_cycles(CORE_CYCLES);
	return ticks * CORE_CYCLES / kaliper_elapsed(start, arch_clock());
}
