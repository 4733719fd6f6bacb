#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The manual page and the completions, in the programs that read them.
set -eu

kaliper=${KALIPER:-${0%/*}/kaliper}
for program in groff zsh fish; do
	command -v $program >/dev/null || { echo "$program is not installed" && exit 4; }
done
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# expect WHAT WANTED GOT
expect() {
	[[ $3 == "$2" ]] || { echo "$1: wanted '$2', got '$3'" && exit 1; }
}

"$kaliper" manual >"$work/kaliper.1"
expect "groff's warnings" "" "$(groff -man -ww -z "$work/kaliper.1" 2>&1)"
groff -man -Tascii -P-cbou "$work/kaliper.1" >"$work/page"
for option in $("$kaliper" list | grep -o -- '--[a-z-]*'); do
	grep -q -- "^ *$option " "$work/page" || expect "the manual" "$option" ""
done

for shell in bash zsh fish; do
	"$kaliper" completion $shell >"$work/$shell"
done

in_bash() {
	# shellcheck source=/dev/null
	. "$work/bash"
	read -ra COMP_WORDS <<<"$1"
	COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
	_kaliper kaliper "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
	echo "${COMPREPLY[*]}"
}

in_fish() {
	HOME=$work fish --no-config -c "source $work/fish; complete -C '$1'" | cut -f1 | head -n 1
}

# zsh completes only at a terminal, where "kaliper" is made to say what it was given.
in_zsh() {
	cp "$work/zsh" "$work/_kaliper"
	timeout 120 zsh -fs "$work" "$1" <<-'EOF'
		zmodload zsh/zpty
		zpty shell zsh -f
		zpty -w shell "fpath=($1 \$fpath); autoload compinit; compinit -u -D"
		zpty -w shell "kaliper() { echo \${@[-1]} >$1/got; echo FINI''SHED }; PS1=REA''DY"
		zpty -r shell seen '*READY*'
		zpty -w shell "$2"$'\t'
		zpty -r shell seen '*FINISHED*'
		cat $1/got
	EOF
}

while IFS='|' read -r line wanted; do
	for shell in bash zsh fish; do
		expect "$shell, $line" "$wanted" "$("in_$shell" "$line" </dev/null)"
	done
done <<'EOF'
kaliper lat|latency
kaliper --fu|--full
kaliper latency --or|--order
kaliper latency --order random,p|random,page
kaliper help c2|c2c
EOF
