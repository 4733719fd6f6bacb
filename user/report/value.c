// SPDX-License-Identifier: GPL-2.0
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "message.h"
#include "report/value.h"

/* Beyond this, a number written out in full would not fit VALUE_MAX. */
#define PLAIN_MAX 1e18

static char *size_format(char *buffer, double bytes)
{
	const char *suffix = "BKMGTPE";

	for (; fabs(bytes) >= 1024 && suffix[1]; suffix++)
		bytes /= 1024;
	snprintf(buffer, VALUE_MAX, "%.*g%c", fabs(bytes) < 999.5 ? 3 : 4, bytes, *suffix);
	return buffer;
}

static int decimals_for(double magnitude)
{
	if (magnitude >= 999.95 || magnitude == 0)
		return 0;
	if (magnitude >= 99.995)
		return 1;
	return magnitude >= 9.9995 ? 2 : 3;
}

char *number_format(char *buffer, double number, const char *unit)
{
	double magnitude = fabs(number);

	if (isnan(number))
		snprintf(buffer, VALUE_MAX, "-");
	else if (!strcmp(unit, "B"))
		size_format(buffer, number);
	else if (!strcmp(unit, "%") && magnitude < PLAIN_MAX)
		snprintf(buffer, VALUE_MAX, "%.1f%%", magnitude < 0.05 ? 0 : number);
	else if (magnitude >= PLAIN_MAX || magnitude < 0.1)
		snprintf(buffer, VALUE_MAX, "%.3g", number);
	else
		snprintf(buffer, VALUE_MAX, "%.*f", decimals_for(magnitude), number);
	return buffer;
}

char *setting_format(char *buffer, double number, const char *unit)
{
	const char *suffix = strcmp(unit, "%") ? "" : "%";

	if (isnan(number) || !strcmp(unit, "B") || fabs(number) >= PLAIN_MAX)
		return number_format(buffer, number, unit);
	if (fabs(number) >= 1000)
		snprintf(buffer, VALUE_MAX, "%.0f%s", number, suffix);
	else
		snprintf(buffer, VALUE_MAX, "%.4g%s", number, suffix);
	return buffer;
}

char *duration_format(char *buffer, double ns)
{
	static const char *const units[] = { "ns", "us", "ms", "s", NULL };
	const char *const *unit = units;

	/* A remainder can be nothing but rounding error. */
	ns = round(ns * 1000) / 1000 + 0.0;
	for (; fabs(ns) >= 999.95 && unit[1]; unit++)
		ns /= 1000;
	snprintf(buffer, VALUE_MAX, "%.24s %s", number_text(ns, ""), *unit);
	return buffer;
}

const char *value_format(char *buffer, const json_t *value, const char *unit)
{
	double number = json_number_value(value);

	if (json_is_string(value))
		return json_string_value(value);
	if (json_is_boolean(value))
		return json_is_true(value) ? "yes" : "no";
	if (!json_is_number(value))
		return "-";
	/* A seed can have more digits than a double. */
	if (!*unit && json_is_integer(value)) {
		snprintf(buffer, VALUE_MAX, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
		return buffer;
	}
	/* Other programs rewrite 4.0 as 4, so the two must look alike. */
	if (!*unit && number == floor(number))
		return setting_format(buffer, number, unit);
	return number_format(buffer, number, unit);
}

json_t *member(const json_t *object, const char *name)
{
	json_t *value = json_object_get(object, name);

	return json_is_null(value) ? NULL : value;
}

const char *member_text(const json_t *object, const char *name)
{
	return json_string_value(json_object_get(object, name)) ?: "";
}

double member_number(const json_t *object, const char *name)
{
	json_t *value = json_object_get(object, name);

	return json_is_number(value) ? json_number_value(value) : NAN;
}

json_t *text_value(const char *text)
{
	json_t *value = json_string(text);
	char *ascii;

	if (value)
		return value;
	ascii = must(strdup(text));
	for (char *c = ascii; *c; c++)
		*c = *c & 0x80 ? '?' : *c;
	value = json_string(ascii);
	free(ascii);
	return must(value);
}

json_t *text_take(char *text)
{
	json_t *value = text ? text_value(text) : json_null();

	free(text);
	return value;
}

bool first_mention(json_t *said, const char *text)
{
	return !json_object_get(said, text) && !json_object_set_new(said, text, json_true());
}

char *controls_remove(char *text)
{
	for (unsigned char *c = (unsigned char *)text; *c; c++) {
		/* In UTF-8, C2 starts the C1 controls. */
		if (*c == 0xc2 && c[1] >= 0x80 && c[1] < 0xa0)
			memset(c, '?', 2);
		else if (*c < ' ' || *c == 0x7f)
			*c = '?';
	}
	return text;
}
