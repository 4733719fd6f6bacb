// SPDX-License-Identifier: GPL-2.0
/* Help, list and info agree with the descriptors and with the machine. */
#include "cli/guide.h"
#include "machine/topology.h"
#include "probe.h"

#include "kselftest_harness.h"
#include "tool.h"

static size_t longest_line(const char *text)
{
	size_t longest = 0;

	for (; *text; text = strchr(text, '\n') + 1)
		longest = max(longest, strcspn(text, "\n"));
	return longest;
}

TEST(help_shows_every_option_within_its_width)
{
	const char *overall = tool_run("--help")->out;
	const struct option_spec *spec;
	const struct command *command;

	for (size_t i = 0; (command = command_at(i)); i++) {
		struct tool_run *run = tool_run("%s --help", command->name);

		ASSERT_EQ(0, run->status);
		EXPECT_LE(longest_line(run->out), 100);
		EXPECT_EQ(command->hidden, !strstr(overall, text_format("\n  %s ", command->name)));
		for (size_t j = 0; (spec = command_option(command, j)); j++) {
			EXPECT_NE(NULL, strstr(run->out, option_label(spec)))
			TH_LOG("%s --%s", command->name, spec->name);
		}
	}
}

TEST(defaults_are_in_human_units)
{
	EXPECT_NE(NULL, strstr(tool_run("help ring")->out, "[default 4K]"));
}

TEST(every_example_is_accepted)
{
	setenv("HWLOC_SYNTHETIC", "[numa(memory=8GB)] l3:1 l2:4(size=1048576) l1d:1 core:1 pu:1",
	       1);
	ASSERT_EQ(0, chdir(scratch_dir()));
	for (const struct guide_entry *entry = guide_examples; entry->term; entry++) {
		const struct command *command = command_find(
			text_format("%.*s", (int)strcspn(entry->term, " "), entry->term));
		struct tool_run *run;

		ASSERT_NE(NULL, command);
		run = tool_run("%s %s", entry->term,
			       command->operands ? "--help" : "--mode user --dry-run");
		EXPECT_EQ(0, run->status)
		TH_LOG("%s: %s", entry->term, run->err);
	}
}

TEST(list_has_every_parameter)
{
	struct tool_run *run = tool_run("list --format json");
	const char *csv = tool_run("list --format csv")->out, *text = tool_run("list")->out;
	const struct kaliper_probe *probe;

	for (size_t i = 0; (probe = kaliper_probe_at(i)); i++) {
		EXPECT_STREQ(probe->name, field_string(tool_result(run, i), "probe"));
		for (size_t j = 0; probe->params[j].name; j++) {
			const char *name = probe->params[j].name;

			EXPECT_STREQ(name, field_string(tool_row(run, i, j), "parameter"));
			EXPECT_NE(NULL, strstr(csv, text_format("\n%s,,%s,", probe->name, name)));
			EXPECT_NE(NULL, strstr(text, text_format("--%s=", name)));
		}
	}
}

TEST(info_names_the_mode_and_says_why)
{
	struct tool_run *json = tool_run("info --format json"), *text = tool_run("info");
	bool kernel = !strcmp(field_string(json->json, "mode"), "kernel");

	ASSERT_EQ(0, json->status);
	EXPECT_EQ(module_present(), kernel);
	EXPECT_NE(NULL, strstr(text->out, kernel ? "\nmodule " : "\nbecause "));
	EXPECT_EQ(hwloc_get_nbobjs_by_type(topology(), HWLOC_OBJ_PU),
		  field_number(json_object_get(json->json, "machine"), "cpus"));
	EXPECT_NE(NULL, strstr(tool_run("info --mode user --format csv")->out, ",mode,user,"));
}

TEST_HARNESS_MAIN
