/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A probe's descriptor. The engine checks arguments against it; the tool makes
 * options, help, columns and summaries from it. docs/probe-guide.md walks
 * through one. Every list ends with an empty entry.
 */
#ifndef KALIPER_PROBE_H
#define KALIPER_PROBE_H

#include "host.h"

struct kaliper_job;
struct kaliper_lane;

#define KALIPER_WORDS(...) ((const char *const[]){ __VA_ARGS__, NULL })

enum kaliper_param_kind {
	KALIPER_NUMBER,
	KALIPER_SIZE,
	KALIPER_TIME, /* ns */
	KALIPER_PERCENT,
	KALIPER_LANE, /* an index into the job's CPUs */
	KALIPER_CHOICE, /* one of @words; the value is its index */
	KALIPER_SWITCH, /* a choice of "no" and "yes", which the tool takes as a flag */
	KALIPER_PLACE, /* one of @words, or a node or a device */
	KALIPER_ENGINE, /* one of @words, or a DMA channel */
};

/* The value of a word that is not among @words, and of a number's own word. */
#define KALIPER_OTHER U64_MAX

struct kaliper_param {
	const char *name;
	const char *help;
	enum kaliper_param_kind kind;
	u64 min, max;
	u64 multiple; /* of which a number must be one */
	u64 fallback; /* a number's; the other kinds start as their first word */
	const char *const *words; /* a number may have one, such as "auto" */
	const char *sweep; /* the tool's default as a user would type it, if another */
	/* For the first of @words, the tool tries each of these and keeps the fastest. */
	const char *const *rivals;
};

static inline bool kaliper_param_is_number(const struct kaliper_param *param)
{
	return param->kind < KALIPER_CHOICE;
}

const char *kaliper_param_unit(const struct kaliper_param *param);

/* Where @word is in @words, which may be NULL, or KALIPER_OTHER. */
u64 kaliper_word_index(const char *const *words, const char *word);

/* @words with @between between them, cut to @size. */
void kaliper_words_join(char *text, size_t size, const char *const *words, const char *between);

/* Gives @value's number or its word's index, if @param allows it. */
int kaliper_param_check(const struct kaliper_param *param, const struct kaliper_value *value,
			u64 *number, struct kaliper_error *error);

/* What a figure is made of: each term is an amount per operation. */
enum kaliper_term {
	TERM_NONE,
	TERM_TIME, /* ns, of the slowest CPU */
	TERM_FASTEST, /* of the fastest lane */
	TERM_LANE_MEAN,
	TERM_LANE_SUM,
	TERM_CONTROL, /* the same four, for the control loop */
	TERM_CONTROL_FASTEST,
	TERM_CONTROL_LANE_MEAN,
	TERM_CONTROL_LANE_SUM,
	TERM_CYCLES,
	TERM_COUNTER_FIRST,
};

/* A counter, summed over the lanes. */
#define TERM_COUNTER(index) (TERM_COUNTER_FIRST + (index))

enum kaliper_counter_kind {
	KALIPER_BYTES,
	KALIPER_TICKS,
	KALIPER_PHASE_ROOT, /* stands for the whole window of the lane that enters it */
	KALIPER_PHASE,
};

struct kaliper_counter {
	const char *name;
	enum kaliper_counter_kind kind;
	unsigned int parent; /* of a phase: an earlier counter */
	unsigned int bytes; /* of a phase: the term for the bytes it moves, if any */
};

/* A phase within the counter @within; @moved is the term for its bytes, or TERM_NONE. */
#define KALIPER_PHASE_OF(within, text, moved)                                               \
	{                                                                                   \
		.name = (text), .kind = KALIPER_PHASE, .parent = (within), .bytes = (moved) \
	}

/* A column: (@plus - @minus) / (@over - @over_minus), and times 100 if the unit is "%". */
struct kaliper_figure {
	const char *name;
	const char *unit;
	unsigned int plus, minus, over;
	bool headline; /* has an interval, and leads charts and comparisons */
	unsigned int over_minus;
};

/* The usual gb_s, from a counter of payload bytes. */
#define KALIPER_GB_S(counter)                                                                     \
	{                                                                                         \
		.name = "gb_s", .unit = "GB/s", .plus = TERM_COUNTER(counter), .over = TERM_TIME, \
		.headline = true                                                                  \
	}

enum kaliper_summary_kind {
	KALIPER_LEVELS, /* the plateaus of @column along @axis */
	KALIPER_KNEE, /* the last @axis before @column first jumps */
	KALIPER_REACH, /* the @axis from which @column stays at @limit or above */
	KALIPER_CROSSOVER, /* the @axis from which each @series has less @column than its first word */
	KALIPER_SPREAD, /* least, mean and greatest @column across @axis, for each @series */
};

struct kaliper_summary {
	const char *name;
	const char *title;
	enum kaliper_summary_kind kind;
	const char *column, *axis, *series;
	unsigned int limit;
};

enum kaliper_probe_flag {
	KALIPER_DEVICE_SAFE = BIT(0), /* its regions may be device memory */
	KALIPER_MEMORY_TYPES = BIT(1), /* its RAM may be write-combining or uncached */
	KALIPER_NODE_MATRIX = BIT(2), /* offers --matrix */
	KALIPER_EVERY_PAIR = BIT(3), /* the tool runs it on each pair of the CPUs */
	KALIPER_ALL_CPUS = BIT(4), /* takes every CPU by default, not the fewest */
	KALIPER_GRID = BIT(5), /* two swept parameters print as a matrix */
	KALIPER_SHOW_PHASES = BIT(6), /* its phases are its report */
	KALIPER_VERIFIES = BIT(7), /* checks what it moves, and obeys kaliper_sabotaged() */
	KALIPER_RATE_FIRST = BIT(8), /* its headline figure comes before ns */
	KALIPER_PERCENTILES = BIT(9), /* it calls kaliper_trip() */
};

struct kaliper_probe {
	const char *name;
	const char *help;
	const struct kaliper_param *params;
	const struct kaliper_counter *counters;
	const struct kaliper_figure *figures; /* besides ns and cycles */
	const struct kaliper_summary *summaries;
	const char *chart_x; /* a figure to chart ns against */
	const char *events; /* the tool's default for --events */
	unsigned int min_cpus, max_cpus;
	unsigned int flags;
	size_t state_size, lane_state_size; /* of job->state and lane->state, zeroed */

	/* Checks arguments together, asks for regions, shapes the job. Acquires nothing. */
	int (*plan)(struct kaliper_job *job);
	/* With the regions there; may sleep. teardown() follows even if it fails. */
	int (*setup)(struct kaliper_job *job);
	/* Once on each lane, untimed; long loops call kaliper_pause(). */
	int (*prepare)(struct kaliper_lane *lane);
	/* With all lanes idle, before the first window and after one was given up. */
	void (*reset)(struct kaliper_job *job);
	/* Untimed, on each lane, around every window. */
	int (*before)(struct kaliper_lane *lane, u64 steps);
	int (*after)(struct kaliper_lane *lane);
	/* The timed loop. It may do fewer steps, and say so in lane->sample.steps. */
	int (*window)(struct kaliper_lane *lane, u64 steps);
	/* A second loop, timed in turn with the first if plan() sets job->controlled. */
	int (*control)(struct kaliper_lane *lane, u64 steps);
	/* On each lane, untimed, at the end. */
	int (*verify)(struct kaliper_lane *lane);
	void (*teardown)(struct kaliper_job *job);
};

/* NULL past the last. */
const struct kaliper_probe *kaliper_probe_at(unsigned int index);

#endif
