// SPDX-License-Identifier: GPL-2.0
#include <glob.h>
#include <libgen.h>
#include <string.h>

#include "card.h"
#include "tool.h"

#define DEVICES "/sys/bus/pci/devices/"
#define DRIVER "/sys/bus/pci/drivers/kaliper/"

char *card_find(const char *id)
{
	glob_t found;

	glob(DEVICES "*/uevent", 0, NULL, &found);
	for (size_t i = 0; i < found.gl_pathc; i++) {
		if (strstr(must(file_read(found.gl_pathv[i])), text_format("PCI_ID=%s\n", id)))
			return basename(dirname(found.gl_pathv[i]));
	}
	return NULL;
}

int card_bind(const char *address)
{
	return file_write(text_format(DEVICES "%s/driver_override", address), "kaliper") ?:
		       file_write(DRIVER "bind", address);
}

int card_unbind(const char *address)
{
	return file_write(DRIVER "unbind", address) ?:
		       file_write(text_format(DEVICES "%s/driver_override", address), "\n");
}
