// SPDX-License-Identifier: GPL-2.0
/* Checks one argument against its parameter. */
#include "error.h"
#include "probe.h"

const char *kaliper_param_unit(const struct kaliper_param *param)
{
	switch (param->kind) {
	case KALIPER_SIZE:
		return "B";
	case KALIPER_TIME:
		return "ns";
	case KALIPER_PERCENT:
		return "%";
	default:
		return "";
	}
}

u64 kaliper_word_index(const char *const *words, const char *word)
{
	for (u64 i = 0; words && words[i]; i++) {
		if (!strcmp(words[i], word))
			return i;
	}
	return KALIPER_OTHER;
}

void kaliper_words_join(char *text, size_t size, const char *const *words, const char *between)
{
	size_t used = 0;

	text[0] = '\0';
	for (size_t i = 0; words && words[i] && used < size; i++)
		used += snprintf(text + used, size - used, "%s%s", i ? between : "", words[i]);
}

static int check_number(const struct kaliper_param *param, u64 number, struct kaliper_error *error)
{
	const char *unit = kaliper_param_unit(param);

	if (number < param->min || number > param->max)
		return kaliper_error(error, -EINVAL, param->name,
				     "%llu is outside %llu to %llu%s%s", number, param->min,
				     param->max, *unit ? " " : "", unit);
	if (param->multiple && number % param->multiple)
		return kaliper_error(error, -EINVAL, param->name, "%llu is not a multiple of %llu",
				     number, param->multiple);
	return 0;
}

int kaliper_param_check(const struct kaliper_param *param, const struct kaliper_value *value,
			u64 *number, struct kaliper_error *error)
{
	u64 index = kaliper_word_index(param->words, value->word);
	char words[KALIPER_TEXT_LEN / 2];

	if (value->word[0] && value->number)
		return kaliper_error(error, -EINVAL, param->name, "has both a word and a number");

	if (kaliper_param_is_number(param)) {
		*number = value->word[0] ? KALIPER_OTHER : value->number;
		if (!value->word[0])
			return check_number(param, value->number, error);
		if (index == KALIPER_OTHER)
			return kaliper_error(error, -EINVAL, param->name, "'%s' is not a number",
					     value->word);
		return 0;
	}

	*number = index;
	if (index != KALIPER_OTHER || (param->kind >= KALIPER_PLACE && value->word[0]))
		return 0;
	kaliper_words_join(words, sizeof(words), param->words, ", ");
	return kaliper_error(error, -EINVAL, param->name, "'%s' is not one of %s", value->word,
			     words);
}
