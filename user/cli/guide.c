// SPDX-License-Identifier: GPL-2.0
#include "cli/guide.h"
#include "cli/probe_command.h"
#include "message.h"

const struct guide_entry guide_values[] = {
	{ "16K, 1.5GiB, 2us", "K, M, G and T are powers of 1024; a bare TIME is in ns" },
	{ "64,128,4K", "a list; several lists give every combination" },
	{ "A..B", "from A to B, doubling" },
	{ "A..B/N", "with N steps to each doubling" },
	{ "A..B+N", "in steps of N" },
	{ "all", "every word, node or engine" },
	{ "L1, L2, L3", "a size well inside that cache" },
	{ "memory, line", "a size far beyond all caches; one cache line" },
	{},
};

const struct guide_entry guide_examples[] = {
	{ "survey -o machine.html", "survey the machine, and save a page of charts" },
	{ "latency --size 4K..64M/4", "find the cache levels" },
	{ "latency --size memory --chains 1..32", "see how many misses a core can overlap" },
	{ "bandwidth --size memory --cpus all", "find the memory's peak bandwidth" },
	{ "bandwidth --op copy --size L2 --method all", "compare the ways to copy" },
	{ "access --pattern stride --size L1,L2 --stride 8..256", "a matrix of size by stride" },
	{ "loaded --reads 100,50", "two curves, for reads alone and for half writes" },
	{ "ring --test rtt,stream --payload 8,56", "time messages between two CPUs" },
	{ "c2c -o pairs.html", "draw a heatmap of the pairs" },
	{ "barrier --algo tree --late notify,wait", "see how much of a delay a barrier hides" },
	{ "rma --test slice", "check puts and gets at random offsets" },
	{ "tasks --sync mutex --shared", "find the least work that pays for a contended lock" },
	{ "dma --size 4K..4M", "find the size from which an engine beats the CPU" },
	{ "offload --size 64K --passes 8", "see where one offload's time goes" },
	{ "report run.json -o run.html", "draw a saved run" },
	{ "compare before.json after.json", "exit with 1 if anything got slower" },
	{},
};

bool option_is_common(const struct option_spec *spec)
{
	const struct option_spec *first = command_option_named(probe_command(0), spec->name);

	for (size_t i = 0; kaliper_probe_at(i); i++) {
		if (!command_option_named(probe_command(i), spec->name))
			return false;
	}
	return !strcmp(first->help, spec->help) &&
	       !strcmp(first->fallback ?: "", spec->fallback ?: "");
}

char *option_label(const struct option_spec *spec)
{
	char letter[] = { spec->letter ? '-' : '\0', spec->letter, ',', ' ', '\0' };

	if (spec->optional)
		return text_format("%s--%s [%s]", letter, spec->name, spec->metavar);
	return text_format("%s--%s%s%s", letter, spec->name, spec->metavar ? " " : "",
			   spec->metavar ?: "");
}

char *option_detail(const struct option_spec *spec)
{
	bool numeric = spec->param && kaliper_param_is_number(spec->param);
	char words[KALIPER_TEXT_LEN];

	kaliper_words_join(words, sizeof(words), spec->choices, ", ");
	/* A lone word that is the default needs no second mention. */
	if (spec->fallback && !strcmp(words, spec->fallback))
		*words = '\0';
	if (!*words && !spec->fallback)
		return must(strdup(""));
	return text_format("[%s%s%s%s%s]", numeric && *words ? "or " : "", words,
			   *words && spec->fallback ? "; " : "", spec->fallback ? "default " : "",
			   spec->fallback ?: "");
}
