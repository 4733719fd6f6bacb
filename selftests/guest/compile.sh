#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: compile.sh KERNEL ARCH [KBUILD ARGUMENT...]
# Compiles the modules afresh for one of the guests' kernels, at W=1. Any warning fails.
# shellcheck source=selftests/guest/lab.sh
. "${0%/*}/lab.sh"

kernel=$(kernel_get "$1" "$2")
for directory in . selftests/provider; do
	[[ $directory == . || $1 != bare && -e $ROOT/$directory/Kbuild ]] || continue
	kbuild "$kernel" "$2" "$ROOT/scripts/build-module.sh" "$kernel/build" "$WORK" $directory \
		W=1 "${@:3}" || echo "error: the build failed"
done 2>&1 | sed "s,$WORK/,," | tee "$WORK/said" >&2
! grep -Eiq 'warning|error' "$WORK/said"
