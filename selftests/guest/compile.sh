#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: compile.sh KERNEL ARCH [KBUILD ARGUMENT...]
# Compiles the modules for one of the guests' kernels, at W=1. Any warning fails.
# shellcheck source=selftests/guest/lab.sh
. "${0%/*}/lab.sh"

export WERROR=1
kernel=$(kernel_get "$1" "$2")
module_get "$kernel" "$2" . "${@:3}" >/dev/null
[[ $2 != amd64 ]] || module_get "$kernel" "$2" selftests/provider "${@:3}" >/dev/null
