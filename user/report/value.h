/* SPDX-License-Identifier: GPL-2.0 */
/* Values as people read them. */
#ifndef KALIPER_VALUE_H
#define KALIPER_VALUE_H

#include <jansson.h>
#include <stdbool.h>

/* Significant digits of a number in JSON and CSV. */
#define STORED_DIGITS 10

#define VALUE_MAX 32

/* Room for one value, which lasts to the end of the enclosing block. */
struct value_buffer {
	char text[VALUE_MAX];
};

#define VALUE_BUFFER (((struct value_buffer){}).text)

/* A measurement: 16K or 1.19M for "B", 12.5% for "%", else four digits with no unit. */
char *number_format(char *buffer, double number, const char *unit);
#define number_text(number, unit) number_format(VALUE_BUFFER, number, unit)

/* A setting or a count: as above, but with no zeros added to it. */
char *setting_format(char *buffer, double number, const char *unit);
#define setting_text(number, unit) setting_format(VALUE_BUFFER, number, unit)

/* A time in the unit that suits it, such as "12.34 us". */
char *duration_format(char *buffer, double ns);
#define duration_text(ns) duration_format(VALUE_BUFFER, ns)

/* Any value: a string is returned as it is, a boolean is yes or no, and null is "-". */
const char *value_format(char *buffer, const json_t *value, const char *unit);
#define value_text(value, unit) value_format(VALUE_BUFFER, value, unit)

/* A member of @object, or NULL if it is null or absent. */
json_t *member(const json_t *object, const char *name);

/* A member's text, or "" if it has none. */
const char *member_text(const json_t *object, const char *name);

/* A member's number, or NAN if it has none. */
double member_number(const json_t *object, const char *name);

/* A new JSON string, even from a file name or an argument that is not UTF-8. */
json_t *text_value(const char *text);

/* The same, and frees @text; null for NULL. */
json_t *text_take(char *text);

/* Adds @text to the keys of @said, and returns whether it was new there. */
bool first_mention(json_t *said, const char *text);

/* Replaces, in place, the characters that a terminal would obey. */
char *controls_remove(char *text);

#endif
