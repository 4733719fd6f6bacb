// SPDX-License-Identifier: GPL-2.0
/*
 * The end of a queue. Unless its engines are done or have provably stopped, it
 * keeps its memory, mappings, channels and this module until the last callback.
 */
#include <linux/module.h>

#include "dma_quarantine.h"
#include "dma_queue.h"

/* What a sound engine gets to finish the work of a job that was cut short. */
#define GRACE_EACH_MS 50
#define GRACE_ALL_MS 500
#define REVIEW_MS 50

static void review_work(struct work_struct *work);

static DEFINE_MUTEX(quarantine_lock);
static LIST_HEAD(quarantine);
static DECLARE_DELAYED_WORK(reviewer, review_work);

static bool drain(struct kaliper_dma *dma, unsigned int patience_ms)
{
	unsigned long end = jiffies + msecs_to_jiffies(GRACE_ALL_MS);

	while (dma->completed < dma->submitted && time_before(jiffies, end) &&
	       wait_for_completion_timeout(&kaliper_piece_at(dma, dma->completed)->done,
					   msecs_to_jiffies(patience_ms)))
		dma->completed++;
	return dma->completed == dma->submitted;
}

static bool stop_engines(struct kaliper_dma *dma)
{
	const struct kaliper_channels *channels = dma->channels;
	bool stopped = channels->traits & KALIPER_TERMINATE_STOPS;

	for (unsigned int i = 0; stopped && i < channels->count; i++)
		stopped = !dmaengine_terminate_sync(channels->at[i]);
	return stopped;
}

static void visit_mapped(struct kaliper_dma *dma, void (*action)(struct kaliper_piece *piece))
{
	for (u64 cursor = dma->unmapped; cursor < dma->mapped; cursor++) {
		action(kaliper_piece_at(dma, cursor));
		cond_resched();
	}
}

static void hold_memory(struct kaliper_piece *piece)
{
	WRITE_ONCE(piece->transfer->copy.to->region->lost, true);
	piece->transfer = NULL;
	kaliper_memory_get(piece->to.memory);
	if (piece->from.memory)
		kaliper_memory_get(piece->from.memory);
}

static void release_memory(struct kaliper_piece *piece)
{
	kaliper_piece_unmap(piece);
	kaliper_memory_put(piece->to.memory);
	if (piece->from.memory)
		kaliper_memory_put(piece->from.memory);
}

static void admit(struct kaliper_dma *dma)
{
	pr_notice("%s has not completed its transfers; their memory is kept until it does\n",
		  dma_chan_name(kaliper_piece_at(dma, dma->completed)->chan));
	visit_mapped(dma, hold_memory);
	dma->job = NULL;
	__module_get(THIS_MODULE);

	mutex_lock(&quarantine_lock);
	list_add(&dma->in_quarantine, &quarantine);
	mutex_unlock(&quarantine_lock);
	schedule_delayed_work(&reviewer, msecs_to_jiffies(REVIEW_MS));
}

void kaliper_dma_close(struct kaliper_dma *dma)
{
	int status;

	if (!dma)
		return;
	status = dma->job->status;
	kaliper_alarm_stop(dma);
	kaliper_dma_issue(dma);
	if (!drain(dma, status == -ETIMEDOUT ? 0 : GRACE_EACH_MS) && !stop_engines(dma)) {
		admit(dma);
		return;
	}

	visit_mapped(dma, kaliper_piece_unmap);
	/* Releasing resets a channel, and waits for callbacks that are still running. */
	if (status)
		kaliper_channels_release(dma->channels);
	else
		kaliper_channels_park(dma->channels);
	kvfree(dma);
}

void kaliper_quarantine_review(void)
{
	struct kaliper_dma *dma, *next;

	mutex_lock(&quarantine_lock);
	list_for_each_entry_safe(dma, next, &quarantine, in_quarantine) {
		if (!drain(dma, 0))
			continue;
		list_del(&dma->in_quarantine);
		visit_mapped(dma, release_memory);
		kaliper_channels_release(dma->channels);
		kvfree(dma);
		module_put(THIS_MODULE);
	}
	if (!list_empty(&quarantine))
		schedule_delayed_work(&reviewer, msecs_to_jiffies(REVIEW_MS));
	mutex_unlock(&quarantine_lock);
}

static void review_work(struct work_struct *work)
{
	kaliper_quarantine_review();
}

bool kaliper_quarantine_holds(const char *channel)
{
	const struct kaliper_dma *dma;
	bool held = false;

	mutex_lock(&quarantine_lock);
	list_for_each_entry(dma, &quarantine, in_quarantine) {
		for (unsigned int i = 0; i < dma->channels->count; i++)
			held |= !strcmp(kaliper_dma_name(dma, i), channel);
	}
	mutex_unlock(&quarantine_lock);
	return held;
}

/* The work that dropped the last reference to the module may not have returned yet. */
void kaliper_quarantine_exit(void)
{
	cancel_delayed_work_sync(&reviewer);
}
