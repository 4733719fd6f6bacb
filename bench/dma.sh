#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Transfers of 4 KiB a second on one zynqmp_dma channel, against the kernel's dmatest, turn about in
# one guest. The engine is emulated, so this compares software overhead and nothing else.
# shellcheck source=bench/common.sh
. "${0%/*}/common.sh"

# Each round prints dmatest's rate, and then kaliper's at each depth.
read -rd '' rounds <<-'GUEST' || true
	set -e -o pipefail
	for round in 1 2 3 4 5 6 7; do
		insmod dmatest.ko noverify=1 norandom=1 test_buf_size=4096 iterations=3000 \
			channel=dma0chan0 run=1
		# Its own wait returns early if the thread has not started yet.
		while sleep 0.3 && ! dmesg | grep summary >/dev/null; do :; done
		rmmod dmatest
		peer=$(dmesg -c | grep -o 'summary 3000 tests, 0 failures [0-9.]*')
		kaliper dma --mode kernel --engine dma0chan0 --size 4K --depth 1,32 --wait sleep \
			--format csv | awk -F, -v rates="${peer##* }" '
			NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
			{ rates = rates " " 1e9 / $at["ns"] }
			END { print rates }'
	done
GUEST
BUILD=$BUILD BOARD=versal selftests/guest/vm.sh "$rounds" >"$SCRATCH/rates"

over_rounds() {
	awk "{ print $1 }" "$SCRATCH/rates" | median
}

# compare DEPTH COLUMN TEST
compare() {
	verdict "dma 4K depth $1 / dmatest, emulated" \
		"$(printf '%.0f / %.0f' "$(over_rounds "\$$2")" "$(over_rounds "\$1")")" \
		"$(over_rounds "\$$2 / \$1")" "$3"
}

compare 1 2 "x >= 1"
compare 32 3 "x >= 2"
