// SPDX-License-Identifier: GPL-2.0
/*
 * A transfer starts one latency after it is issued, or when its channel falls
 * idle, and lands once its bytes have passed at the rate. Latencies overlap.
 */
#include <linux/dma-direct.h>
#include <linux/io.h>
#include <linux/iommu.h>
#include <linux/kthread.h>
#include <linux/module.h>
#include <linux/slab.h>

#include "provider.h"

/* How long a lifted fault may go unnoticed. */
#define LONGEST_SLEEP_MS 20
#define STRAY_BYTES 8

static unsigned int latency_us, completion_us, mb_s, overtaken;
static bool shortcut, plain_callback;
module_param(latency_us, uint, 0644);
MODULE_PARM_DESC(latency_us, "from issue to the first byte");
module_param(completion_us, uint, 0644);
MODULE_PARM_DESC(completion_us, "from the last byte to the callback");
module_param(mb_s, uint, 0644);
MODULE_PARM_DESC(mb_s, "each channel's rate in 10^6 bytes a second (0: no limit)");
module_param(shortcut, bool, 0644);
MODULE_PARM_DESC(shortcut, "write only the end of a copy that was made before, to outrun the CPU");
module_param(plain_callback, bool, 0644);
MODULE_PARM_DESC(plain_callback, "ignore callback_result, as some drivers do");
module_param(overtaken, uint, 0444);
MODULE_PARM_DESC(overtaken, "transfers that completed after a later one");

static struct task_struct *thread;
static DEFINE_MUTEX(step_lock); /* held while the thread acts on a descriptor */
static DEFINE_SPINLOCK(lists_lock);
static LIST_HEAD(issued);

dma_cookie_t test_engine_submit(struct test_descriptor *descriptor)
{
	struct dma_chan *chan = descriptor->tx.chan;
	dma_cookie_t cookie;

	spin_lock_bh(&lists_lock);
	cookie = chan->cookie % INT_MAX + 1;
	chan->cookie = cookie;
	descriptor->tx.cookie = cookie;
	list_add_tail(&descriptor->link, &test_channel_of(chan)->submitted);
	spin_unlock_bh(&lists_lock);
	return cookie;
}

void test_engine_issue(struct dma_chan *chan)
{
	struct test_channel *channel = test_channel_of(chan);
	unsigned int latency = READ_ONCE(latency_us), rate = READ_ONCE(mb_s);
	ktime_t earliest = ktime_add_us(ktime_get(), latency);
	struct test_descriptor *descriptor;

	WARN_ON_ONCE(irqs_disabled());
	spin_lock_bh(&lists_lock);
	list_for_each_entry(descriptor, &channel->submitted, link) {
		channel->busy_until = max(channel->busy_until, earliest) +
				      (rate ? descriptor->bytes * NSEC_PER_USEC / rate : 0);
		descriptor->due = channel->busy_until;
		if (test_fault(chan) == FAULT_REORDER && descriptor->tx.cookie % 2)
			descriptor->due = ktime_add_us(descriptor->due, latency);
	}
	list_splice_tail_init(&channel->submitted, &issued);
	spin_unlock_bh(&lists_lock);
	wake_up_process(thread);
}

static void discard(struct test_descriptor *descriptor)
{
	struct test_channel *channel = test_channel_of(descriptor->tx.chan);

	spin_lock_bh(&lists_lock);
	list_del(&descriptor->link);
	spin_unlock_bh(&lists_lock);
	kfree(descriptor);
	atomic_dec(&channel->descriptors);
	wake_up(&channel->room);
}

int test_engine_terminate(struct dma_chan *chan)
{
	struct test_descriptor *descriptor, *next;
	LIST_HEAD(dropped);

	mutex_lock(&step_lock);
	spin_lock_bh(&lists_lock);
	list_splice_init(&test_channel_of(chan)->submitted, &dropped);
	list_for_each_entry_safe(descriptor, next, &issued, link) {
		if (descriptor->tx.chan == chan)
			list_move(&descriptor->link, &dropped);
	}
	test_channel_of(chan)->busy_until = 0;
	spin_unlock_bh(&lists_lock);
	list_for_each_entry_safe(descriptor, next, &dropped, link)
		discard(descriptor);
	mutex_unlock(&step_lock);
	return 0;
}

void test_engine_synchronize(struct dma_chan *chan)
{
	mutex_lock(&step_lock);
	mutex_unlock(&step_lock);
}

/* Up to a page's end. Behind an IOMMU, an address that is not mapped is a warning. */
static void bus_access(struct device *dev, dma_addr_t address, void *buffer, size_t bytes,
		       bool write)
{
	struct iommu_domain *domain = iommu_get_domain_for_dev(dev);
	phys_addr_t physical = domain && domain->type & __IOMMU_DOMAIN_PAGING ?
				       iommu_iova_to_phys(domain, address) :
				       dma_to_phys(dev, address);
	void __iomem *io;

	if (WARN_ONCE(physical < PAGE_SIZE, "%pad is not mapped\n", &address))
		return;
	if (pfn_valid(PHYS_PFN(physical))) {
		memcpy(write ? __va(physical) : buffer, write ? buffer : __va(physical), bytes);
		return;
	}
	io = ioremap(physical, bytes);
	if (WARN_ON_ONCE(!io))
		return;
	if (write)
		memcpy_toio(io, buffer, bytes);
	else
		memcpy_fromio(buffer, io, bytes);
	iounmap(io);
}

static void move(const struct test_descriptor *descriptor, size_t at, size_t end)
{
	struct device *dev = descriptor->tx.chan->device->dev;
	static u8 buffer[PAGE_SIZE];

	for (size_t bytes; at < end; at += bytes) {
		dma_addr_t to = descriptor->to + at, from = descriptor->from + at;

		bytes = min_t(size_t, end - at,
			      PAGE_SIZE - max(offset_in_page(to), offset_in_page(from)));
		if (descriptor->fill < 0)
			bus_access(dev, from, buffer, bytes, false);
		else
			memset(buffer, descriptor->fill, bytes);
		bus_access(dev, to, buffer, bytes, true);
		cond_resched();
	}
}

static u64 peek(const struct test_descriptor *descriptor, dma_addr_t address)
{
	u64 word = 0;

	bus_access(descriptor->tx.chan->device->dev, round_down(address, sizeof(word)), &word,
		   sizeof(word), false);
	return word;
}

static void stray(const struct test_descriptor *descriptor, dma_addr_t address)
{
	u8 zeros[STRAY_BYTES] = {};

	bus_access(descriptor->tx.chan->device->dev, address, zeros, sizeof(zeros), true);
}

static void land(struct test_descriptor *descriptor)
{
	enum test_fault fault = test_fault(descriptor->tx.chan);
	size_t bytes = descriptor->bytes, start = 0;

	if (READ_ONCE(shortcut) && descriptor->fill < 0 &&
	    peek(descriptor, descriptor->to) == peek(descriptor, descriptor->from))
		start = bytes - 1;
	if (fault == FAULT_HOLE) {
		move(descriptor, 0, bytes / 4);
		start = bytes / 2;
	}
	if (fault != FAULT_NOTHING && fault != FAULT_ERROR)
		move(descriptor, start, bytes);

	if (fault == FAULT_OVERRUN)
		stray(descriptor, descriptor->to + bytes);
	else if (fault == FAULT_UNDERRUN)
		stray(descriptor, descriptor->to - STRAY_BYTES);
	else if (fault == FAULT_SOURCE)
		stray(descriptor, descriptor->from);
	descriptor->landed = true;
	descriptor->due = ktime_add_us(descriptor->due, READ_ONCE(completion_us));
}

/* As from a tasklet, and as in real drivers, the descriptor is freed only afterwards. */
static void call_back(struct test_descriptor *descriptor)
{
	struct dma_async_tx_descriptor *tx = &descriptor->tx;
	struct dmaengine_result result = { .result = test_fault(tx->chan) == FAULT_ERROR ?
							     DMA_TRANS_WRITE_FAILED :
							     DMA_TRANS_NOERROR };

	if (tx->cookie < tx->chan->completed_cookie)
		overtaken++;
	else
		WRITE_ONCE(tx->chan->completed_cookie, tx->cookie);
	local_bh_disable();
	if (tx->callback_result && !READ_ONCE(plain_callback))
		tx->callback_result(tx->callback_param, &result);
	else if (tx->callback)
		tx->callback(tx->callback_param);
	local_bh_enable();
	discard(descriptor);
}

static struct test_descriptor *first_due(ktime_t *when)
{
	struct test_descriptor *descriptor, *first = NULL;

	*when = ktime_add_ms(ktime_get(), LONGEST_SLEEP_MS);
	spin_lock_bh(&lists_lock);
	list_for_each_entry(descriptor, &issued, link) {
		enum test_fault fault = test_fault(descriptor->tx.chan);

		if (fault == FAULT_STALL || (fault == FAULT_MUTE && descriptor->landed) ||
		    descriptor->due >= *when)
			continue;
		first = descriptor;
		*when = descriptor->due;
	}
	spin_unlock_bh(&lists_lock);
	return first;
}

static void step(void)
{
	struct test_descriptor *descriptor;
	ktime_t when;

	mutex_lock(&step_lock);
	descriptor = first_due(&when);
	if (descriptor && when <= ktime_get()) {
		if (descriptor->landed)
			call_back(descriptor);
		else
			land(descriptor);
	}
	mutex_unlock(&step_lock);
}

static int run(void *unused)
{
	while (!kthread_should_stop()) {
		ktime_t when;

		step();
		cond_resched();
		set_current_state(TASK_INTERRUPTIBLE);
		first_due(&when);
		if (when > ktime_get())
			schedule_hrtimeout(&when, HRTIMER_MODE_ABS);
		__set_current_state(TASK_RUNNING);
	}
	return 0;
}

int test_engine_start(void)
{
	thread = kthread_run(run, NULL, KBUILD_MODNAME);
	if (IS_ERR(thread))
		return PTR_ERR(thread);
	/* It must be on time even on the CPU that spins for it. */
	sched_set_fifo_low(thread);
	return 0;
}

void test_engine_stop(void)
{
	kthread_stop(thread);
}
