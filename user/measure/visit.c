// SPDX-License-Identifier: GPL-2.0
#include "measure/tally.h"
#include "measure/visit.h"
#include "message.h"
#include "report/value.h"

/*
 * More visits tell more than longer ones, so a visit samples only briefly, unless
 * preparing it took so long that more windows are cheap.
 */
#define BRIEFEST_US 700
#define PREPARE_SHARE 4
#define LONGEST_US 100000
#define VISIT_WINDOWS 8

static void record_facts(json_t *facts, const struct kaliper_finish *finish)
{
	for (const struct kaliper_value *fact = finish->facts;
	     fact < finish->facts + finish->fact_count; fact++) {
		bool truth = !strcmp(fact->word, "true");

		json_object_set_new(facts, fact->name,
				    !fact->word[0] ? json_integer((json_int_t)fact->number) :
				    truth || !strcmp(fact->word, "false") ? json_boolean(truth) :
									    text_value(fact->word));
	}
}

static json_t *place_value(const struct kaliper_alloc *region)
{
	if (region->device[0])
		return json_sprintf("pci:%s/bar%u", region->device, region->bar);
	return region->got_node < 0 ? json_null() : json_sprintf("node%d", region->got_node);
}

/* Sets @name, or makes it null if an earlier region gave another value. */
static void agree(json_t *found, const char *name, json_t *value)
{
	json_t *earlier = json_object_get(found, name);

	json_object_set(found, name, !earlier || json_equal(earlier, value) ? value : json_null());
	json_decref(value);
}

/* What the regions really were: all of them together, and each named one. */
static void record_regions(json_t *facts, const struct job *job)
{
	json_t *found = json_object();
	u64 page_size = U64_MAX;
	bool contiguous = true;
	u32 cache = KALIPER_CACHE_WB;

	for (u32 i = 0; i < job->setup.needed; i++) {
		const struct kaliper_alloc *region = &job->regions[i];
		char *name = text_format("%s_place", job->needs[i].name);

		agree(found, "node",
		      region->got_node < 0 ? json_null() : json_integer(region->got_node));
		if (job->needs[i].name[0])
			agree(found, name, place_value(region));
		page_size = min(page_size, region->page_size);
		/* One page is contiguous, whatever the rest of its region is. */
		contiguous &= region->got_contiguous == 1 ||
			      (region->page_size &&
			       job->needs[i].offset % region->page_size + job->needs[i].size <=
				       region->page_size);
		cache = max(cache, region->got_cache);
		free(name);
	}
	json_object_set_new(found, "cache", json_string(common_params[AXIS_CACHE].words[cache]));
	json_object_set_new(found, "contiguous",
			    json_boolean(contiguous &&
					 !json_is_false(json_object_get(facts, "contiguous"))));
	json_object_set_new(found, "page_size",
			    page_size ? json_integer((json_int_t)page_size) : json_null());
	json_object_update(facts, found);
	json_decref(found);
}

/* Adds the time since *@mark to a stage, and returns it. */
static u64 end_stage(struct tally *tally, enum stage stage, u64 *mark)
{
	u64 took = ktime_get_raw_ns() - *mark;

	tally->stages[stage] += (double)took;
	*mark += took;
	return took;
}

static int sample(struct backend *backend, const struct sweep *sweep, const struct job *job,
		  u64 prepare_ns, struct tally *tally, struct kaliper_error *error)
{
	static u64 trips[KALIPER_MAX_TRIPS];
	u32 kinds = job->setup.controlled ? 2 : 1, lanes = job->setup.lanes;
	struct kaliper_sample *samples =
		must(calloc((size_t)kinds * VISIT_WINDOWS * lanes, sizeof(*samples)));
	struct kaliper_run run = {
		.samples = (uintptr_t)samples,
		.trips = (uintptr_t)trips,
		.windows = kinds * VISIT_WINDOWS,
		.trip_room = KALIPER_MAX_TRIPS,
		.limit_us = kinds * clamp_t(u64, prepare_ns / NSEC_PER_USEC / PREPARE_SHARE,
					    BRIEFEST_US, LONGEST_US)
	};
	struct kaliper_finish finish = {};
	u64 mark = ktime_get_raw_ns();
	int err = backend_call(backend, KALIPER_RUN, &run), verdict;

	end_stage(tally, STAGE_SAMPLE, &mark);
	verdict = backend_call(backend, KALIPER_FINISH, &finish);
	end_stage(tally, STAGE_VERIFY, &mark);
	*error = err ? run.error : finish.error;
	if (!err && !verdict) {
		tally_add(tally, sweep,
			  &(struct batch){ &run, samples, trips, lanes,
					   1e9 / (double)backend->info.clock_hz });
		tally->verified = finish.verified;
		record_regions(tally->facts, job);
		record_facts(tally->facts, &finish);
	}
	free(samples);
	return err ?: verdict;
}

int visit(struct pool *pool, const struct sweep *sweep, const struct point *point,
	  struct trial *trial, struct kaliper_error *error)
{
	u64 mark = ktime_get_raw_ns(), prepare_ns;
	struct job job;
	int err;

	trial->tally = trial->tally ?: tally_new();
	err = job_plan(&job, sweep, point, trial->rival) ?: pool_provide(pool, &job, point->visits);
	end_stage(trial->tally, STAGE_ALLOCATE, &mark);
	err = err ?: backend_call(pool->backend, KALIPER_SETUP, &job.setup);
	prepare_ns = end_stage(trial->tally, STAGE_PREPARE, &mark);
	*error = job.setup.error;
	err = err ?: sample(pool->backend, sweep, &job, prepare_ns, trial->tally, error);
	job_free(&job);
	return err;
}
