// SPDX-License-Identifier: GPL-2.0
/* An accepted range is not empty, rises strictly and keeps to the limit. */
#include "fuzz.h"
#include "measure/number.h"

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	static const struct named_sizes names = { 64, { 16 << 10, 0, 8 << 20 }, 1ULL << 33 };
	static const struct kaliper_param params[] = {
		{ .kind = KALIPER_SIZE, .multiple = 8 },
		{ .kind = KALIPER_NUMBER },
		{ .kind = KALIPER_TIME },
	};
	char *text = fuzz_text(data, size);

	for (size_t i = 0; i < ARRAY_SIZE(params); i++) {
		struct number_list list;

		if (!range_parse(text, &params[i], &names, &list)) {
			assert(list.count && list.count <= MAX_VALUES);
			for (size_t j = 1; j < list.count; j++)
				assert(list.at[j - 1] < list.at[j]);
		}
		free(list.at);
	}
	free(text);
	return 0;
}
