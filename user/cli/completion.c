// SPDX-License-Identifier: GPL-2.0
/* Completion scripts for bash, zsh and fish. */
#include "cli/command.h"
#include "message.h"
#include "probe.h"

static void words_print(const char *const *words)
{
	for (; words && *words; words++)
		printf("%s ", *words);
}

static void values_print(const struct option_spec *spec)
{
	const struct kaliper_param *param = spec->param;

	words_print(spec->choices);
	if (param && param->kind == KALIPER_SIZE)
		fputs("L1 L2 L3 memory line ", stdout);
	if (!strcmp(spec->name, "cpus") || !strcmp(spec->name, "node") ||
	    (param && (param->kind == KALIPER_CHOICE || param->kind == KALIPER_ENGINE)))
		fputs("all", stdout);
}

static void commands_print(void)
{
	const struct command *command;

	for (size_t i = 0; (command = command_at(i)); i++) {
		if (!command->hidden)
			printf("%s ", command->name);
	}
}

static bool takes_files(const struct command *command)
{
	return command->operands && strstr(command->operands, ".json");
}

static void operands_print(const struct command *command)
{
	if (command == &help_command)
		commands_print();
	words_print(command->words);
}

/* For use inside single quotes, with a backslash before each of @special. */
static void quoted_print(const char *text, const char *special)
{
	for (; *text; text++)
		printf(*text == '\'' ? "'\\%c'" : strchr(special, *text) ? "\\%c" : "%c", *text);
}

static void bash_command(const struct command *command)
{
	const struct option_spec *spec;

	for (size_t j = 0; (spec = command_option(command, j)); j++) {
		if (!spec->metavar)
			continue;
		printf("\t%s:--%s", command->name, spec->name);
		if (spec->letter)
			printf(" | %s:-%c", command->name, spec->letter);
		printf(") %swords='", option_takes_file(spec) ? "files=1 " : "");
		values_print(spec);
		/* An optional value may give way to the next option. */
		printf("' %s\n", spec->optional ? ";;&" : ";;");
	}
	printf("\t%s:*) %soperands='", command->name, takes_files(command) ? "files=1 " : "");
	operands_print(command);
	printf("' options='");
	for (size_t j = 0; (spec = command_option(command, j)); j++)
		printf("--%s ", spec->name);
	puts("' ;;");
}

static void bash_print(void)
{
	const struct command *command;

	puts("# bash completion for kaliper\n"
	     "_kaliper() {\n"
	     "\tlocal word=$2 before=$3 command=${COMP_WORDS[1]} words= operands= options= files=\n\n"
	     "\t[[ $before == = ]] && before=${COMP_WORDS[COMP_CWORD - 2]}\n"
	     "\t[[ $command == -* || $COMP_CWORD == 1 ]] && command=survey\n"
	     "\tcase $command:$before in");
	for (size_t i = 0; (command = command_at(i)); i++)
		bash_command(command);
	printf("\tesac\n\t((COMP_CWORD == 1)) && options+=--version operands='");
	commands_print();
	puts("'\n"
	     "\t[[ $word != -* ]] && words+=$operands\n"
	     "\t[[ $word == -* || -z $words$files ]] && words=$options files=\n"
	     "\t[[ $files ]] && compopt -o default\n"
	     "\tmapfile -t COMPREPLY < <(compgen -P \"${word%\"${word##*,}\"}\" -W \"$words\" \\\n"
	     "\t\t-- \"${word##*,}\")\n"
	     "}\n"
	     "complete -F _kaliper kaliper");
}

static void zsh_option(const struct option_spec *spec)
{
	const char *repeats = spec->repeats ? "'*'" : "", *equals = spec->metavar ? "=" : "";

	if (spec->letter)
		printf(" \\\n\t\t%s{-%c,--%s%s}'[", repeats, spec->letter, spec->name, equals);
	else
		printf(" \\\n\t\t%s'--%s%s[", repeats, spec->name, equals);
	quoted_print(spec->help, "[]:\\");
	putchar(']');
	if (option_takes_file(spec)) {
		fputs(":file:_files", stdout);
	} else if (spec->metavar) {
		printf("%s:%s:_sequence compadd - ", spec->optional ? ":" : "", spec->metavar);
		values_print(spec);
	}
	putchar('\'');
}

static void zsh_print(void)
{
	const struct option_spec *spec;
	const struct command *command;

	puts("#compdef kaliper\n\nlocal -a known=(");
	for (size_t i = 0; (command = command_at(i)); i++) {
		if (command->hidden)
			continue;
		printf("\t'%s:", command->name);
		quoted_print(command->help, "");
		puts("'");
	}
	puts(")\n\n"
	     "if [[ $words[2] == -* ]]; then\n"
	     "\twords[1]=survey\n"
	     "elif ((CURRENT == 2)); then\n"
	     "\t_describe command known\n"
	     "\treturn\n"
	     "else\n"
	     "\tshift words\n"
	     "\t((CURRENT--))\n"
	     "fi\n\n"
	     "case $words[1] in");
	for (size_t i = 0; (command = command_at(i)); i++) {
		printf("%s)\n\t_arguments", command->name);
		for (size_t j = 0; (spec = command_option(command, j)); j++)
			zsh_option(spec);
		if (takes_files(command)) {
			fputs(" '*:result:_files -g \"*.json\"'", stdout);
		} else if (command->operands) {
			fputs(" ':operand:(", stdout);
			operands_print(command);
			fputs(")'", stdout);
		}
		puts("\n\t;;");
	}
	puts("esac");
}

static void fish_option(const struct command *command, const struct option_spec *spec)
{
	printf("complete -c kaliper -n '__kaliper_runs %s' -l %s", command->name, spec->name);
	if (spec->letter)
		printf(" -s %c", spec->letter);
	if (option_takes_file(spec)) {
		fputs(" -r -F", stdout);
	} else if (spec->metavar) {
		printf(" %s -a '(__kaliper_list ", spec->optional ? "-f" : "-x");
		values_print(spec);
		fputs(")'", stdout);
	}
	fputs(" -d '", stdout);
	quoted_print(spec->help, "\\");
	puts("'");
}

static void fish_print(void)
{
	const struct option_spec *spec;
	const struct command *command;

	puts("# fish completion for kaliper\n"
	     "function __kaliper_runs\n"
	     "\tset -l words (commandline -opc) survey\n"
	     "\ttest $argv[1] = (string replace -r -- '^-.*' survey $words[2])\n"
	     "end\n\n"
	     "function __kaliper_list\n"
	     "\tset -l typed (commandline -ct | string replace -r -- '^--[^=]*=' '')\n"
	     "\tset -l head (string replace -r -- '[^,]*$' '' \"$typed\")\n"
	     "\tprintf '%s\\n' \"$head\"$argv\n"
	     "end\n\n"
	     "complete -c kaliper -f");
	for (size_t i = 0; (command = command_at(i)); i++) {
		if (!command->hidden) {
			printf("complete -c kaliper -n 'test (count (commandline -opc)) = 1' -a %s -d '",
			       command->name);
			quoted_print(command->help, "\\");
			puts("'");
		}
		if (command->operands) {
			printf("complete -c kaliper -n '__kaliper_runs %s'%s -a '", command->name,
			       takes_files(command) ? " -F" : "");
			operands_print(command);
			puts("'");
		}
		for (size_t j = 0; (spec = command_option(command, j)); j++)
			fish_option(command, spec);
	}
}

static const char *const shells[] = { "bash", "zsh", "fish", NULL };

static int completion_run(const struct invocation *call)
{
	static void (*const writers[])(void) = { bash_print, zsh_print, fish_print };
	u64 shell = kaliper_word_index(shells, call->operand_count == 1 ? call->operands[0] : "");

	if (shell == KALIPER_OTHER)
		return fail(STATUS_USAGE, "completion takes one shell: bash, zsh or fish");
	writers[shell]();
	return STATUS_OK;
}

const struct command completion_command = {
	.name = "completion",
	.operands = "SHELL",
	.help = "print the completion script for bash, zsh or fish",
	.words = shells,
	.hidden = true,
	.run = completion_run,
};
