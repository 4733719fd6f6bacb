// SPDX-License-Identifier: GPL-2.0
/* An accepted place is a node, or a BAR of a device named as the kernel names one. */
#include <fnmatch.h>

#include "fuzz.h"
#include "measure/place.h"

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	char *text = fuzz_text(data, size);
	struct kaliper_alloc place = {};

	if (place_parse(text, &place)) {
		assert(place.node >= 0 && place.bar < PLACE_BARS);
		assert(!place.device[0] ||
		       !fnmatch("????*:[0-9a-f][0-9a-f]:[01][0-9a-f].[0-7]", place.device, 0));
	}
	free(text);
	return 0;
}
