# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What the benchmarks share. They run in user mode, so that a peer gets the same conditions.
set -euo pipefail
export LC_ALL=C
BUILD=${BUILD:-build}
SCRATCH=$(mktemp -d)
trap 'rm -rf "$SCRATCH"' EXIT

kaliper() {
	"$BUILD/kaliper" "$@" --mode user --format json
}

# figure KEY ARGS...: that key of a run's first row.
figure() {
	kaliper "${@:2}" | jq ".results[0].rows[0].$1"
}

seconds() {
	local start=$EPOCHREALTIME

	"$@" >/dev/null 2>&1
	awk "BEGIN { print $EPOCHREALTIME - $start }"
}

median() {
	sort -g | awk '{ v[NR] = $1 } END { print (v[int((NR + 1) / 2)] + v[int(NR / 2) + 1]) / 2 }'
}

# The standard deviation, in percent of the mean.
spread() {
	awk '{ sum += $1; squares += $1 * $1 }
		END { printf "%.2f\n", 100 * sqrt((squares - sum * sum / NR) / (NR - 1)) / (sum / NR) }'
}

# verdict NAME DETAIL VALUE TEST: a line of the report. TEST is awk's, on x.
verdict() {
	awk -v name="$1" -v detail="$2" -v x="$3" -v test="$4" "BEGIN {
		printf \"%-38s %-26s %7.3g  %-20s %s\n\", name, detail, x, test, ($4) ? \"met\" : \"SHORT\" }"
}

# duel NAME TEST ROUNDS FIRST SECOND: runs two commands that each print a number, turn about,
# and judges the median of first / second.
duel() {
	local round

	for ((round = 0; round < $3; round++)); do
		echo "$(eval "$4") $(eval "$5")" | tr -s " "
	done >"$SCRATCH/duel"
	verdict "$1" "$(printf '%.4g / %.4g' "$(cut -d' ' -f1 "$SCRATCH/duel" | median)" \
		"$(cut -d' ' -f2 "$SCRATCH/duel" | median)")" \
		"$(awk '{ print $1 / $2 }' "$SCRATCH/duel" | median)" "$2"
}

# found PROGRAM: whether a peer that distributions do not package is on PATH.
found() {
	command -v "$1" >/dev/null || { echo "$1 is not on PATH; skipping it" && return 1; }
}
