// SPDX-License-Identifier: GPL-2.0
#include <ctype.h>

#include "measure/place.h"
#include "platform.h"

static bool parse_device(const char *text, struct kaliper_alloc *request)
{
	unsigned int domain = 0, bus, slot, function;
	int used = 0;

	if (sscanf(text, "%5x:%2x:%2x.%1u/bar%1u%n", &domain, &bus, &slot, &function, &request->bar,
		   &used) != 5) {
		domain = 0;
		if (sscanf(text, "%2x:%2x.%1u/bar%1u%n", &bus, &slot, &function, &request->bar,
			   &used) != 4)
			return false;
	}
	/* sscanf() takes signs too. */
	if (text[used] || strpbrk(text, "+-") || slot > 31 || function > 7 ||
	    request->bar >= PLACE_BARS)
		return false;
	snprintf(request->device, sizeof(request->device), "%04x:%02x:%02x.%u", domain, bus, slot,
		 function);
	return true;
}

bool place_parse(const char *text, struct kaliper_alloc *request)
{
	char *end;

	if (!strncmp(text, "pci:", 4))
		return parse_device(text + 4, request);
	if (!strncmp(text, "node", 4))
		text += 4 + strspn(text + 4, ": ");
	if (!isdigit((u8)*text) || strlen(text) > 9)
		return false;
	request->node = (int)strtol(text, &end, 10);
	return !*end;
}
