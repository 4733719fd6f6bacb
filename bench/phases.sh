#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# What timing an offload's phases costs, and how much they leave unexplained.
# shellcheck source=bench/common.sh
. "${0%/*}/common.sh"

for size in 64K 1M; do
	offload="offload --size $size --engine vector"
	duel "offload $size with phases / without, ns" "x < 1.02" 21 \
		"figure ns $offload --phases 3" "figure ns $offload --phases 0"
	verdict "its largest remainder, %" "" "$(kaliper offload --size $size | jq '
		[.results[0].rows[0].phases | .. | objects | select(.children) |
			100 * .children[-1].ns / .ns] | max')" "x < 5"
done
