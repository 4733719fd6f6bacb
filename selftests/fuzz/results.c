// SPDX-License-Identifier: GPL-2.0
/* A file is refused with a message, or else every renderer takes it and emits no escape. */
#include <sys/mman.h>

#include "fuzz.h"
#include "report/document.h"
#include "report/render.h"

static const char odd_values[] =
	"[null, true, 0, -1, 1e308, -1e308, 5e-324, 0.5, 9223372036854775807, [], {}, \"\","
	"\"\\u001b[2J<b>=\", \"B\", \"%\", \"axis\", \"figure\", \"ns\", \"heatmap\", \"matrix\"]";

/* Adds each member of @value, at any depth, to @slots as its parent and its key or index. */
static void slots_add(json_t *slots, json_t *value)
{
	const char *key;
	json_t *child;
	size_t i;

	json_object_foreach(value, key, child) {
		json_array_append_new(slots, json_pack("[OsO]", value, key, child));
		slots_add(slots, child);
	}
	json_array_foreach(value, i, child) {
		json_array_append_new(slots, json_pack("[OiO]", value, (int)i, child));
		slots_add(slots, child);
	}
}

static json_t *any_of(const json_t *list, unsigned int *seed)
{
	return json_array_get(list, rand_r(seed) % (json_array_size(list) ?: 1));
}

/* Changed bytes seldom stay JSON, so most changes replace one value with another. */
size_t LLVMFuzzerCustomMutator(u8 *data, size_t size, size_t room, unsigned int seed)
{
	json_t *document = seed % 8 ? json_loadb((char *)data, size, 0, NULL) : NULL;
	json_t *slots, *odd, *slot, *parent, *key, *value;

	if (!document)
		return LLVMFuzzerMutate(data, size, room);
	slots = json_array();
	odd = json_loads(odd_values, 0, NULL);
	slots_add(slots, document);
	slot = any_of(slots, &seed);
	parent = json_array_get(slot, 0);
	key = json_array_get(slot, 1);
	value = json_deep_copy(rand_r(&seed) % 2 ? any_of(odd, &seed) :
						   json_array_get(any_of(slots, &seed), 2));
	if (json_is_object(parent))
		json_object_set_new(parent, json_string_value(key), value);
	else
		json_array_set_new(parent, json_integer_value(key), value);
	size = json_dumpb(document, (char *)data, room, JSON_COMPACT);
	json_decref(odd);
	json_decref(slots);
	json_decref(document);
	return min(size, room);
}

static void render_check(void (*render)(const struct screen *, const json_t *),
			 const json_t *document)
{
	size_t size;
	char *text;
	struct screen screen = screen_for(must(open_memstream(&text, &size)), -1);

	render(&screen, document);
	fclose(screen.out);
	assert(!memchr(text, '\033', size));
	free(text);
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	int fd = memfd_create("result", 0);
	char *path = text_format("/proc/self/fd/%d", fd), *problem = NULL;
	ssize_t written = write(fd, data, size);
	json_t *document = document_read(path, &problem);

	assert(written == (ssize_t)size && !document != !problem);
	if (document) {
		render_check(text_render, document);
		render_check(csv_render, document);
		render_check(html_render, document);
	}
	json_decref(document);
	free(problem);
	free(path);
	close(fd);
	return 0;
}
