/* SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note */
/*
 * The interface of /dev/kaliper. Opening it takes CAP_SYS_RAWIO.
 *
 * A measurement goes:
 *
 *   KALIPER_PLAN    check a job, and learn which regions it needs
 *   KALIPER_ALLOC   once for each of them
 *   KALIPER_SETUP   the same job, with the regions
 *   KALIPER_RUN     as often as wanted; returns raw samples
 *   KALIPER_FINISH  verify; if this fails, the samples mean nothing
 *   KALIPER_FREE    or keep the regions for the next job
 *
 * Probes, parameters and counters have names, which KALIPER_DESCRIBE lists, so
 * new ones do not change this file. selftests/module_abi_example.c is a whole
 * program.
 *
 * An open file owns its regions and its job, and closing it releases them.
 * While one file owns any, KALIPER_ALLOC and KALIPER_SETUP on another fail with
 * EBUSY. A signal ends a call with EINTR; after any failure of KALIPER_RUN the
 * job can only be finished.
 *
 * In each request the fields before @error are read, and must be zero where
 * they are reserved or unused. The rest are written, on failure too. Strings
 * end with a NUL. Times are in ticks of the clock of KALIPER_INFO.
 */
#ifndef _UAPI_KALIPER_H
#define _UAPI_KALIPER_H

#include <linux/ioctl.h>
#include <linux/types.h>

#define KALIPER_DEVICE "/dev/kaliper"
#define KALIPER_ABI 1

#define KALIPER_NAME_LEN 32
#define KALIPER_TEXT_LEN 256

#define KALIPER_MAX_ARGS 16
#define KALIPER_MAX_COUNTERS 24
#define KALIPER_MAX_EVENTS 6
#define KALIPER_MAX_FACTS 8
#define KALIPER_MAX_LANES 4096
#define KALIPER_MAX_REGIONS 8192
#define KALIPER_MAX_REGION_SIZE (1ULL << 40)
#define KALIPER_MAX_TRIPS 16384
#define KALIPER_MAX_WINDOWS 1024
#define KALIPER_MAX_TIMEOUT_MS 60000

/* A count that this machine cannot give. */
#define KALIPER_UNKNOWN 0xffffffffU

/**
 * struct kaliper_error - why a call failed
 * @argument: the argument at fault, if there is one
 * @other: a second argument, if it is the two together that cannot be
 * @text: one line for a person
 *
 * EINVAL is a request that is wrong anywhere, EOPNOTSUPP one that this machine
 * or this combination cannot meet, EIO a failed verification, and ETIMEDOUT a
 * CPU or an engine that did not answer.
 */
struct kaliper_error {
	char argument[KALIPER_NAME_LEN];
	char other[KALIPER_NAME_LEN];
	char text[KALIPER_TEXT_LEN];
};

/* What the running kernel was built with. */
#define KALIPER_HAS_DMA (1U << 0)
#define KALIPER_HAS_PERF (1U << 1)
#define KALIPER_HAS_PCI (1U << 2)
#define KALIPER_HAS_NUMA (1U << 3)
#define KALIPER_HAS_CONTIG (1U << 4)

/**
 * struct kaliper_info - the module and its clock
 * @error: out
 * @abi: KALIPER_ABI
 * @features: KALIPER_HAS_*
 * @version: the release
 * @clock: the clock's name
 * @clock_hz: ticks in a second
 * @clock_step: the smallest step that the clock was seen to take
 * @clock_cost: what reading it takes; samples have this subtracted
 * @available: bytes that can still be allocated, given quota and free memory
 */
struct kaliper_info {
	struct kaliper_error error;
	__u32 abi;
	__u32 features;
	char version[KALIPER_NAME_LEN];
	char clock[KALIPER_NAME_LEN];
	__aligned_u64 clock_hz;
	__aligned_u64 clock_step;
	__aligned_u64 clock_cost;
	__aligned_u64 available;
};

enum kaliper_subject {
	KALIPER_SUBJECT_PROBE,
	KALIPER_SUBJECT_PARAM,
	KALIPER_SUBJECT_COUNTER,
};

/**
 * struct kaliper_describe - one probe, parameter or counter; ENOENT past the last
 * @probe: which probe, from 0
 * @subject: enum kaliper_subject
 * @index: which parameter or counter, from 0
 * @reserved: zero
 * @error: out
 * @name: its name
 * @unit: "B", "ns", "%", "ticks", or empty
 * @help: one line
 * @words: the words that a parameter takes, with commas between
 * @min: a parameter's least value, or the fewest CPUs that a probe takes
 * @max: the greatest; 0 for a parameter that takes no number
 * @fallback: a numeric parameter's value when it is not given; the others
 *	default to their first word
 */
struct kaliper_describe {
	__u32 probe;
	__u32 subject;
	__u32 index;
	__u32 reserved;
	struct kaliper_error error;
	char name[KALIPER_NAME_LEN];
	char unit[KALIPER_NAME_LEN];
	char help[KALIPER_TEXT_LEN];
	char words[KALIPER_TEXT_LEN];
	__aligned_u64 min;
	__aligned_u64 max;
	__aligned_u64 fallback;
};

enum kaliper_contiguous {
	KALIPER_CONTIGUOUS_AUTO, /* if possible, else scattered */
	KALIPER_CONTIGUOUS_YES,
	KALIPER_CONTIGUOUS_NO,
};

enum kaliper_pages {
	KALIPER_PAGES_AUTO, /* the largest that contiguity leaves */
	KALIPER_PAGES_BASE,
	KALIPER_PAGES_HUGE,
};

enum kaliper_cache {
	KALIPER_CACHE_AUTO, /* write-back for RAM, uncached for a device */
	KALIPER_CACHE_WB,
	KALIPER_CACHE_WC,
	KALIPER_CACHE_UC,
};

/**
 * struct kaliper_alloc - get a region, which is never mapped to userspace
 * @size: bytes
 * @node: the NUMA node; no other is tried
 * @contiguous: enum kaliper_contiguous
 * @pages: enum kaliper_pages
 * @cache: enum kaliper_cache
 * @device: empty for RAM, which is zeroed. Or a PCI address such as
 *	"0000:00:04.0", of a device bound to the kaliper driver; jobs overwrite
 *	what it holds
 * @bar: the device's BAR, which must be prefetchable memory
 * @reserved: zero
 * @error: out
 * @id: names the region in later calls; never 0
 * @got_node: where it is, or -1 if that is unknown
 * @got_contiguous: 1, 0 or KALIPER_UNKNOWN
 * @got_cache: enum kaliper_cache
 * @page_size: the smallest mapping in it, or 0 if that is unknown
 */
struct kaliper_alloc {
	__aligned_u64 size;
	__s32 node;
	__u32 contiguous;
	__u32 pages;
	__u32 cache;
	char device[KALIPER_NAME_LEN];
	__u32 bar;
	__u32 reserved;
	struct kaliper_error error;
	__u32 id;
	__s32 got_node;
	__u32 got_contiguous;
	__u32 got_cache;
	__aligned_u64 page_size;
};

/**
 * struct kaliper_free - release a region; EBUSY while the job uses it
 * @id: from KALIPER_ALLOC
 * @reserved: zero
 * @error: out
 */
struct kaliper_free {
	__u32 id;
	__u32 reserved;
	struct kaliper_error error;
};

/**
 * struct kaliper_value - an argument of a job, or a fact about one
 * @name: the parameter's or the fact's
 * @word: the value; if it is empty, the value is @number
 * @number: sizes are in bytes
 */
struct kaliper_value {
	char name[KALIPER_NAME_LEN];
	char word[KALIPER_NAME_LEN];
	__aligned_u64 number;
};

#define KALIPER_PLACE_RAM "ram"

/**
 * struct kaliper_need - one region of a job
 * @name: what it holds, if the job has several kinds
 * @place: the word of the argument that places it, if one does; or
 *	KALIPER_PLACE_RAM if it must not be device memory
 * @size: bytes
 * @cpu: the CPU that it should be near, unless @place names a node or a device
 * @id: for KALIPER_SETUP, a region that no other need of the job has
 * @offset: for KALIPER_SETUP, where in it to start; a multiple of 4096
 *
 * KALIPER_PLAN writes all fields; KALIPER_SETUP reads the last two.
 */
struct kaliper_need {
	char name[KALIPER_NAME_LEN];
	char place[KALIPER_NAME_LEN];
	__aligned_u64 size;
	__u32 cpu;
	__u32 id;
	__aligned_u64 offset;
};

/**
 * struct kaliper_event - a PMU event to count in each window
 * @type: PERF_TYPE_HARDWARE, PERF_TYPE_HW_CACHE or PERF_TYPE_RAW
 * @reserved: zero
 * @config: as in struct perf_event_attr
 */
struct kaliper_event {
	__u32 type;
	__u32 reserved;
	__aligned_u64 config;
};

enum kaliper_quiet {
	KALIPER_QUIET_IRQ, /* preemption and interrupts off */
	KALIPER_QUIET_PREEMPT,
	KALIPER_QUIET_NONE,
};

/* Faults that a job inflicts on itself, to show that its checks can fail. */
enum kaliper_fault {
	KALIPER_FAULT_NONE,
	KALIPER_FAULT_CORRUPT, /* what the probe verifies goes wrong */
	KALIPER_FAULT_ABSENT, /* the last CPU misses every window */
};

/* Time the probe's phases, where that costs anything. */
#define KALIPER_JOB_PHASES (1U << 0)

/**
 * struct kaliper_setup - a job, for KALIPER_PLAN and KALIPER_SETUP
 * @probe: its name
 * @args: address of @arg_count struct kaliper_value
 * @cpus: address of @cpu_count __u32; for KALIPER_SETUP they must be online
 *	and in the caller's affinity mask
 * @needs: address of @need_count struct kaliper_need. KALIPER_PLAN fills those
 *	that fit; @cpu_count + 4 is always enough
 * @arg_count: see @args
 * @cpu_count: see @cpus
 * @need_count: see @needs
 * @event_count: how many of @events to count
 * @events: counting takes CAP_PERFMON
 * @seed: the source of all randomness
 * @cache_size: the last cache of one CPU, which warm-ups fill; 0 for 32 MiB
 * @line_size: a power of two from 64 to 256; 0 for 64
 * @timeout_ms: how long to wait for a CPU or an engine; 0 for 2000
 * @quiet: enum kaliper_quiet, the most that is wanted
 * @fault: enum kaliper_fault
 * @flags: KALIPER_JOB_*
 * @reserved: zero
 * @error: out
 * @needed: how many regions the job needs
 * @lanes: how many samples each window gives, one for each thread
 * @unused: bit N is set if parameter N has no effect on this job
 * @controlled: 1 if windows of a control loop take turns with the others
 */
struct kaliper_setup {
	char probe[KALIPER_NAME_LEN];
	__aligned_u64 args;
	__aligned_u64 cpus;
	__aligned_u64 needs;
	__u32 arg_count;
	__u32 cpu_count;
	__u32 need_count;
	__u32 event_count;
	struct kaliper_event events[KALIPER_MAX_EVENTS];
	__aligned_u64 seed;
	__aligned_u64 cache_size;
	__u32 line_size;
	__u32 timeout_ms;
	__u32 quiet;
	__u32 fault;
	__u32 flags;
	__u32 reserved;
	struct kaliper_error error;
	__u32 needed;
	__u32 lanes;
	__u32 unused;
	__u32 controlled;
};

#define KALIPER_SAMPLE_CONTROL (1U << 0) /* of the probe's control loop */
#define KALIPER_SAMPLE_DISTURBED (1U << 1) /* on some lane; leave it out */
#define KALIPER_SAMPLE_OVERRUN (1U << 2) /* over the 1 ms budget; disturbed too */
#define KALIPER_SAMPLE_PMU_CYCLES (1U << 3) /* else from the measured core clock */

/**
 * struct kaliper_sample - one lane's part of one window
 * @steps: the work done; an operation takes kaliper_run.steps_per_op of them
 * @ticks: how long this lane took
 * @span: how long the slowest CPU took
 * @held: the longest stretch at the level @quiet
 * @cycles: core cycles in @ticks
 * @flags: KALIPER_SAMPLE_*
 * @quiet: enum kaliper_quiet, as it really was
 * @irqs: interrupts taken meanwhile, or KALIPER_UNKNOWN
 * @nmis: likewise
 * @smis: likewise
 * @switches: context switches, likewise
 * @counted: bit N is set if @counters[N] is valid
 * @events_counted: likewise for @events
 * @counters: the probe's own, in the order of KALIPER_DESCRIBE
 * @events: in the order asked for
 */
struct kaliper_sample {
	__aligned_u64 steps;
	__aligned_u64 ticks;
	__aligned_u64 span;
	__aligned_u64 held;
	__aligned_u64 cycles;
	__u32 flags;
	__u32 quiet;
	__u32 irqs;
	__u32 nmis;
	__u32 smis;
	__u32 switches;
	__u32 counted;
	__u32 events_counted;
	__aligned_u64 counters[KALIPER_MAX_COUNTERS];
	__aligned_u64 events[KALIPER_MAX_EVENTS];
};

/**
 * struct kaliper_run - sample the job; the first call calibrates and warms up
 * @samples: address of room for @windows times kaliper_setup.lanes samples,
 *	which may come to 65536 at most
 * @trips: address of room for @trip_room __u64, the times of single operations
 *	where the probe takes them
 * @windows: the most to run, control windows included
 * @trip_room: up to KALIPER_MAX_TRIPS
 * @limit_us: stop early once sampling has taken this long; 0 for, and at most,
 *	one second
 * @reserved: zero
 * @error: out
 * @windows_done: at least one on success
 * @trip_count: how many were written
 * @timeouts: windows given up and run again because a CPU was late
 * @overruns: windows over the budget, those of calibration included
 * @steps_per_op: more than 1 where one operation may span several windows
 * @warm_ticks: time spent on calibration and warm-up
 */
struct kaliper_run {
	__aligned_u64 samples;
	__aligned_u64 trips;
	__u32 windows;
	__u32 trip_room;
	__u32 limit_us;
	__u32 reserved;
	struct kaliper_error error;
	__u32 windows_done;
	__u32 trip_count;
	__u32 timeouts;
	__u32 overruns;
	__aligned_u64 steps_per_op;
	__aligned_u64 warm_ticks;
};

/**
 * struct kaliper_finish - verify the job and, whatever the outcome, release it
 * @error: out
 * @verified: 1 if the probe checks what it moves, and all was right
 * @fact_count: see @facts
 * @facts: what the job found out, such as the instructions it used; the words
 *	"true" and "false" are booleans
 */
struct kaliper_finish {
	struct kaliper_error error;
	__u32 verified;
	__u32 fact_count;
	struct kaliper_value facts[KALIPER_MAX_FACTS];
};

#define KALIPER_CHANNEL_MEMCPY (1U << 0)
#define KALIPER_CHANNEL_MEMSET (1U << 1)
#define KALIPER_CHANNEL_IOMMU (1U << 2)
#define KALIPER_CHANNEL_SOFTWARE (1U << 3) /* no hardware moves its data */

/**
 * struct kaliper_channel - one free dmaengine channel; ENOENT past the last
 * @index: which, from 0
 * @reserved: zero
 * @error: out
 * @name: as in /sys/class/dma, which also lists the channels in use
 * @driver: the driver of its controller
 * @controller: the controller's device name
 * @node: the controller's, or -1 if that is unknown
 * @flags: KALIPER_CHANNEL_*
 * @align: addresses and lengths must be multiples of this
 * @address_bits: the width of its DMA mask
 * @max_mapping: the largest single mapping, or 0 for no limit
 */
struct kaliper_channel {
	__u32 index;
	__u32 reserved;
	struct kaliper_error error;
	char name[KALIPER_NAME_LEN];
	char driver[KALIPER_NAME_LEN];
	char controller[KALIPER_NAME_LEN];
	__s32 node;
	__u32 flags;
	__u32 align;
	__u32 address_bits;
	__aligned_u64 max_mapping;
};

#define KALIPER_IOCTL_TYPE 0xc7

#define KALIPER_INFO _IOWR(KALIPER_IOCTL_TYPE, 0, struct kaliper_info)
#define KALIPER_DESCRIBE _IOWR(KALIPER_IOCTL_TYPE, 1, struct kaliper_describe)
#define KALIPER_ALLOC _IOWR(KALIPER_IOCTL_TYPE, 2, struct kaliper_alloc)
#define KALIPER_FREE _IOWR(KALIPER_IOCTL_TYPE, 3, struct kaliper_free)
#define KALIPER_PLAN _IOWR(KALIPER_IOCTL_TYPE, 4, struct kaliper_setup)
#define KALIPER_SETUP _IOWR(KALIPER_IOCTL_TYPE, 5, struct kaliper_setup)
#define KALIPER_RUN _IOWR(KALIPER_IOCTL_TYPE, 6, struct kaliper_run)
#define KALIPER_FINISH _IOWR(KALIPER_IOCTL_TYPE, 7, struct kaliper_finish)
#define KALIPER_CHANNEL _IOWR(KALIPER_IOCTL_TYPE, 8, struct kaliper_channel)

#endif /* _UAPI_KALIPER_H */
