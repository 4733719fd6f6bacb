#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The sweep's speed, its values, and what is read from it.
# shellcheck source=bench/common.sh
. "${0%/*}/common.sh"

sweep=(latency --size 4K..1G/4)

if found MemoryLatency; then
	duel "MemoryLatency's sweep / ours, s" "x >= 7" "${ROUNDS:-3}" \
		"seconds MemoryLatency -test asm -hugepages -iter 1000000" "seconds kaliper ${sweep[*]}"
fi

/usr/bin/time -f %M -o "$SCRATCH/kib" "$BUILD/kaliper" "${sweep[@]}" --mode user \
	-o "$SCRATCH/sweep.json" >/dev/null
echo "73 sizes took $(jq .seconds "$SCRATCH/sweep.json") s"
verdict "memory beyond 1 GiB, MiB" "" "$(($(<"$SCRATCH/kib") / 1024 - 1024))" "x <= 20"
jq -r '.results[0].summaries[0].rows[:2][] | "\(.level) \(.size) \(.os_size)"' "$SCRATCH/sweep.json" |
	while read -r level size os_size; do
		verdict "$level found / reported, B" "$size / $os_size" \
			"$(awk "BEGIN { print $size / $os_size }")" "x > 0.84 && x < 1.2"
	done

read -r ways os_ways < <(kaliper access --pattern set |
	jq -r '.results[0].summaries[0].rows[0] | "\(.ways) \(.os_ways)"')
verdict "L1's ways found / reported" "$ways / $os_ways" "$(awk "BEGIN { print $ways / $os_ways }")" "x == 1"

cycles=$(figure cycles latency --size 16K)
verdict "L1's cycles off a whole number, %" "$cycles" \
	"$(awk "BEGIN { print 100 * ($cycles / int($cycles + 0.5) - 1) }")" "x > -1 && x < 1"

# multichase -H rewrites the system's settings unless they already allow huge pages on request.
thp=/sys/kernel/mm/transparent_hugepage
if found multichase && grep -Eq '\[(always|madvise)]' $thp/enabled &&
	grep -Eq '\[(always|madvise|defer\+madvise)]' $thp/defrag; then
	for size in 16K 256K 8M 256M; do
		[[ $size == 256M ]] && test="x > 0.95 && x < 1.05" || test="x > 0.97 && x < 1.03"
		duel "latency $size / multichase, ns" "$test" 8 "figure ns latency --size $size" \
			"multichase -H -a -n 2 -s 64 -m $size -T $size"
		[[ $size == 256M ]] && test="x <= 1" || test="x <= 0.5"
		ours=$(cut -d' ' -f1 "$SCRATCH/duel" | spread) peers=$(cut -d' ' -f2 "$SCRATCH/duel" | spread)
		verdict "  its spread between runs / the peer's" "$ours% / $peers%" \
			"$(awk "BEGIN { print $ours / $peers }")" "$test"
	done
fi
