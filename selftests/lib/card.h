/* SPDX-License-Identifier: GPL-2.0 */
/* QEMU's PCI devices, which hold nothing that a test could harm. */
#ifndef KALIPER_SELFTESTS_CARD_H
#define KALIPER_SELFTESTS_CARD_H

/* ivshmem-plain: BAR 0 is registers, and BAR 2 is 64 MiB of prefetchable memory. */
#define CARD_ID "1AF4:1110"
#define CARD_BAR 2
#define CARD_SIZE (64 << 20)

/* pci-testdev: BAR 1 is I/O ports. */
#define PORTS_ID "1B36:0005"

/* The address of the first device with @id, or NULL. */
char *card_find(const char *id);

/* To and from the kaliper driver. These return 0 or a negative errno. */
int card_bind(const char *address);
int card_unbind(const char *address);

#endif
