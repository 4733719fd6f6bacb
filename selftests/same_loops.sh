#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The timed loops must be the same instructions in the module and in the tool, up to the choice
# of registers and padding. That is what lets a figure from user mode speak for the module.
#
# Usage: same_loops.sh [TOOL MODULE], with CROSS_COMPILE for another architecture
set -euo pipefail
tool=${1:-${KALIPER:-${0%/*}/kaliper}}
module=${2:-${KALIPER_MODULE:-}}
objdump=${CROSS_COMPILE:-}objdump

if [[ ! -f $module ]]; then
	echo "there is no kaliper.ko to compare with"
	exit 4
fi

# One line for each stretch between a "timed.NAME" symbol and the next "timed_end".
loops() {
	{ "$objdump" -t "$1" && "$objdump" -d --no-show-raw-insn "$1"; } | awk '
		function place(section, address) {
			sub(/^ *0*/, "", address)
			return section ":" address
		}
		function rename(text,   done, name, family, width) {
			while (match(text, /%[a-z0-9]+|[ \t[][wx][0-9]+/)) {
				name = substr(text, RSTART + 1, RLENGTH - 1)
				done = done substr(text, 1, RSTART)
				text = substr(text, RSTART + RLENGTH)
				if (name ~ /^[xyz]mm/) {
					done = done name
					continue
				}
				family = name
				width = name ~ /^w|[lb]$/ ? "small" : "whole"
				if (name ~ /[0-9]/)
					gsub(/[a-z]/, "", family)
				else if (sub(/l$/, "", family))
					family = "r" family (length(family) == 1 ? "x" : "")
				if (!(family in number))
					number[family] = ++registers
				done = done width number[family]
			}
			return done text
		}
		$NF ~ /^timed\./ { split($NF, part, "."); start[place($(NF - 2), $1)] = part[2] }
		$NF ~ /^timed_end\./ { end[place($(NF - 2), $1)] = 1 }
		/^Disassembly of section/ { section = $4; sub(/:$/, "", section) }
		/^ *[0-9a-f]+:\t/ {
			here = place(section, substr($1, 1, length($1) - 1))
			if (loop && here in end) {
				print loop
				loop = ""
			}
			if (here in start) {
				loop = start[here] ":"
				split("", number)
				registers = 0
			}
			if (!loop || /nop|xchg +%ax,%ax/)
				next
			sub(/^[^\t]*\t/, "")
			sub(/[0-9a-f]+ <.*/, "")
			gsub(/0x0\(/, "(")
			loop = loop " " rename($0) ";"
		}' | sort -u
}

in_tool=$(loops "$tool")
in_module=$(loops "$module")

for name in chase1 poll cycles stride_load word_copy; do
	grep -q "^$name: ." <<<"$in_module" || { echo "the module has no loop $name" && exit 1; }
done
# If loops that differ came out alike, the comparison below could not fail.
[[ $(grep '^chase[0-9]' <<<"$in_module" | cut -d: -f2- | sort -u | wc -l) == 12 ]] ||
	{ echo "different loops look the same" && exit 1; }

diff <(echo "$in_tool") <(echo "$in_module")
echo "$(wc -l <<<"$in_module") loops are the same"
