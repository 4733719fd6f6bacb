// SPDX-License-Identifier: GPL-2.0
/*
 * With all its descriptors in flight, idxd sleeps in prep until one completes.
 * If none ever does, only a signal gets the thread back.
 */
#include <linux/sched/signal.h>

#include "dma_queue.h"

#define CHECK_MS 40

static bool needed(const struct kaliper_dma *dma)
{
	return dma->channels->traits & KALIPER_PREPARE_BLOCKS;
}

static void check(struct work_struct *work)
{
	struct kaliper_dma *dma = container_of(work, struct kaliper_dma, alarm.work.work);
	unsigned long timeout = msecs_to_jiffies(dma->job->request.timeout_ms);
	struct kaliper_alarm *alarm = &dma->alarm;

	spin_lock_bh(&alarm->lock);
	if (alarm->sleeper &&
	    (READ_ONCE(dma->job->status) || time_after(jiffies, alarm->since + timeout))) {
		send_sig(SIGALRM, alarm->sleeper, 1);
		alarm->sleeper = NULL;
	}
	spin_unlock_bh(&alarm->lock);
	schedule_delayed_work(&alarm->work, msecs_to_jiffies(CHECK_MS));
}

void kaliper_alarm_start(struct kaliper_dma *dma)
{
	spin_lock_init(&dma->alarm.lock);
	INIT_DELAYED_WORK(&dma->alarm.work, check);
	if (needed(dma))
		schedule_delayed_work(&dma->alarm.work, msecs_to_jiffies(CHECK_MS));
}

void kaliper_alarm_stop(struct kaliper_dma *dma)
{
	cancel_delayed_work_sync(&dma->alarm.work);
}

void kaliper_alarm_arm(struct kaliper_dma *dma)
{
	if (!needed(dma))
		return;
	allow_kernel_signal(SIGALRM);
	spin_lock_bh(&dma->alarm.lock);
	dma->alarm.sleeper = current;
	dma->alarm.since = jiffies;
	spin_unlock_bh(&dma->alarm.lock);
}

bool kaliper_alarm_disarm(struct kaliper_dma *dma)
{
	bool rang;

	if (!needed(dma))
		return false;
	spin_lock_bh(&dma->alarm.lock);
	rang = !dma->alarm.sleeper;
	dma->alarm.sleeper = NULL;
	spin_unlock_bh(&dma->alarm.lock);
	if (rang)
		flush_signals(current);
	return rang;
}
