// SPDX-License-Identifier: GPL-2.0
/*
 * The provider's face to dmaengine, which is as strict as the real drivers put
 * together. It sits on QEMU's pci-testdev if there is one, so that an IOMMU can
 * be in its path, and otherwise on a device of its own.
 */
#include <linux/dma-mapping.h>
#include <linux/module.h>
#include <linux/pci.h>
#include <linux/platform_device.h>
#include <linux/slab.h>

#include "provider.h"

#define CHANNELS 4
#define PCI_DEVICE_ID_QEMU_TESTDEV 0x0005

static const char *const fault_names[] = {
	[FAULT_NONE] = "none",
	[FAULT_STALL] = "stall",
	[FAULT_MUTE] = "mute",
	[FAULT_ERROR] = "error",
	[FAULT_NOTHING] = "nothing",
	[FAULT_HOLE] = "hole",
	[FAULT_OVERRUN] = "overrun",
	[FAULT_UNDERRUN] = "underrun",
	[FAULT_SOURCE] = "source",
	[FAULT_REORDER] = "reorder",
	[FAULT_NO_DESCRIPTOR] = "no-descriptor",
	[FAULT_NO_SUBMIT] = "no-submit",
};

static enum test_fault fault;

static int fault_set(const char *name, const struct kernel_param *param)
{
	int index = sysfs_match_string(fault_names, name);

	if (index < 0)
		return index;
	WRITE_ONCE(fault, index);
	return 0;
}

static const struct kernel_param_ops fault_ops = { .set = fault_set };
module_param_cb(fault, &fault_ops, NULL, 0200);
MODULE_PARM_DESC(fault, "what goes wrong on the first channel");

static unsigned int ring = 1024, longest = UINT_MAX, align_shift, address_bits = 64;
static bool blocks, has_terminate = true, has_memset = true;
module_param(ring, uint, 0644);
MODULE_PARM_DESC(ring, "descriptors of each channel");
module_param(blocks, bool, 0644);
MODULE_PARM_DESC(blocks, "sleep for a descriptor, as idxd does");
module_param(longest, uint, 0644);
MODULE_PARM_DESC(longest, "the most bytes in a descriptor");
module_param(align_shift, uint, 0444);
MODULE_PARM_DESC(align_shift, "log2 of the alignment");
module_param(address_bits, uint, 0444);
MODULE_PARM_DESC(address_bits, "the width of the DMA mask");
module_param(has_terminate, bool, 0444);
MODULE_PARM_DESC(has_terminate, "whether transfers can be stopped");
module_param(has_memset, bool, 0444);
MODULE_PARM_DESC(has_memset, "whether it offers memset");

static struct dma_device controller;
static struct test_channel channels[CHANNELS];
static struct platform_device *own_device;

enum test_fault test_fault(const struct dma_chan *chan)
{
	return chan == &channels[0].chan ? READ_ONCE(fault) : FAULT_NONE;
}

static dma_cookie_t submit(struct dma_async_tx_descriptor *tx)
{
	struct test_descriptor *descriptor = container_of(tx, struct test_descriptor, tx);
	dma_cookie_t cookie = -EIO;

	if (test_fault(tx->chan) == FAULT_NO_SUBMIT) {
		atomic_dec(&test_channel_of(tx->chan)->descriptors);
		kfree(descriptor);
	} else {
		cookie = test_engine_submit(descriptor);
	}
	local_bh_enable();
	return cookie;
}

static bool has_room(struct test_channel *channel)
{
	return atomic_read(&channel->descriptors) < READ_ONCE(ring);
}

static struct dma_async_tx_descriptor *prepare(struct dma_chan *chan, dma_addr_t to,
					       dma_addr_t from, int fill, size_t bytes)
{
	struct test_channel *channel = test_channel_of(chan);
	struct test_descriptor *descriptor;

	WARN_ON_ONCE(irqs_disabled() || in_softirq());
	WARN_ON_ONCE(!bytes || !IS_ALIGNED(to | from | bytes, BIT(align_shift)));
	if (bytes > READ_ONCE(longest) || test_fault(chan) == FAULT_NO_DESCRIPTOR)
		return NULL;
	if (READ_ONCE(blocks) && wait_event_interruptible(channel->room, has_room(channel)))
		return NULL;
	descriptor = has_room(channel) ? kzalloc(sizeof(*descriptor), GFP_KERNEL) : NULL;
	if (!descriptor)
		return NULL;

	atomic_inc(&channel->descriptors);
	dma_async_tx_descriptor_init(&descriptor->tx, chan);
	descriptor->tx.tx_submit = submit;
	descriptor->to = to;
	descriptor->from = from;
	descriptor->fill = fill;
	descriptor->bytes = bytes;
	/* Like ioat, it stays atomic until the descriptor is submitted. */
	local_bh_disable();
	return &descriptor->tx;
}

static struct dma_async_tx_descriptor *prepare_memcpy(struct dma_chan *chan, dma_addr_t to,
						      dma_addr_t from, size_t bytes,
						      unsigned long flags)
{
	return prepare(chan, to, from, -1, bytes);
}

static struct dma_async_tx_descriptor *prepare_memset(struct dma_chan *chan, dma_addr_t to,
						      int value, size_t bytes, unsigned long flags)
{
	return prepare(chan, to, 0, (u8)value, bytes);
}

static enum dma_status status(struct dma_chan *chan, dma_cookie_t cookie,
			      struct dma_tx_state *state)
{
	WARN_ON_ONCE(irqs_disabled());
	if (test_fault(chan) == FAULT_REORDER)
		return DMA_OUT_OF_ORDER;
	return dma_async_is_complete(cookie, READ_ONCE(chan->completed_cookie),
				     READ_ONCE(chan->cookie));
}

static void free_resources(struct dma_chan *chan)
{
	WARN(atomic_read(&test_channel_of(chan)->descriptors),
	     "released with transfers in flight\n");
}

static int register_controller(struct device *dev)
{
	int err = dma_coerce_mask_and_coherent(dev,
					       GENMASK_ULL(clamp(address_bits, 24U, 64U) - 1, 0));

	if (err || controller.dev)
		return err ?: -EBUSY;
	controller.dev = dev;
	controller.copy_align = align_shift;
	controller.fill_align = align_shift;
	controller.device_prep_dma_memcpy = prepare_memcpy;
	controller.device_prep_dma_memset = prepare_memset;
	controller.device_issue_pending = test_engine_issue;
	controller.device_tx_status = status;
	controller.device_terminate_all = has_terminate ? test_engine_terminate : NULL;
	controller.device_synchronize = test_engine_synchronize;
	controller.device_free_chan_resources = free_resources;
	dma_cap_set(DMA_MEMCPY, controller.cap_mask);
	dma_cap_set(DMA_PRIVATE, controller.cap_mask);
	if (has_memset)
		dma_cap_set(DMA_MEMSET, controller.cap_mask);

	INIT_LIST_HEAD(&controller.channels);
	for (struct test_channel *channel = channels; channel < channels + CHANNELS; channel++) {
		channel->chan.device = &controller;
		INIT_LIST_HEAD(&channel->submitted);
		init_waitqueue_head(&channel->room);
		list_add_tail(&channel->chan.device_node, &controller.channels);
	}
	return dmaenginem_async_device_register(&controller);
}

static int probe_pci(struct pci_dev *pdev, const struct pci_device_id *id)
{
	return register_controller(&pdev->dev);
}

static int probe_own(struct platform_device *pdev)
{
	return register_controller(&pdev->dev);
}

static const struct pci_device_id pci_ids[] = {
	{ PCI_DEVICE(PCI_VENDOR_ID_REDHAT, PCI_DEVICE_ID_QEMU_TESTDEV) },
	{},
};

static struct pci_driver pci_driver = {
	.name = KBUILD_MODNAME,
	.id_table = pci_ids,
	.probe = probe_pci,
	.driver.suppress_bind_attrs = true,
};

static struct platform_driver own_driver = { .driver.name = KBUILD_MODNAME };

static int __init provider_init(void)
{
	int err = test_engine_start();

	if (err)
		return err;
	err = pci_register_driver(&pci_driver);
	if (err)
		goto stop;
	if (controller.dev)
		return 0;
	own_device = platform_create_bundle(&own_driver, probe_own, NULL, 0, NULL, 0);
	err = PTR_ERR_OR_ZERO(own_device);
	if (!err)
		return 0;

	pci_unregister_driver(&pci_driver);
stop:
	test_engine_stop();
	return err;
}

static void __exit provider_exit(void)
{
	if (own_device) {
		platform_device_unregister(own_device);
		platform_driver_unregister(&own_driver);
	}
	pci_unregister_driver(&pci_driver);
	test_engine_stop();
}

module_init(provider_init);
module_exit(provider_exit);

MODULE_DESCRIPTION("A software DMA engine for kaliper's tests");
MODULE_LICENSE("GPL");
