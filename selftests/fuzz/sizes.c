// SPDX-License-Identifier: GPL-2.0
/* Whatever number is accepted, its spelling reads back as the same number. */
#include "fuzz.h"
#include "measure/number.h"

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	static const struct named_sizes names = { 64, { 16 << 10, 0, 8 << 20 }, 1ULL << 33 };
	char *text = fuzz_text(data, size), spelled[NUMBER_MAX];
	u64 number, again;

	for (int kind = KALIPER_NUMBER; kind <= KALIPER_LANE; kind++) {
		if (number_parse(text, kind, &names, &number))
			continue;
		assert(!number_parse(number_spell(spelled, number, kind), kind, NULL, &again));
		assert(again == number);
	}
	number_starts_with_unit(text);
	free(text);
	return 0;
}
