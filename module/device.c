// SPDX-License-Identifier: GPL-2.0
/* /dev/kaliper: each open file is a session of the engine. */
#include <linux/capability.h>
#include <linux/compat.h>
#include <linux/fs.h>
#include <linux/miscdevice.h>
#include <linux/module.h>

#include "clock.h"
#include "dma_channels.h"
#include "dma_quarantine.h"
#include "pci.h"
#include "session.h"

struct kaliper_file {
	struct mutex lock; /* threads and processes may share the file */
	struct kaliper_session session;
};

u32 host_features(void)
{
	return (IS_ENABLED(CONFIG_DMA_ENGINE) ? KALIPER_HAS_DMA : 0) |
	       (IS_ENABLED(CONFIG_PERF_EVENTS) ? KALIPER_HAS_PERF : 0) |
	       (IS_ENABLED(CONFIG_PCI) ? KALIPER_HAS_PCI : 0) |
	       (IS_ENABLED(CONFIG_NUMA) ? KALIPER_HAS_NUMA : 0) |
	       (IS_ENABLED(CONFIG_CONTIG_ALLOC) ? KALIPER_HAS_CONTIG : 0);
}

static int kaliper_open(struct inode *inode, struct file *file)
{
	struct kaliper_file *state;

	if (!capable(CAP_SYS_RAWIO))
		return -EPERM;
	state = kzalloc(sizeof(*state), GFP_KERNEL);
	if (!state)
		return -ENOMEM;
	mutex_init(&state->lock);
	file->private_data = state;
	return nonseekable_open(inode, file);
}

static long kaliper_ioctl(struct file *file, unsigned int command, unsigned long arg)
{
	struct kaliper_file *state = file->private_data;
	bool pinned;
	long err;

	if (mutex_lock_interruptible(&state->lock))
		return -EINTR;
	/* Unbinding a card has no reason to wait for a file that has none of its memory. */
	pinned = state->session.device_count;
	if (pinned)
		kaliper_pci_pin();
	err = kaliper_session_call(&state->session, command, (void __user *)arg);
	if (pinned)
		kaliper_pci_unpin();
	mutex_unlock(&state->lock);
	return err;
}

static int kaliper_release(struct inode *inode, struct file *file)
{
	struct kaliper_file *state = file->private_data;

	kaliper_pci_pin();
	kaliper_session_close(&state->session);
	kaliper_pci_unpin();
	kaliper_channels_unpark();
	mutex_destroy(&state->lock);
	kfree(state);
	return 0;
}

static const struct file_operations kaliper_fops = {
	.owner = THIS_MODULE,
	.open = kaliper_open,
	.release = kaliper_release,
	.unlocked_ioctl = kaliper_ioctl,
	.compat_ioctl = compat_ptr_ioctl,
};

static struct miscdevice kaliper_device = {
	.minor = MISC_DYNAMIC_MINOR,
	.name = KBUILD_MODNAME,
	.fops = &kaliper_fops,
	.mode = 0600,
};

static int __init kaliper_init(void)
{
	int err;

	kaliper_clock_measure();
	err = kaliper_pci_register();
	if (err)
		return err;
	err = misc_register(&kaliper_device);
	if (err)
		kaliper_pci_unregister();
	return err;
}

static void __exit kaliper_exit(void)
{
	misc_deregister(&kaliper_device);
	kaliper_quarantine_exit();
	kaliper_pci_unregister();
}

module_init(kaliper_init);
module_exit(kaliper_exit);

MODULE_DESCRIPTION("Measures memory, CPU-to-CPU channels and DMA engines");
MODULE_LICENSE("GPL");
MODULE_VERSION(KALIPER_VERSION);
