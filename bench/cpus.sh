#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Rings and barriers. A host may move virtual CPUs at any time, so rounds are many and short.
# shellcheck source=bench/common.sh
. "${0%/*}/common.sh"

read -r first second < <(figure cpus ring --test rtt | tr -d '"' | tr ',-' '  ')

peer() {
	"$BUILD/bench-peers" "$1" "$first" "$second"
}

best_ck_barrier() {
	for algorithm in central dissemination tournament mcs; do
		peer ck-$algorithm
	done | sort -g | head -1
}

best_barrier() {
	kaliper barrier --cpus "$first,$second" | jq '[.results[0].rows[].ns] | min'
}

c2c_ratio() {
	kaliper c2c --cpus "$first,$second" | jq '.results[0].rows | .[0].ns / .[1].ns'
}

verdict "c2c one way / the other" "" "$(for _ in {1..9}; do c2c_ratio; done | median)" \
	"x > 0.98 && x < 1.02"
duel "ring rtt / bare ping-pong, ns" "x <= 1.05" 15 "figure ns ring --test rtt" "peer ping-pong"
duel "ck_ring rtt / ours, ns" "x >= 1.6" 15 "peer ck-rtt" "figure ns ring --test rtt"
duel "ck_ring stream / ours, ns" "x >= 3" 15 "peer ck-stream" "figure ns ring --test stream"
duel "ck's best barrier / ours, ns" "x >= 0.98" 9 best_ck_barrier best_barrier
