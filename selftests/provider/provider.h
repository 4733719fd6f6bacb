/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A dmaengine provider for tests only, whose engine is a thread. It has a known
 * latency and rate, and faults on demand. docs/dma.md lists its parameters.
 */
#ifndef KALIPER_TEST_DMA_H
#define KALIPER_TEST_DMA_H

#include <linux/dmaengine.h>

struct test_channel {
	struct dma_chan chan;
	struct list_head submitted; /* and not issued */
	atomic_t descriptors;
	wait_queue_head_t room;
	ktime_t busy_until;
};

struct test_descriptor {
	struct dma_async_tx_descriptor tx;
	struct list_head link;
	dma_addr_t to, from;
	size_t bytes;
	int fill; /* the byte of a memset, or -1 */
	bool landed;
	ktime_t due; /* to land, and then to complete */
};

static inline struct test_channel *test_channel_of(struct dma_chan *chan)
{
	return container_of(chan, struct test_channel, chan);
}

enum test_fault {
	FAULT_NONE,
	FAULT_STALL, /* nothing happens until the fault is lifted */
	FAULT_MUTE, /* the data lands, and the completion stalls */
	FAULT_ERROR,
	FAULT_NOTHING, /* reports success, and writes nothing */
	FAULT_HOLE, /* leaves out the second quarter */
	FAULT_OVERRUN,
	FAULT_UNDERRUN,
	FAULT_SOURCE, /* writes to the source too */
	FAULT_REORDER,
	FAULT_NO_DESCRIPTOR,
	FAULT_NO_SUBMIT,
};

/* Only the first channel is ever faulty. */
enum test_fault test_fault(const struct dma_chan *chan);

int test_engine_start(void);
void test_engine_stop(void);

dma_cookie_t test_engine_submit(struct test_descriptor *descriptor);
void test_engine_issue(struct dma_chan *chan);
int test_engine_terminate(struct dma_chan *chan);
void test_engine_synchronize(struct dma_chan *chan);

#endif
