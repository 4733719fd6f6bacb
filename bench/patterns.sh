#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Each option of latency and access must show the effect that it exists for.
# shellcheck source=bench/common.sh
. "${0%/*}/common.sh"

# effect NAME TEST SLOW FAST: the ratio of two commands' ns.
effect() {
	duel "$1" "$2" 3 "figure ns $3" "figure ns $4"
}

chase='latency --size L1'
effect "same: dependent / independent" "x > 4" "$chase" "access --pattern same"
effect "forward: through memory / alone" "x > 1.5" "access --pattern forward" "access --pattern same"
effect "stride: a line / a word, in L3" "x > 2" "access --pattern stride --size L3" \
	"access --pattern stride --size L3 --stride 8"
effect "batch: one by one / eight" "x > 1.5" "access --pattern stride --size L1" \
	"access --pattern batch --size L1"
effect "gather: many / few addresses" "x > 4" "access --pattern gather --size memory" \
	"access --pattern gather --size memory --count 256"
effect "random: memory / L1" "x > 3" "access --pattern random --size memory" \
	"access --pattern random --size L1"
effect "set: 24 ways / 2" "x > 2" "access --pattern set --ways 24" "access --pattern set --ways 2"
effect "warm: no / yes" "x > 3" "access --pattern stride --size L1 --warm no" \
	"access --pattern stride --size L1"
effect "order: random / linear" "x > 3" "latency --size memory" "latency --size memory --order linear"
effect "chains: 1 / 16" "x > 4" "latency --size memory" "latency --size memory --chains 16"
effect "pages: base / huge" "x > 1.02" "latency --size memory --pages base" "latency --size memory"
