// SPDX-License-Identifier: GPL-2.0
#include "error.h"
#include "measure/events.h"
#include "measure/number.h"
#include "message.h"

#define HARDWARE(name)                                      \
	{                                                   \
		PERF_TYPE_HARDWARE, 0, PERF_COUNT_HW_##name \
	}
#define READ_MISSES(cache)                                                               \
	{                                                                                \
		PERF_TYPE_HW_CACHE, 0,                                                   \
			PERF_COUNT_HW_CACHE_##cache | PERF_COUNT_HW_CACHE_OP_READ << 8 | \
				PERF_COUNT_HW_CACHE_RESULT_MISS << 16                    \
	}

/* As perf names them. */
const char *const event_names[] = {
	"instructions",	    "branch-misses",	     "cache-references",
	"cache-misses",	    "L1-dcache-load-misses", "LLC-load-misses",
	"dTLB-load-misses", "iTLB-load-misses",	     NULL,
};

static const char *const short_names[] = { "l1d-misses", "llc-misses", "dtlb-misses",
					   "itlb-misses" };

static const struct kaliper_event known[] = {
	HARDWARE(INSTRUCTIONS), HARDWARE(BRANCH_MISSES), HARDWARE(CACHE_REFERENCES),
	HARDWARE(CACHE_MISSES), READ_MISSES(L1D),	 READ_MISSES(LL),
	READ_MISSES(DTLB),	READ_MISSES(ITLB),
};

static bool find_event(const char *name, struct kaliper_event *event)
{
	const size_t first_short = ARRAY_SIZE(known) - ARRAY_SIZE(short_names);
	size_t digits = strspn(name + 1, "0123456789abcdefABCDEF");

	for (size_t i = 0; i < ARRAY_SIZE(known); i++) {
		*event = known[i];
		if (!strcasecmp(name, event_names[i]) ||
		    (i >= first_short && !strcasecmp(name, short_names[i - first_short])))
			return true;
	}
	*event = (struct kaliper_event){ PERF_TYPE_RAW, 0, strtoull(name + 1, NULL, 16) };
	return *name == 'r' && digits && digits <= 16 && !name[1 + digits];
}

static int add_event(struct events *events, const char *name)
{
	struct kaliper_event event;

	if (!find_event(name, &event)) {
		char names[KALIPER_TEXT_LEN];

		kaliper_words_join(names, sizeof(names), event_names, ", ");
		return fail(STATUS_USAGE, "--events: '%s' is not rHEX or one of %s", name, names);
	}
	for (u32 i = 0; i < events->count; i++) {
		if (!memcmp(&events->at[i], &event, sizeof(event)))
			return STATUS_OK;
	}
	if (events->count == KALIPER_MAX_EVENTS)
		return fail(STATUS_USAGE, "--events: at most %d can be counted",
			    KALIPER_MAX_EVENTS);
	kaliper_set_text(events->names[events->count], name);
	events->at[events->count++] = event;
	return STATUS_OK;
}

int events_parse(struct events *events, const char *text)
{
	char *copy = must(strdup(text)), *rest = copy;
	int status = STATUS_OK;

	while (!status && rest) {
		const char *name = trim(strsep(&rest, ","));

		/* Every row has cycles anyway. */
		if (*name && strcasecmp(name, "cycles"))
			status = add_event(events, name);
	}
	free(copy);
	return status;
}
