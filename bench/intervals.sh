#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Whether rows marked stable hold what ten separate runs agree on, and whether compare can be trusted.
# shellcheck source=bench/common.sh
. "${0%/*}/common.sh"

for run in {1..10}; do
	kaliper latency --size 4K..1G/4 >"$SCRATCH/sweep$run.json"
done
read -r rows stable covered < <(jq -rs '
	[.[].results[0].rows[]] | group_by(.size) |
	map((map(.ns) | sort | (.[4] + .[5]) / 2) as $truth | .[] |
		{ stable, covers: (.ns_low <= $truth * 1.01 and .ns_high >= $truth * 0.99) }) |
	"\(length) \(map(select(.stable)) | length) \(map(select(.stable and .covers)) | length)"' \
	"$SCRATCH"/sweep*.json)
verdict "stable rows, %" "$stable of $rows" $((100 * stable / rows)) "x > 50"
verdict "that cover the runs' median, %" "$covered of $stable" $((100 * covered / stable)) "x >= 90"

for size in 16K 256K 8M 256M; do
	for key in ns cycles; do
		printf 'spread between sweeps at %-5s %6s%% in %s\n' $size "$(jq ".results[0].rows[] |
			select(.size == $(numfmt --from=iec $size)).$key" "$SCRATCH"/sweep*.json | spread)" $key
	done
done

alarms=0 caught=0
for run in {1..20}; do
	for side in a b; do
		kaliper latency --size 4K..256K >"$SCRATCH/$side.json"
	done
	jq '(.results[].rows[] | .ns, .ns_low, .ns_high) *= 1.1' "$SCRATCH/b.json" >"$SCRATCH/slow.json"
	"$BUILD/kaliper" compare "$SCRATCH"/{a,b}.json >/dev/null 2>&1 || alarms=$((alarms + 1))
	"$BUILD/kaliper" compare "$SCRATCH"/{a,slow}.json >/dev/null 2>&1 || caught=$((caught + 1))
done
verdict "false regressions in 20" "" $alarms "x <= 1"
verdict "10% slowdowns caught in 20" "" $caught "x == 20"
