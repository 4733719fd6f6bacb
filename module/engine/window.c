// SPDX-License-Identifier: GPL-2.0
#include "spin.h"
#include "window.h"

static u32 since(u32 now, u32 then)
{
	return now == KALIPER_UNKNOWN ? KALIPER_UNKNOWN : now - then;
}

static void add_count(u32 *total, u32 count)
{
	*total = count == KALIPER_UNKNOWN ? KALIPER_UNKNOWN : *total + count;
}

static void add_evidence(struct kaliper_sample *sample, const struct host_evidence *before)
{
	struct host_evidence now;

	host_evidence_read(&now);
	add_count(&sample->irqs, since(now.irqs, before->irqs));
	add_count(&sample->nmis, since(now.nmis, before->nmis));
	add_count(&sample->smis, since(now.smis, before->smis));
	add_count(&sample->switches, since(now.switches, before->switches));
}

/* Run before and after the loop, this leaves the difference in @value. */
static bool subtract_from_counter(struct host_counter *counter, u64 *value)
{
	u64 now;

	if (!counter || !host_counter_read(counter, &now))
		return false;
	*value = now - *value;
	return true;
}

static u32 read_events(struct kaliper_lane *lane)
{
	u32 counted = 0;

	for (u32 i = 0; i < lane->job->request.event_count; i++) {
		if (subtract_from_counter(lane->events[i], &lane->sample.events[i]))
			counted |= BIT(i);
	}
	return counted;
}

static int meet(struct kaliper_lane *lane, const struct kaliper_window *window)
{
	return lane->job->lane_count > 1 ? kaliper_barrier_meet(&window->start, lane) : 0;
}

static int measure(struct kaliper_lane *lane, const struct kaliper_window *window)
{
	struct kaliper_sample *sample = &lane->sample;
	u64 pmu_from, pmu_to, end;
	struct host_evidence evidence;
	bool has_cycles;
	int err;

	host_evidence_read(&evidence);
	sample->events_counted = read_events(lane);
	has_cycles = subtract_from_counter(lane->cycles, &sample->cycles);
	pmu_from = arch_clock();

	err = meet(lane, window);
	if (err)
		return err;
	lane->window_start = arch_clock();
	err = window->loop(lane, window->steps);
	end = arch_clock();
	kaliper_phase(lane, KALIPER_NO_PHASE);
	sample->ticks = kaliper_elapsed(lane->window_start, end);

	pmu_to = arch_clock();
	has_cycles &= subtract_from_counter(lane->cycles, &sample->cycles);
	sample->events_counted &= read_events(lane);
	if (!sample->held)
		add_evidence(sample, &evidence);

	if (has_cycles) {
		/* The counter also ran during the last meeting and for one of its reads. */
		u64 counted = pmu_to - pmu_from + lane->counter_cost;

		sample->cycles = mul_u64_u64_div_u64(sample->cycles, sample->ticks, counted ?: 1);
		sample->flags |= KALIPER_SAMPLE_PMU_CYCLES;
	} else {
		sample->cycles = lane->index ? 0 : kaliper_ticks_to_cycles(sample->ticks);
	}
	return err;
}

/*
 * Lanes meet with preemption off and interrupts still on, so that none waits
 * with interrupts off for a peer that is waiting for its answer to an IPI. Both
 * waits have a deadline: the peer may be in stop_machine().
 */
static int measure_masked(struct kaliper_lane *lane, const struct kaliper_window *window)
{
	unsigned long flags;
	u64 masked = arch_clock();
	int err;

	lane->deadline = masked + window->patience;
	lane->quiet = window->quiet;
	preempt_disable();
	/* arm64 cannot begin with interrupts off, and x86 must end as it began. */
	lane->vector_held = lane->job->vector;
	if (lane->vector_held)
		kaliper_vector_begin();

	err = meet(lane, window);
	if (!err) {
		masked = arch_clock();
		lane->deadline = masked + window->patience;
		if (window->quiet == KALIPER_QUIET_IRQ) {
			local_irq_save(flags);
			err = measure(lane, window);
			lane->sample.held = arch_clock() - masked;
			local_irq_restore(flags);
		} else {
			err = measure(lane, window);
			lane->sample.held = arch_clock() - masked;
		}
	}

	if (lane->vector_held)
		kaliper_vector_end();
	lane->vector_held = false;
	preempt_enable();
	lane->quiet = KALIPER_QUIET_NONE;
	return err;
}

static enum kaliper_quiet really(enum kaliper_quiet quiet)
{
	return KALIPER_CAN_MASK ? quiet : KALIPER_QUIET_NONE;
}

int kaliper_window_time(struct kaliper_lane *lane, const struct kaliper_window *window)
{
	struct kaliper_sample *sample = &lane->sample;
	int err;

	memset(sample, 0, sizeof(*sample));
	sample->steps = window->steps;
	sample->quiet = really(window->quiet);
	if (window->quiet != KALIPER_QUIET_NONE)
		return measure_masked(lane, window);

	err = measure(lane, window);
	sample->held = sample->held ?: sample->ticks;
	return err;
}

bool kaliper_window_watch(struct kaliper_lane *lane, bool (*ready)(void *arg), void *arg)
{
	enum kaliper_quiet quiet = lane->job->request.quiet;
	u64 length = kaliper_ns_to_ticks(KALIPER_WINDOW_NS), start, held;
	struct kaliper_sample *sample = &lane->sample;
	struct host_evidence evidence;
	unsigned long flags = 0;
	bool done;

	if (quiet != KALIPER_QUIET_NONE)
		preempt_disable();
	if (quiet == KALIPER_QUIET_IRQ)
		local_irq_save(flags);
	start = arch_clock();
	host_evidence_read(&evidence);

	do {
		done = ready(arg);
		held = arch_clock() - start;
	} while (!done && held < length);

	add_evidence(sample, &evidence);
	if (quiet == KALIPER_QUIET_IRQ)
		local_irq_restore(flags);
	if (quiet != KALIPER_QUIET_NONE)
		preempt_enable();

	sample->quiet = really(quiet);
	sample->held = max3(sample->held, held, 1ULL);
	return done;
}
