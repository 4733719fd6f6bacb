// SPDX-License-Identifier: GPL-2.0
#include <stdbool.h>

#include "measure/notices.h"

static bool muted;

static bool add_if_new(json_t *list, json_t *text)
{
	for (size_t i = 0; i < json_array_size(list); i++) {
		if (json_equal(json_array_get(list, i), text))
			return false;
	}
	return !json_array_append(list, text);
}

void notices_add(json_t *notices, const char *format, ...)
{
	va_list args;
	json_t *text;

	va_start(args, format);
	text = json_vsprintf(format, args);
	va_end(args);
	add_if_new(notices, text);
	json_decref(text);
}

void notices_mute(void)
{
	muted = true;
}

void notices_print(const json_t *notices)
{
	static json_t *printed;

	printed = printed ?: json_array();
	for (size_t i = 0; !muted && i < json_array_size(notices); i++) {
		if (add_if_new(printed, json_array_get(notices, i)))
			notice("%s", json_string_value(json_array_get(notices, i)));
	}
}
