#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Streaming against the best kernel of likwid-bench, and latency under load against multiload.
# shellcheck source=bench/common.sh
. "${0%/*}/common.sh"

declare -A family=([read]=load [write]=store [copy]=copy)
isa=$(figure isa bandwidth --op read --size 16K --method vector | tr -d '"')
declare -A suffixes=([avx512]='_avx512 _mem_avx512 _avx _mem_avx' [avx2]='_avx _mem_avx _mem'
	[sse2]='_sse _mem_sse _mem')

# likwid KERNEL BYTES CPUS: GB/s with a copied byte counted once. About 8 GB are moved.
likwid() {
	likwid-bench -t "$1" -w "N:${2}B:$3" -i $((8 * 2 ** 30 / $2)) 2>/dev/null |
		awk -v kernel="$1" '/^MByte\/s/ { print $2 / (kernel ~ /^copy/ ? 2000 : 1000) }'
}

# best_kernel OP BYTES CPUS
best_kernel() {
	for suffix in '' ${suffixes[$isa]:-}; do
		if likwid-bench -a | grep -c "^${family[$1]}$suffix " >/dev/null; then
			echo "$(likwid "${family[$1]}$suffix" "$2" "$3") ${family[$1]}$suffix"
		fi
	done | sort -gr | awk 'NR == 1 { print $2 }'
}

for cpus in ${CPUS:-1 2}; do
	for op in ${OPS:-read write copy}; do
		for size in ${SIZES:-16K 256K 8M 512M}; do
			bytes=$(numfmt --from=iec "$size")
			kernel=$(best_kernel "$op" "$bytes" "$cpus")
			duel "$op $size x$cpus / $kernel" "x >= 0.98" 3 \
				"figure gb_s bandwidth --op $op --size $size --cpus 0-$((cpus - 1))" \
				"likwid $kernel $bytes $cpus"
		done
	done
done

# A core loads and stores whole vectors, so its limit is a whole number of them in a cycle.
for op in read write copy; do
	per_cycle=$(figure 'cycles | 64 / .' bandwidth --op $op --size 16K)
	limit=$(awk "BEGIN { print int($per_cycle / 16 + 0.9) * 16 }")
	verdict "$op 16K / L1's limit, B/cycle" "$(printf '%.4g / %d' "$per_cycle" "$limit")" \
		"$(awk "BEGIN { print $per_cycle / $limit }")" "x >= 0.97"
done

verdict "12-point loaded latency, s" "" "$(seconds kaliper loaded)" "x < 4"
if found multiload; then
	duel "multiload's one point / our 12, s" "x > 1" 1 \
		"seconds multiload -s 64 -n 5 -t 2 -m 256M -c chaseload -l stream-sum" \
		"seconds kaliper loaded"
fi
