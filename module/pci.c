// SPDX-License-Identifier: GPL-2.0
#include <linux/io.h>
#include <linux/pci.h>
#include <linux/rwsem.h>
#include <linux/security.h>

#include "pci.h"

struct card {
	struct list_head link;
	struct pci_dev *pdev;
	struct list_head memories; /* by address */
	int bars; /* those that are offered */
};

/* Read-held wherever device memory may be touched, and write-held to take it away. */
static DECLARE_RWSEM(pins);

/* Protects the cards, and the device fields of their memories. Nests inside pins. */
static DEFINE_MUTEX(cards_lock);
static LIST_HEAD(cards);

void kaliper_pci_pin(void)
{
	down_read(&pins);
}

void kaliper_pci_unpin(void)
{
	up_read(&pins);
}

static void unmap_locked(struct host_memory *memory)
{
	lockdep_assert_held(&cards_lock);
	if (memory->io)
		iounmap(memory->io);
	memory->io = NULL;
	memory->region = NULL;
}

void kaliper_pci_unmap(struct host_memory *memory)
{
	mutex_lock(&cards_lock);
	unmap_locked(memory);
	mutex_unlock(&cards_lock);
}

void kaliper_pci_free(struct host_memory *memory)
{
	mutex_lock(&cards_lock);
	list_del(&memory->on_card);
	mutex_unlock(&cards_lock);
}

static int check_bar(const struct card *card, u64 size, struct kaliper_alloc *request)
{
	struct kaliper_error *error = &request->error;
	const char *name = request->device;
	u32 bar = request->bar;

	if (bar >= PCI_STD_NUM_BARS || !pci_resource_len(card->pdev, bar))
		return kaliper_error(error, -EINVAL, "mem", "%s has no BAR %u", name, bar);
	if (pci_resource_flags(card->pdev, bar) & IORESOURCE_IO)
		return kaliper_error(error, -EINVAL, "mem", "BAR %u of %s is I/O ports, not memory",
				     bar, name);
	if (!(card->bars & BIT(bar)))
		return kaliper_error(error, -EINVAL, "mem",
				     "BAR %u of %s is not prefetchable, so it may hold registers",
				     bar, name);
	if (size > pci_resource_len(card->pdev, bar))
		return kaliper_error(
			error, -EINVAL, "size",
			"%llu bytes reach past the end of BAR %u of %s, which has %llu",
			request->size, bar, name, (u64)pci_resource_len(card->pdev, bar));
	return 0;
}

/* Moves memory->start up to the first aligned gap, and gives the entry that it goes before. */
static struct list_head *find_gap(struct card *card, struct host_memory *memory)
{
	struct host_memory *other;

	list_for_each_entry(other, &card->memories, on_card) {
		if (memory->start + memory->size <= other->start)
			return &other->on_card;
		if (memory->start < other->start + other->size)
			memory->start = round_up(other->start + other->size, memory->size);
	}
	return &card->memories;
}

static int map_locked(struct card *card, struct host_memory *memory, struct kaliper_alloc *request)
{
	int err = check_bar(card, memory->size, request);
	struct list_head *next;

	if (err)
		return err;
	memory->start = pci_resource_start(card->pdev, request->bar);
	next = find_gap(card, memory);
	if (memory->start + memory->size - 1 > pci_resource_end(card->pdev, request->bar))
		return kaliper_error(&request->error, -ENOMEM, "size",
				     "BAR %u of %s has no room for %llu more bytes", request->bar,
				     request->device, memory->size);

	request->got_cache = request->cache ?: KALIPER_CACHE_UC;
	if (request->got_cache == KALIPER_CACHE_WC)
		memory->io = ioremap_wc(memory->start, memory->size);
	else
		memory->io = ioremap(memory->start, memory->size);
	if (!memory->io)
		return -ENOMEM;

	/* The engine keeps to accesses that are legal here when a region says "device". */
	memory->address = (void __force *)memory->io;
	list_add_tail(&memory->on_card, next);
	/* Once the lock is dropped, the mapping may go. */
	request->page_size = kaliper_mapping_page_size(memory);
	request->got_node = dev_to_node(&card->pdev->dev);
	request->got_contiguous = true;
	return 0;
}

int kaliper_pci_alloc(struct host_memory *memory, struct kaliper_region *region,
		      struct kaliper_alloc *request)
{
	struct card *card, *found = NULL;
	int err;

	if (!IS_ENABLED(CONFIG_PCI))
		return kaliper_error(&request->error, -EOPNOTSUPP, "mem", "this kernel has no PCI");
	/* The rule that keeps root from a BAR's file in sysfs. */
	if (security_locked_down(LOCKDOWN_PCI_ACCESS))
		return kaliper_error(&request->error, -EPERM, "mem",
				     "the kernel's lockdown forbids writing to PCI memory");
	if (request->cache == KALIPER_CACHE_WB)
		return kaliper_error(&request->error, -EOPNOTSUPP, "cache",
				     "device memory is mapped uc or wc, never wb");
	memory->size = roundup_pow_of_two(memory->size);

	mutex_lock(&cards_lock);
	list_for_each_entry(card, &cards, link) {
		if (!strcmp(pci_name(card->pdev), request->device))
			found = card;
	}
	if (found)
		err = map_locked(found, memory, request);
	else
		err = kaliper_error(
			&request->error, -EINVAL, "mem",
			"%s is not bound to the kaliper driver; see its driver_override",
			request->device);
	if (!err)
		memory->region = region;
	mutex_unlock(&cards_lock);
	return err;
}

#ifdef CONFIG_PCI

static int card_probe(struct pci_dev *pdev, const struct pci_device_id *id)
{
	struct card *card = devm_kzalloc(&pdev->dev, sizeof(*card), GFP_KERNEL);
	int err;

	if (!card)
		return -ENOMEM;
	if (pdev->hdr_type != PCI_HEADER_TYPE_NORMAL)
		return -ENODEV;
	card->pdev = pdev;
	card->bars = pci_select_bars(pdev, IORESOURCE_PREFETCH) & GENMASK(PCI_STD_NUM_BARS - 1, 0);
	INIT_LIST_HEAD(&card->memories);

	err = pci_enable_device_mem(pdev);
	if (err)
		return err;
	err = pci_request_selected_regions(pdev, card->bars, KBUILD_MODNAME);
	if (err) {
		pci_disable_device(pdev);
		return err;
	}
	pci_set_drvdata(pdev, card);

	mutex_lock(&cards_lock);
	list_add(&card->link, &cards);
	mutex_unlock(&cards_lock);
	return 0;
}

static void card_remove(struct pci_dev *pdev)
{
	struct card *card = pci_get_drvdata(pdev);
	struct host_memory *memory, *next;

	/* A job that is running sees this and ends; none that follows will touch the memory. */
	mutex_lock(&cards_lock);
	list_del(&card->link);
	list_for_each_entry(memory, &card->memories, on_card) {
		if (memory->region)
			WRITE_ONCE(memory->region->lost, true);
	}
	mutex_unlock(&cards_lock);

	down_write(&pins);
	mutex_lock(&cards_lock);
	list_for_each_entry_safe(memory, next, &card->memories, on_card) {
		unmap_locked(memory);
		list_del_init(&memory->on_card);
	}
	mutex_unlock(&cards_lock);
	up_write(&pins);

	pci_release_selected_regions(pdev, card->bars);
	pci_disable_device(pdev);
}

/* With no table of IDs, it gets only a device whose driver_override names it. */
static struct pci_driver card_driver = {
	.name = KBUILD_MODNAME,
	.probe = card_probe,
	.remove = card_remove,
};

int kaliper_pci_register(void)
{
	return pci_register_driver(&card_driver);
}

void kaliper_pci_unregister(void)
{
	pci_unregister_driver(&card_driver);
}
#else
int kaliper_pci_register(void)
{
	return 0;
}

void kaliper_pci_unregister(void)
{
}
#endif
