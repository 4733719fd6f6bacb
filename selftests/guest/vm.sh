#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: [BOARD=guest] [KERNEL=name] [TESTS=patterns] vm.sh COMMAND
# Runs a shell command in a guest that has the module loaded, and exits with its status, or with
# 125 if the guest itself went wrong.
# shellcheck source=selftests/guest/lab.sh
. "${0%/*}/lab.sh"

guest_select "${BOARD:-x86}"
[[ ${GUEST[board]} != host ]] || die "'$BOARD' is not a guest"
guest_run "$(tests_matching '*' "${TESTS:-}")" "${1:?give a command}"
if [[ -s $WORK/faults ]]; then
	say "$(<"$WORK/faults"); see ${GUEST[log]}.console"
	exit 125
fi
exit "$(<"$WORK/status")"
