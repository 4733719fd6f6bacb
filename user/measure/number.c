// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>
#include <math.h>

#include "measure/number.h"
#include "message.h"

#define TOO_MANY "has more than " __stringify(MAX_VALUES) " values"

char *trim(char *text)
{
	size_t length;

	while (isspace((u8)*text))
		text++;
	for (length = strlen(text); length && isspace((u8)text[length - 1]);)
		text[--length] = '\0';
	return text;
}

/* The factor that @suffix stands for, or 0. */
static u64 unit_factor(const char *suffix, enum kaliper_param_kind kind)
{
	static const struct {
		const char *name;
		u64 ns;
	} times[] = { { "ns", 1 },
		      { "us", 1000 },
		      { "\xc2\xb5s", 1000 },
		      { "ms", 1000000 },
		      { "s", 1000000000 } };
	static const char prefixes[] = "KMGT";
	const char *prefix = *suffix ? strchr(prefixes, toupper((u8)*suffix)) : NULL;

	if (!*suffix || (kind == KALIPER_PERCENT && !strcmp(suffix, "%")))
		return 1;
	if (kind == KALIPER_TIME) {
		for (size_t i = 0; i < ARRAY_SIZE(times); i++) {
			if (!strcasecmp(suffix, times[i].name))
				return times[i].ns;
		}
	}
	if (kind != KALIPER_SIZE && kind != KALIPER_NUMBER)
		return 0;
	suffix += !!prefix;
	if (*suffix && (kind != KALIPER_SIZE ||
			(strcasecmp(suffix, "B") &&
			 (!prefix || (strcasecmp(suffix, "iB") && strcasecmp(suffix, "i"))))))
		return 0;
	return prefix ? 1ULL << (10 * (prefix - prefixes + 1)) : 1;
}

static const char *unknown_unit(enum kaliper_param_kind kind)
{
	if (kind == KALIPER_TIME)
		return "has a unit other than ns, us, ms or s";
	return kind == KALIPER_SIZE ? "has a unit other than B, K, M, G or T" : "is not a number";
}

bool number_starts_with_unit(const char *text)
{
	char unit[8];

	snprintf(unit, sizeof(unit), "%.*s", (int)strcspn(text, ",./+"), text);
	return *unit && (unit_factor(unit, KALIPER_SIZE) || unit_factor(unit, KALIPER_TIME) ||
			 unit_factor(unit, KALIPER_PERCENT));
}

static bool find_name(const char *text, const struct named_sizes *names, u64 *number)
{
	u64 index = U64_MAX;

	for (u64 i = 0; i < 5; i++) {
		if (!strcasecmp(text, KALIPER_WORDS("L1", "L2", "L3", "line", "memory")[i]))
			index = i;
	}
	if (index != U64_MAX)
		*number = index < 3  ? names->level[index] :
			  index == 3 ? names->line :
				       names->memory;
	return index != U64_MAX;
}

const char *number_parse(const char *text, enum kaliper_param_kind kind,
			 const struct named_sizes *names, u64 *number)
{
	long double value;
	u64 factor;
	char *end;

	if (names && kind == KALIPER_SIZE && find_name(text, names, number))
		return *number ? NULL : "is a cache that this CPU does not report";
	if (*text == '-' && isdigit((u8)text[1]))
		return "is negative";
	if (!isdigit((u8)text[*text == '.']))
		return kind == KALIPER_SIZE ? "is not a size, such as 4096, 16K or 1.5GiB" :
					      "is not a number";
	/* Most likely the end of 1,024 or 1,000, which would otherwise pass as a list. */
	if (*text == '0' && isdigit((u8)text[1]))
		return "starts with a zero; write numbers without separators";

	value = strtold(text, &end);
	factor = unit_factor(end + strspn(end, " "), kind);
	if (!factor)
		return strchr(end, '-') ? "is not a range; write one as A..B" : unknown_unit(kind);
	if (factor == 1 && value != floorl(value))
		return "is not a whole number";
	value = roundl(value * factor);
	if (value >= 0x1p64L - 1)
		return "is too large";
	*number = (u64)value;
	return NULL;
}

double percent_parse(const char *text)
{
	char *end;
	double percent = strtod(text, &end);
	const char *unit = end + strspn(end, " ");

	if (end == text || (*unit && strcmp(unit, "%")) || !isfinite(percent) || percent < 0)
		return NAN;
	return percent;
}

char *number_spell(char buffer[NUMBER_MAX], u64 number, enum kaliper_param_kind kind)
{
	const char *const *unit = kind == KALIPER_TIME ? KALIPER_WORDS("ns", "us", "ms", "s") :
							 KALIPER_WORDS("", "K", "M", "G", "T");
	u64 factor = kind == KALIPER_TIME ? 1000 : 1024;
	bool scales = kind == KALIPER_TIME || kind == KALIPER_SIZE ||
		      (kind == KALIPER_NUMBER && number >= 1 << 16);

	for (; scales && number && !(number % factor) && unit[1]; unit++)
		number /= factor;
	snprintf(buffer, NUMBER_MAX, "%llu%s", number, number ? *unit : "");
	return buffer;
}

struct range {
	u64 first, last;
	u64 per_doubling, step;
	u64 granule;
};

static const char *append(struct number_list *list, u64 number)
{
	if (list->count && list->at[list->count - 1] >= number)
		return NULL;
	if (list->count == MAX_VALUES)
		return TOO_MANY;
	list->at[list->count++] = number;
	return NULL;
}

/* @whole is kept exact; the steps after it are rounded, but never up to the next doubling. */
static const char *expand_doubling(const struct range *range, u64 whole, struct number_list *list)
{
	const char *problem = append(list, whole);

	for (u64 i = 1; !problem && i < range->per_doubling; i++) {
		long double exact = whole * exp2l((long double)i / range->per_doubling);
		u64 granule = exact >= range->granule ? range->granule : 1;

		exact = roundl(exact / granule) * granule;
		if (exact >= range->last || exact >= 2.0L * whole)
			break;
		problem = append(list, (u64)exact);
	}
	return problem;
}

static const char *expand(const struct range *range, struct number_list *list)
{
	const char *problem = append(list, range->first);

	if (range->step) {
		for (u64 at = range->first; !problem && range->last - at > range->step;
		     at += range->step)
			problem = append(list, at + range->step);
		return problem ?: append(list, range->last);
	}
	for (u64 whole = range->first ?: 1; !problem && whole < range->last;
	     whole = whole <= U64_MAX / 2 ? 2 * whole : U64_MAX)
		problem = expand_doubling(range, whole, list);
	return problem ?: append(list, range->last);
}

static const char *parse_steps(char *tail, enum kaliper_param_kind kind,
			       const struct named_sizes *names, struct range *range)
{
	char *mark = strpbrk(tail, "/+"), how;

	if (!mark)
		return NULL;
	how = *mark;
	*mark++ = '\0';
	if (how == '+')
		return number_parse(trim(mark), kind, names, &range->step) || !range->step ?
			       "needs a step above 0 after the +" :
			       NULL;
	if (number_parse(trim(mark), KALIPER_LANE, NULL, &range->per_doubling) ||
	    !range->per_doubling || range->per_doubling > MAX_VALUES)
		return "needs 1 to " __stringify(MAX_VALUES) " steps to a doubling after the /";
	return NULL;
}

const char *range_parse(const char *text, const struct kaliper_param *param,
			const struct named_sizes *names, struct number_list *list)
{
	struct range range = { .per_doubling = 1, .granule = param->multiple ?: 1 };
	char *first = must(strdup(text)), *last = strstr(first, "..");
	char *dash = *first ? strchr(first + 1, '-') : NULL;
	const char *problem = NULL;

	if (param->kind == KALIPER_SIZE)
		range.granule = roundup(64, range.granule);
	if (last) {
		*last = '\0';
		last += 2;
		/* 1...5G could end at 5G, or at half a G. */
		problem = *last == '.' ? "has three dots; write a range as A..B" :
					 parse_steps(last, param->kind, names, &range);
	} else if (dash && (param->kind == KALIPER_NUMBER || param->kind == KALIPER_LANE)) {
		*dash = '\0';
		last = dash + 1;
		range.step = 1;
	}

	*list = (struct number_list){ .at = must(malloc((last ? MAX_VALUES : 1) * sizeof(u64))) };
	problem = problem							      ?:
			  number_parse(trim(first), param->kind, names, &range.first) ?:
			  number_parse(trim(last ?: first), param->kind, names, &range.last);
	if (last && (!*trim(first) || !*trim(last)))
		problem = "lacks one end of its range";
	if (!problem)
		problem = range.first > range.last ? "goes downwards" : expand(&range, list);
	free(first);
	return problem;
}
