#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Wall time of whole commands, small and large.
# shellcheck source=bench/common.sh
. "${0%/*}/common.sh"

# within LIMIT ARGS...: the median seconds of three runs.
within() {
	verdict "${*:2}" s "$(for _ in 1 2 3; do seconds kaliper "${@:2}"; done | median)" "x < $1"
}

within 0.1 latency --size 16K
within 0.1 latency --size 3M
within 0.1 bandwidth --op read --size 200K
for probe in access bandwidth ring c2c barrier rma tasks dma offload; do
	within 3 $probe
done
within 10 survey

duel "1,000 points / 100, s" "x <= 11" 1 "seconds kaliper latency --size 1K..1000K+1K" \
	"seconds kaliper latency --size 10K..1000K+10K"
# A virtual machine's first touch of its memory is the host's work, and a second run is spared it.
for size in 800M 8G; do
	for run in first again; do
		seconds kaliper latency --size $size >"$SCRATCH/$size-$run"
	done
done
for run in first again; do
	duel "latency 8G / 800M, $run, s" "x <= 12" 1 "cat $SCRATCH/8G-$run" "cat $SCRATCH/800M-$run"
done

# planned TOPOLOGY ARGS...: the command's own estimate on that machine.
planned() {
	HWLOC_SYNTHETIC=$1 kaliper "${@:2}" --dry-run 2>/dev/null | jq '[.results[0].rows[].seconds] | add'
}

verdict "c2c's plan for 576 CPUs" s \
	"$(planned 'pack:2 numa:2(memory=64GB) l3:6 core:12 pu:2' c2c)" "x < 30"
verdict "survey's plan for 256 CPUs, 8 nodes" s \
	"$(planned 'pack:2 numa:4(memory=64GB) l3:2 l2:8 l1d:1 core:1 pu:2' survey)" "x <= 60"

kaliper latency --size 4K..16K >"$SCRATCH/few.json"
for rows in 1000 10000; do
	jq ".results[0].rows |= [range($rows) as \$i | .[0] | .size += 64 * \$i]" "$SCRATCH/few.json" \
		>"$SCRATCH/$rows.json"
	verdict "report, $rows rows as HTML" s \
		"$(seconds "$BUILD/kaliper" report "$SCRATCH/$rows.json" --format html)" "x < 1"
	verdict "compare, $rows rows" s "$(seconds "$BUILD/kaliper" compare "$SCRATCH/$rows.json"{,})" "x < 1"
done
kaliper survey >"$SCRATCH/survey.json" 2>/dev/null
mkdir "$SCRATCH/fleet"
for host in {1..1000}; do
	sed "s/\"host\": \".*\"/\"host\": \"node$host\"/" "$SCRATCH/survey.json" >"$SCRATCH/fleet/$host.json"
done
verdict "compare, 1,000 surveys" s "$(seconds "$BUILD/kaliper" compare "$SCRATCH"/fleet/*.json)" "x < 10"
