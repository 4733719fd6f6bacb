/* SPDX-License-Identifier: GPL-2.0 */
/* Regions in the BARs of devices that the administrator has bound to this driver. */
#ifndef KALIPER_PCI_H
#define KALIPER_PCI_H

#include "memory.h"

int kaliper_pci_register(void);
void kaliper_pci_unregister(void);

/* Between these no mapping goes, though its region may be marked lost. */
void kaliper_pci_pin(void);
void kaliper_pci_unpin(void);

/* Rounds memory->size up to a power of two. Unbinding marks @region lost. */
int kaliper_pci_alloc(struct host_memory *memory, struct kaliper_region *region,
		      struct kaliper_alloc *request);

/* When the region goes; its part of the BAR stays taken until kaliper_pci_free(). */
void kaliper_pci_unmap(struct host_memory *memory);
void kaliper_pci_free(struct host_memory *memory);

#endif
