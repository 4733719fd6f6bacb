// SPDX-License-Identifier: GPL-2.0
#include "error.h"

void kaliper_error_vset(struct kaliper_error *error, const char *argument, const char *format,
			va_list args)
{
	kaliper_set_text(error->argument, argument ?: "");
	vsnprintf(error->text, sizeof(error->text), format, args);
}

void kaliper_error_set(struct kaliper_error *error, const char *argument, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	kaliper_error_vset(error, argument, format, args);
	va_end(args);
}
