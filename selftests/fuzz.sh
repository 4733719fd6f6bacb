#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: [FUZZ_SCALE=N] [FUZZ_SEED=N] fuzz.sh
# Builds the targets of fuzz/ and gives each a short seeded run, or one N times as long.
set -eu

# "make test" runs a copy of this file, away from the sources.
sources=${0%/*}/fuzz
[[ -d $sources || -z ${KALIPER_VM:-} ]] || sources=${KALIPER_VM%/*}/../fuzz
if [[ ! -d $sources ]] || ! command -v clang >/dev/null; then
	echo "fuzzing needs the sources and clang"
	exit 4
fi
sources=$(realpath "$sources")
build=$sources/../../build/fuzz
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

env -u MAKEFLAGS -u MAKELEVEL make -s -C "$sources" BUILD="$build" 2>"$work/log" ||
	{ cat "$work/log" && exit 1; }

# fuzz TARGET RUNS LENGTH
fuzz() {
	"$build/$1" -seed="${FUZZ_SEED:-1}" -runs=$(($2 * ${FUZZ_SCALE:-1})) -max_len="$3" \
		-timeout=120 -artifact_prefix="$build/$1-" "$work/$1" 2>"$work/log" ||
		{ tail -n 60 "$work/log" && exit 1; }
	echo "$1: $(tail -n 1 "$work/log")"
}

for target in sizes ranges cpus places; do
	mkdir "$work/$target"
	while read -r word; do
		printf %s "$word" >"$(mktemp -p "$work/$target")"
	done < <(grep -v '^#' "$sources/words")
	fuzz $target 20000 64
done
mkdir "$work/results"
cp "$sources"/*.json "$sources"/../data/layouts.json "$work/results"
fuzz results 1000 65536
