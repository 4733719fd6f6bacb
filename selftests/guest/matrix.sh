#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: [STEPS=patterns] [GUESTS=patterns] [TESTS=patterns] matrix.sh
# Every kernel and compiler that docs/install.md lists.
# shellcheck source=selftests/guest/lab.sh
. "${0%/*}/lab.sh"
. "$ROOT/selftests/guest/steps.sh"

step_compile() {
	local kernel status=0

	for kernel in {6.1,6.12,6.12-rt,newest,clang}:amd64 {6.1,6.12,newest,bare,16k,64k}:arm64 \
		6.1:s390x; do
		echo "  W=1     ${kernel/:/ }"
		"$HERE/compile.sh" "${kernel%:*}" "${kernel#*:}" || status=1
	done
	return $status
}

# A vendor's kernel has the features of other versions, so its number must decide nothing.
step_backports() {
	! grep -rE 'KERNEL_VERSION|LINUX_VERSION|UTS_RELEASE|KERNELRELEASE|PATCHLEVEL' \
		"$ROOT"/{Kbuild,module,selftests/provider} || die "these test a version, not a feature"
}

step_clang_tool() {
	parallel_make -s -C "$ROOT" tool CC=clang BUILD="$BUILD/clang"
	"$BUILD/clang/kaliper" "${MEASURE[@]}" --mode user | measured user
}

step_abi32() {
	mkdir -p "$WORK/abi32/bin"
	i686-linux-gnu-gcc -static -Wall -Wextra -Werror -D_GNU_SOURCE -I"$ROOT/uapi" \
		-o "$WORK/abi32/bin/example" "$ROOT/selftests/module_abi_example.c"
	OVERLAY=$WORK/abi32 "$HERE/vm.sh" example
}

# The kernel with nothing optional measures what it can, and names what it lacks.
step_bare() {
	export BOARD=versal KERNEL=bare

	"$HERE/vm.sh" "kaliper ${MEASURE[*]}" | measured kernel
	"$HERE/vm.sh" 'kaliper dma --size 4K && ! kaliper latency --size 64M --contiguous yes &&
		! kaliper latency --size 16K --mem pci:0000:00:01.0/bar2 && kaliper info' &>"$WORK/said" ||
		die "$(<"$WORK/said")"
	for feature in CONFIG_{DMA_ENGINE,CONTIG_ALLOC,NUMA,PCI,PERF_EVENTS}; do
		said "$WORK/said" "$feature"
	done
}

step_guests() {
	local kernels=(6.1 6.12 6.12-rt newest clang 16k 64k)

	"$HERE/test.sh" "${KERNEL:-${kernels[@]}}"
}

export WERROR=1
"$ROOT/scripts/packages.sh" matrix
run_steps compile backports clang_tool abi32 bare guests
