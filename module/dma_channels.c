// SPDX-License-Identifier: GPL-2.0
#include <linux/dma-mapping.h>
#include <linux/iommu.h>

#include "dma_channels.h"
#include "dma_quarantine.h"

/* Bounds the time that one mapping takes, and lets a slow engine show progress. */
#define LONGEST_PIECE SZ_16M

/*
 * No other terminate is trusted: those of zynqmp_dma and ptdma only drop their
 * descriptors, and with them the callbacks that would tell when the engine is done.
 */
static const struct {
	const char *driver;
	unsigned int traits;
} known_drivers[] = {
	{ "ae4dma", KALIPER_STATUS_HARMS | KALIPER_WHOLE_WORDS | KALIPER_ISSUES_ONE },
	/* QEMU's model of it never returns from a length that is no multiple of 4. */
	{ "bcm2835-dma", KALIPER_TERMINATE_STOPS | KALIPER_WHOLE_WORDS },
	{ "idxd", KALIPER_PREPARE_BLOCKS | KALIPER_UP_TO_2M },
	{ "kaliper_test_dma", KALIPER_TERMINATE_STOPS | KALIPER_PREPARE_BLOCKS | KALIPER_SOFTWARE },
	{ "ptdma", KALIPER_STATUS_HARMS },
};

/* Held until parked channels are free again, so that a job never finds them half released. */
static DEFINE_MUTEX(parking_lock);
static struct kaliper_channels *parked;

static unsigned int traits_of(const struct dma_chan *chan)
{
	for (size_t i = 0; i < ARRAY_SIZE(known_drivers); i++) {
		if (!strcmp(known_drivers[i].driver, dev_driver_string(chan->device->dev)))
			return known_drivers[i].traits;
	}
	return 0;
}

static bool can(const struct dma_chan *chan, bool fill)
{
	return dma_has_cap(fill ? DMA_MEMSET : DMA_MEMCPY, chan->device->cap_mask);
}

static u32 align_of(const struct dma_chan *chan, bool fill)
{
	u32 align = 1U << (fill ? chan->device->fill_align : chan->device->copy_align);

	return traits_of(chan) & KALIPER_WHOLE_WORDS ? max(align, 4U) : align;
}

struct iommu_domain *kaliper_channel_iommu(struct dma_chan *chan)
{
	struct iommu_domain *domain = iommu_get_domain_for_dev(dmaengine_get_dma_device(chan));

	return domain && domain->type & __IOMMU_DOMAIN_PAGING ? domain : NULL;
}

/* @filter sees each free channel in turn, under dmaengine's lock, until it takes one. */
static struct dma_chan *request(dma_filter_fn filter, void *arg)
{
	dma_cap_mask_t any;

	dma_cap_zero(any);
	return dma_request_channel(any, filter, arg);
}

struct listing {
	struct kaliper_channel *request;
	u32 seen;
};

static bool describe_one(struct dma_chan *chan, void *arg)
{
	struct device *dev = dmaengine_get_dma_device(chan);
	struct listing *listing = arg;
	struct kaliper_channel *out = listing->request;

	if (listing->seen++ != out->index)
		return false;
	kaliper_set_text(out->name, dma_chan_name(chan));
	kaliper_set_text(out->driver, dev_driver_string(chan->device->dev));
	kaliper_set_text(out->controller, dev_name(chan->device->dev));
	out->node = dev_to_node(chan->device->dev);
	out->flags = (can(chan, false) ? KALIPER_CHANNEL_MEMCPY : 0) |
		     (can(chan, true) ? KALIPER_CHANNEL_MEMSET : 0) |
		     (kaliper_channel_iommu(chan) ? KALIPER_CHANNEL_IOMMU : 0) |
		     (traits_of(chan) & KALIPER_SOFTWARE ? KALIPER_CHANNEL_SOFTWARE : 0);
	out->align = align_of(chan, false);
	out->address_bits = fls64(dma_get_mask(dev));
	if (dev->dma_mask && dma_max_mapping_size(dev) != SIZE_MAX)
		out->max_mapping = dma_max_mapping_size(dev);
	return false;
}

int kaliper_dma_describe(struct kaliper_channel *channel)
{
	struct listing listing = { .request = channel };

	kaliper_channels_unpark();
	request(describe_one, &listing);
	return listing.seen > channel->index ? 0 : -ENOENT;
}

/* Further channels come from as near the first as can be. */
enum kinship {
	SAME_CONTROLLER,
	SAME_NODE,
	SAME_DRIVER,
	KINSHIPS
};

struct search {
	const char *name;
	bool fill, unable;
	struct dma_chan *first;
	enum kinship kinship;
};

static bool is_named(struct dma_chan *chan, void *arg)
{
	struct search *search = arg;

	if (strcmp(dma_chan_name(chan), search->name))
		return false;
	search->unable = !can(chan, search->fill) || !dmaengine_get_dma_device(chan)->dma_mask;
	return !search->unable;
}

static bool is_kin(struct dma_chan *chan, void *arg)
{
	const struct search *search = arg;
	struct device *own = chan->device->dev, *first = search->first->device->dev;

	if (own->driver != first->driver || !can(chan, search->fill))
		return false;
	if (search->kinship == SAME_CONTROLLER)
		return own == first;
	return search->kinship == SAME_DRIVER || dev_to_node(own) == dev_to_node(first);
}

static void add(struct kaliper_channels *channels, struct dma_chan *chan, bool fill)
{
	u64 mapping = dma_max_mapping_size(dmaengine_get_dma_device(chan));

	channels->at[channels->count++] = chan;
	channels->traits = traits_of(chan);
	channels->align = max_t(u64, channels->align, align_of(chan, fill));
	channels->longest = min(channels->longest, round_down(mapping, channels->align));
	if (channels->traits & KALIPER_UP_TO_2M)
		channels->longest = min_t(u64, channels->longest, SZ_2M);
}

static int explain_missing(struct kaliper_job *job, const struct kaliper_dma_use *use,
			   const struct search *search)
{
	const char *param = job->probe->params[use->engine_param].name;
	char why[KALIPER_TEXT_LEN / 2];

	if (search->unable) {
		snprintf(why, sizeof(why), "%s cannot %s memory", search->name,
			 use->fill ? "set" : "copy");
		return kaliper_refuse(job, use->engine_param, use->op_param, why);
	}
	if (!IS_ENABLED(CONFIG_DMA_ENGINE))
		return kaliper_refuse(job, use->engine_param, -1, "this kernel has no dmaengine");
	if (kaliper_quarantine_holds(search->name))
		return kaliper_fail(
			job, -EBUSY, param,
			"%s is quarantined until it completes a transfer of an earlier run",
			search->name);
	return kaliper_fail(job, -EBUSY, param,
			    "%s is not free: another driver holds it, or it does not exist",
			    search->name);
}

static int gather(struct kaliper_channels *channels, struct kaliper_job *job,
		  const struct kaliper_dma_use *use)
{
	struct search search = { .name = job->word[use->engine_param], .fill = use->fill };
	char why[KALIPER_TEXT_LEN / 2];

	search.first = request(is_named, &search);
	if (!search.first)
		return explain_missing(job, use, &search);
	add(channels, search.first, use->fill);

	while (channels->count < use->channels && search.kinship < KINSHIPS) {
		struct dma_chan *chan = request(is_kin, &search);

		if (chan)
			add(channels, chan, use->fill);
		else
			search.kinship++;
	}
	if (channels->count == use->channels)
		return 0;
	snprintf(why, sizeof(why), "%s has only %u free",
		 dev_driver_string(search.first->device->dev), channels->count);
	return kaliper_refuse(job, use->channels_param, use->engine_param, why);
}

static struct kaliper_channels *take_parked(void)
{
	struct kaliper_channels *channels;

	mutex_lock(&parking_lock);
	channels = parked;
	parked = NULL;
	mutex_unlock(&parking_lock);
	return channels;
}

struct kaliper_channels *kaliper_channels_get(struct kaliper_job *job,
					      const struct kaliper_dma_use *use)
{
	struct kaliper_channels *channels = take_parked();

	if (channels && channels->count == use->channels && channels->fill == use->fill &&
	    !strcmp(dma_chan_name(channels->at[0]), job->word[use->engine_param]))
		return channels;
	kaliper_channels_release(channels);

	channels = kzalloc(struct_size(channels, at, use->channels), GFP_KERNEL);
	if (!channels)
		return ERR_PTR(-ENOMEM);
	channels->fill = use->fill;
	channels->longest = LONGEST_PIECE;
	if (!gather(channels, job, use))
		return channels;
	kaliper_channels_release(channels);
	return ERR_PTR(job->status);
}

void kaliper_channels_release(struct kaliper_channels *channels)
{
	while (channels && channels->count)
		dma_release_channel(channels->at[--channels->count]);
	kfree(channels);
}

void kaliper_channels_park(struct kaliper_channels *channels)
{
	mutex_lock(&parking_lock);
	kaliper_channels_release(parked);
	parked = channels;
	mutex_unlock(&parking_lock);
}

void kaliper_channels_unpark(void)
{
	kaliper_channels_park(NULL);
}
