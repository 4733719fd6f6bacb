// SPDX-License-Identifier: GPL-2.0
/* Gives pieces their bus addresses, and finds out what lies between those and the memory. */
#include <linux/dma-direct.h>
#include <linux/dma-mapping.h>
#include <linux/iommu.h>

#include "dma_queue.h"

/* Other devices share the bounce buffers, of which there are 64 MiB by default. */
#define MOST_BOUNCED SZ_4M

static bool is_device(const struct kaliper_mapping *mapping)
{
	return mapping->memory->backing == KALIPER_BACKING_DEVICE;
}

/* The DMA API warns about an address that it can neither reach nor bounce. */
static bool in_reach(const struct kaliper_piece *piece, bool device, phys_addr_t start)
{
	struct device *dev = dmaengine_get_dma_device(piece->chan);
	u64 limit = min_not_zero(dma_get_mask(dev), dev->bus_dma_limit);

	return phys_to_dma(dev, start + piece->bytes - 1) <= limit ||
	       kaliper_channel_iommu(piece->chan) ||
	       (!device && dma_max_mapping_size(dev) != SIZE_MAX);
}

static bool is_bounced(const struct kaliper_piece *piece, dma_addr_t address, phys_addr_t start)
{
	struct iommu_domain *domain = kaliper_channel_iommu(piece->chan);

	if (!domain)
		return dma_to_phys(dmaengine_get_dma_device(piece->chan), address) != start;
	/* A walk of the page table is too slow to make for every piece. */
	return piece->dma->mapped < piece->dma->use.depth &&
	       iommu_iova_to_phys(domain, address) != start;
}

static int map_end(struct kaliper_piece *piece, struct kaliper_mapping *mapping, phys_addr_t start,
		   enum dma_data_direction direction)
{
	struct device *dev = dmaengine_get_dma_device(piece->chan);
	struct kaliper_dma *dma = piece->dma;

	if (!in_reach(piece, is_device(mapping), start))
		return kaliper_channel_fail(dma, piece->chan, -ERANGE,
					    "its %d address bits do not reach the %s",
					    fls64(dma_get_mask(dev)),
					    mapping == &piece->to ? "destination" : "source");
	if (is_device(mapping))
		mapping->address = dma_map_resource(dev, start, piece->bytes, direction, 0);
	else
		mapping->address = dma_map_page_attrs(dev, pfn_to_page(PHYS_PFN(start)),
						      offset_in_page(start), piece->bytes,
						      direction, DMA_ATTR_NO_WARN);
	if (dma_mapping_error(dev, mapping->address)) {
		/* Without an IOMMU there is nothing that device memory could have run out of. */
		if (!is_device(mapping) || kaliper_channel_iommu(piece->chan))
			return -ENOSPC;
		return kaliper_channel_fail(
			dma, piece->chan, -ERANGE,
			"the kernel does not map device memory for it, as under swiotlb=force");
	}

	piece->needs_sync = !is_device(mapping) && dma_need_sync(dev, mapping->address);
	if (piece->needs_sync && !dma->bounced && is_bounced(piece, mapping->address, start)) {
		dma->bounced = true;
		kaliper_fact_bool(dma->job, "bounced", true);
	}
	return 0;
}

static void unmap_end(const struct kaliper_piece *piece, const struct kaliper_mapping *mapping,
		      enum dma_data_direction direction)
{
	struct device *dev = dmaengine_get_dma_device(piece->chan);

	if (!mapping->memory)
		return;
	if (is_device(mapping))
		dma_unmap_resource(dev, mapping->address, piece->bytes, direction, 0);
	else
		dma_unmap_page_attrs(dev, mapping->address, piece->bytes, direction,
				     DMA_ATTR_NO_WARN);
}

/* Shortens @piece to what is contiguous at this end. */
static phys_addr_t locate(struct kaliper_piece *piece, struct kaliper_mapping *mapping,
			  const struct kaliper_view *view, u64 offset)
{
	phys_addr_t start = 0;

	mapping->memory = view ? view->region->host : NULL;
	if (view)
		piece->bytes = kaliper_memory_run(mapping->memory, view->offset + offset,
						  piece->bytes, &start);
	return start;
}

int kaliper_piece_map(struct kaliper_dma *dma, struct kaliper_transfer *transfer)
{
	struct kaliper_piece *piece = kaliper_piece_at(dma, dma->mapped);
	const struct kaliper_copy *copy = &transfer->copy;
	phys_addr_t to, from;
	int err;

	if (dma->mapped - dma->unmapped == dma->room ||
	    (dma->bounced && dma->mapped_bytes >= MOST_BOUNCED))
		return -ENOSPC;

	piece->dma = dma;
	piece->transfer = transfer;
	piece->chan = dma->channels->at[transfer->channel];
	piece->bytes = min(copy->bytes - transfer->mapped, dma->channels->longest);
	from = locate(piece, &piece->from, copy->from, copy->from_offset + transfer->mapped);
	to = locate(piece, &piece->to, copy->to, copy->to_offset + transfer->mapped);

	/* The destination comes last, and so decides @needs_sync. */
	err = copy->from ? map_end(piece, &piece->from, from, DMA_TO_DEVICE) : 0;
	if (err)
		return err;
	err = map_end(piece, &piece->to, to, DMA_FROM_DEVICE);
	if (err) {
		unmap_end(piece, &piece->from, DMA_TO_DEVICE);
		return err;
	}

	transfer->mapped += piece->bytes;
	piece->last = transfer->mapped == copy->bytes;
	dma->mapped_bytes += piece->bytes;
	dma->mapped++;
	return 0;
}

void kaliper_piece_unmap(struct kaliper_piece *piece)
{
	unmap_end(piece, &piece->to, DMA_FROM_DEVICE);
	unmap_end(piece, &piece->from, DMA_TO_DEVICE);
	piece->dma->mapped_bytes -= piece->bytes;
}

bool kaliper_piece_landed(const struct kaliper_piece *piece)
{
	const struct kaliper_copy *copy = &piece->transfer->copy;
	const u8 *end = copy->to->memory + copy->to_offset + copy->bytes;

	/* The CPU only reads, so nothing has to be handed back to the device. */
	if (piece->needs_sync)
		dma_sync_single_range_for_cpu(dmaengine_get_dma_device(piece->chan),
					      piece->to.address, piece->bytes - 1, 1,
					      DMA_FROM_DEVICE);
	return READ_ONCE(end[-1]) == piece->transfer->last_byte;
}
