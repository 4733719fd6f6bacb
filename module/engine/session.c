// SPDX-License-Identifier: GPL-2.0
#include "dma.h"
#include "runner.h"
#include "session.h"

#define VIEW_ALIGN 4096

/* The same on 32-bit and 64-bit callers, with no hidden padding. */
static_assert(sizeof(struct kaliper_info) == 424);
static_assert(sizeof(struct kaliper_describe) == 936);
static_assert(sizeof(struct kaliper_alloc) == 408);
static_assert(sizeof(struct kaliper_free) == 328);
static_assert(sizeof(struct kaliper_need) == 88);
static_assert(sizeof(struct kaliper_setup) == 544);
static_assert(sizeof(struct kaliper_sample) == 312);
static_assert(sizeof(struct kaliper_run) == 384);
static_assert(sizeof(struct kaliper_finish) == 904);
static_assert(sizeof(struct kaliper_channel) == 448);

/* Two measurements at once would spoil each other, so one session has the machine. */
static struct kaliper_session *owner;

static int claim(struct kaliper_session *session, struct kaliper_error *error)
{
	struct kaliper_session *holder = cmpxchg(&owner, NULL, session);

	if (holder && holder != session)
		return kaliper_error(error, -EBUSY, NULL, "busy: another process is measuring");
	return 0;
}

static void release_if_idle(struct kaliper_session *session)
{
	if (!session->job && !session->region_count)
		(void)cmpxchg(&owner, session, NULL);
}

static struct kaliper_region *find_region(const struct kaliper_session *session, u32 id)
{
	if (!session->regions || !id || id > KALIPER_MAX_REGIONS)
		return NULL;
	return session->regions[id - 1];
}

static void free_region(struct kaliper_session *session, u32 id)
{
	session->device_count -= session->regions[id - 1]->device;
	host_region_free(session->regions[id - 1]);
	kvfree(session->regions[id - 1]);
	session->regions[id - 1] = NULL;
	session->region_count--;
}

static int call_info(struct kaliper_session *session, void *arg)
{
	struct kaliper_info *info = arg;

	info->abi = KALIPER_ABI;
	info->features = host_features();
	kaliper_set_text(info->version, KALIPER_VERSION);
	kaliper_set_text(info->clock, ARCH_CLOCK_NAME);
	info->clock_hz = kaliper_clock.hz;
	info->clock_step = kaliper_clock.step;
	info->clock_cost = kaliper_clock.cost;
	info->available = host_memory_available();
	return 0;
}

static int call_describe(struct kaliper_session *session, void *arg)
{
	return kaliper_describe(arg);
}

static int call_channel(struct kaliper_session *session, void *arg)
{
	struct kaliper_channel *request = arg;

	if (request->reserved)
		return kaliper_error(&request->error, -EINVAL, "reserved", "is not zero");
	return kaliper_dma_describe(request);
}

static int check_alloc(struct kaliper_alloc *request)
{
	struct kaliper_error *error = &request->error;

	if (!request->size || request->size > KALIPER_MAX_REGION_SIZE)
		return kaliper_error(error, -EINVAL, "size", "%llu is outside 1 B to 1 TiB",
				     request->size);
	if (request->contiguous > KALIPER_CONTIGUOUS_NO)
		return kaliper_error(error, -EINVAL, "contiguous", "is not a known choice");
	if (request->pages > KALIPER_PAGES_HUGE)
		return kaliper_error(error, -EINVAL, "pages", "is not a known choice");
	if (request->cache > KALIPER_CACHE_UC)
		return kaliper_error(error, -EINVAL, "cache", "is not a known choice");
	if (!kaliper_terminated(request->device))
		return kaliper_error(error, -EINVAL, "device", "the name has no end");
	if (request->reserved || (request->device[0] ? !!request->node : !!request->bar))
		return kaliper_error(error, -EINVAL, "reserved", "an unused field is not zero");
	return 0;
}

static int call_alloc(struct kaliper_session *session, void *arg)
{
	struct kaliper_alloc *request = arg;
	struct kaliper_region *region;
	int err = check_alloc(request) ?: claim(session, &request->error);
	u32 id = 1;

	if (err)
		return err;
	if (session->region_count == KALIPER_MAX_REGIONS)
		return kaliper_error(&request->error, -ENOSPC, NULL, "there are %d regions already",
				     KALIPER_MAX_REGIONS);
	if (!session->regions)
		session->regions = kvcalloc(KALIPER_MAX_REGIONS, sizeof(void *), GFP_KERNEL);
	region = session->regions ? kvzalloc(sizeof(*region), GFP_KERNEL) : NULL;
	if (!region)
		return -ENOMEM;

	region->size = round_up(request->size, PAGE_SIZE);
	err = host_region_alloc(region, request);
	if (err) {
		kvfree(region);
		return err;
	}
	region->uncached = request->got_cache != KALIPER_CACHE_WB;
	while (session->regions[id - 1])
		id++;
	session->regions[id - 1] = region;
	session->region_count++;
	session->device_count += region->device;
	request->id = id;
	return 0;
}

static int call_free(struct kaliper_session *session, void *arg)
{
	struct kaliper_free *request = arg;
	const struct kaliper_region *region = find_region(session, request->id);

	if (request->reserved)
		return kaliper_error(&request->error, -EINVAL, "reserved", "is not zero");
	if (!region)
		return kaliper_error(&request->error, -EINVAL, "id", "there is no region %u",
				     request->id);
	if (region->in_use)
		return kaliper_error(&request->error, -EBUSY, "id", "the job uses region %u",
				     request->id);
	free_region(session, request->id);
	return 0;
}

static int attach_view(struct kaliper_job *job, unsigned int index, struct kaliper_region *region,
		       u64 offset)
{
	u64 size = job->needs[index].size;
	unsigned int flags = job->probe->flags;

	if (!region || region->in_use)
		return kaliper_fail(job, -EINVAL, "needs", "need %u has no region of its own",
				    index);
	if (READ_ONCE(region->lost))
		return kaliper_fail(job, -ENODEV, NULL,
				    "a region is lost, to an unbound device or a faulty engine");
	if (offset % VIEW_ALIGN || offset > region->size || size > region->size - offset)
		return kaliper_fail(job, -EINVAL, "needs",
				    "need %u takes %llu bytes, from a multiple of %d", index, size,
				    VIEW_ALIGN);
	if (region->device &&
	    (!(flags & KALIPER_DEVICE_SAFE) || !strcmp(job->needs[index].place, KALIPER_PLACE_RAM)))
		return kaliper_fail(job, -EINVAL, "mem", "need %u of %s cannot be device memory",
				    index, job->probe->name);
	if (region->uncached && !region->device && !(flags & KALIPER_MEMORY_TYPES))
		return kaliper_fail(job, -EINVAL, "cache", "%s needs write-back memory",
				    job->probe->name);

	job->views[index] = (struct kaliper_view){ .region = region,
						   .memory = region->memory + offset,
						   .offset = offset,
						   .size = size,
						   .contents = region->contents };
	memset(&region->contents, 0, sizeof(region->contents));
	region->in_use = true;
	return 0;
}

static int attach_views(const struct kaliper_session *session, struct kaliper_job *job)
{
	const struct kaliper_need __user *needs = u64_to_user_ptr(job->request.needs);
	int err = 0;

	if (job->request.need_count != job->need_count)
		return kaliper_fail(job, -EINVAL, "needs", "the job needs %u regions, not %u",
				    job->need_count, job->request.need_count);
	job->views = kvcalloc(job->need_count + 1, sizeof(*job->views), GFP_KERNEL);
	if (!job->views)
		return -ENOMEM;

	for (unsigned int i = 0; !err && i < job->need_count; i++) {
		struct kaliper_need need;

		if (copy_from_user(&need, needs + i, sizeof(need)))
			return -EFAULT;
		err = attach_view(job, i, find_region(session, need.id), need.offset);
	}
	return err;
}

static int return_needs(const struct kaliper_job *job)
{
	size_t size = min(job->need_count, job->request.need_count) * sizeof(*job->needs);

	return copy_to_user(u64_to_user_ptr(job->request.needs), job->needs, size) ? -EFAULT : 0;
}

/* Plans a job and, if @session is given, starts it there. */
static int make_job(struct kaliper_session *session, struct kaliper_setup *request)
{
	struct kaliper_job *job = kvzalloc(sizeof(*job), GFP_KERNEL);
	int err;

	if (!job)
		return -ENOMEM;
	err = kaliper_job_plan(job, request);
	if (!err && session)
		err = attach_views(session, job) ?: kaliper_job_start(job);
	else if (!err)
		err = return_needs(job);

	request->error = job->error;
	request->needed = job->need_count;
	request->lanes = job->lane_count;
	request->unused = job->unused;
	request->controlled = job->controlled;
	if (session && !err)
		session->job = job;
	else
		kaliper_job_free(job);
	return err;
}

static int call_plan(struct kaliper_session *session, void *arg)
{
	return make_job(NULL, arg);
}

static int call_setup(struct kaliper_session *session, void *arg)
{
	struct kaliper_setup *request = arg;

	if (session->job)
		return kaliper_error(&request->error, -EBUSY, NULL, "the last job is not finished");
	return claim(session, &request->error) ?: make_job(session, request);
}

static int call_run(struct kaliper_session *session, void *arg)
{
	struct kaliper_run *request = arg;

	if (!session->job)
		return kaliper_error(&request->error, -EINVAL, NULL, "no job is set up");
	return kaliper_runner_run(session->job, request);
}

static int call_finish(struct kaliper_session *session, void *arg)
{
	struct kaliper_finish *request = arg;
	struct kaliper_job *job = session->job;
	int err;

	if (!job)
		return kaliper_error(&request->error, -EINVAL, NULL, "no job is set up");
	err = kaliper_job_verify(job);
	request->error = job->error;
	request->verified = !err && job->probe->flags & KALIPER_VERIFIES;
	request->fact_count = job->fact_count;
	memcpy(request->facts, job->facts, sizeof(job->facts));
	kaliper_job_free(job);
	session->job = NULL;
	return err;
}

#define CALL(command, type, handler) \
	[_IOC_NR(command)] = { sizeof(struct type), offsetof(struct type, error), handler }

static const struct call {
	size_t size, outputs;
	int (*handler)(struct kaliper_session *session, void *arg);
} calls[] = {
	CALL(KALIPER_INFO, kaliper_info, call_info),
	CALL(KALIPER_DESCRIBE, kaliper_describe, call_describe),
	CALL(KALIPER_ALLOC, kaliper_alloc, call_alloc),
	CALL(KALIPER_FREE, kaliper_free, call_free),
	CALL(KALIPER_PLAN, kaliper_setup, call_plan),
	CALL(KALIPER_SETUP, kaliper_setup, call_setup),
	CALL(KALIPER_RUN, kaliper_run, call_run),
	CALL(KALIPER_FINISH, kaliper_finish, call_finish),
	CALL(KALIPER_CHANNEL, kaliper_channel, call_channel),
};

long kaliper_session_call(struct kaliper_session *session, unsigned int command, void __user *arg)
{
	size_t size = _IOC_SIZE(command);
	const struct call *call;
	void *request;
	int err;

	if (_IOC_TYPE(command) != KALIPER_IOCTL_TYPE || _IOC_NR(command) >= ARRAY_SIZE(calls) ||
	    _IOC_DIR(command) != (_IOC_READ | _IOC_WRITE))
		return -ENOTTY;
	call = &calls[array_index_nospec(_IOC_NR(command), ARRAY_SIZE(calls))];
	if (size < call->size || size > 4096)
		return -EINVAL;

	request = kvmalloc(call->size, GFP_KERNEL);
	if (!request)
		return -ENOMEM;
	err = copy_struct_from_user(request, call->size, arg, size);
	if (!err) {
		memset(request + call->outputs, 0, call->size - call->outputs);
		err = call->handler(session, request);
		release_if_idle(session);
		if (copy_to_user(arg + call->outputs, request + call->outputs,
				 call->size - call->outputs))
			err = -EFAULT;
	}
	kvfree(request);
	return err;
}

void kaliper_session_close(struct kaliper_session *session)
{
	if (session->job)
		kaliper_job_free(session->job);
	session->job = NULL;
	for (u32 id = 1; session->region_count; id++) {
		if (session->regions[id - 1])
			free_region(session, id);
	}
	kvfree(session->regions);
	session->regions = NULL;
	release_if_idle(session);
}
