#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: [GUESTS=patterns] [TESTS=patterns] test.sh [KERNEL...]
# Runs the table of guests on each kernel. The host's lines go with the default kernel.
# shellcheck source=selftests/guest/lab.sh
. "${0%/*}/lab.sh"

TALLY=$WORK/tally

# verdict PLACE TESTS GUEST
verdict() {
	# mawk holds back a pipe's lines unless told.
	local awk=(awk)

	[[ $(realpath "$(command -v awk)") != *mawk ]] || awk+=(-W interactive)
	tee "${GUEST[log]}.tap" | "${awk[@]}" -f "$HERE/verdict.awk" -v tally="$TALLY" -v place="$1" \
		-v programs="$(wc -w <<<"$2")" -v guest="$3" -v verbose="${V:-}"
}

run_on_host() {
	local tests=$1 tree=$WORK/${GUEST[name]} variables

	"$ROOT/scripts/packages.sh" host
	read -ra variables <<<"${GUEST[arguments]}"
	((!${#variables[@]})) || variables+=(BUILD="$BUILD/${GUEST[name]}")
	stage_tests "$tree" "$HOST_ARCH" "$tests" "${variables[@]}"
	if grep -q '\.sh$' "$tree/kselftest-list.txt"; then
		# Ubuntu has Chromium only as a snap, and there its test skips.
		[[ $tests != *report_browser* || ! $(configured_mirror Debian) ]] ||
			"$ROOT/scripts/packages.sh" browser
		KALIPER_MODULE=$(kernel_get "$DEFAULT_KERNEL" "$HOST_ARCH")
		KALIPER_MODULE=$(module_get "$KALIPER_MODULE" "$HOST_ARCH")
	fi
	# The runner preloads stdbuf's library, which would otherwise upset AddressSanitizer.
	KALIPER=$tree/kaliper/kaliper KALIPER_MODULE=${KALIPER_MODULE:-} KALIPER_VM=$HERE/vm.sh \
		ASAN_OPTIONS=verify_asan_link_order=0 "${NO_MODULES[@]}" env -u TESTS \
		"$tree/run_kselftest.sh" 2>&1 | verdict "${GUEST[name]}" "$tests" ''
}

run_in_guest() {
	local place="${GUEST[name]} ${GUEST[kernel]}"

	guest_run "$1" '/kselftest/run_kselftest.sh 2>&1' | verdict "$place" "$1" 1
	sed "s,^,failed $place: ," "$WORK/faults" >>"$TALLY"
}

selected() {
	matches "${GUEST[name]}" "${GUESTS:-*}" || return
	if [[ ${GUEST[board]} == host ]]; then
		[[ $KERNEL == "$DEFAULT_KERNEL" ]]
	elif [[ ${GUEST[pinned]} ]]; then
		[[ $KERNEL == "${GUEST[pinned]}" ]]
	else
		kernel_suits "$KERNEL" "${GUEST[arch]}"
	fi
}

(($#)) || set -- "${KERNEL:-$DEFAULT_KERNEL}"
touch "$TALLY"
for KERNEL; do
	for name in $(guest_table | cut -d'|' -f1); do
		guest_select "$name"
		selected || continue
		tests=$(tests_matching "${GUEST[tests]}" "${TESTS:-*}")
		[[ $tests ]] || continue
		if [[ ${GUEST[board]} == host ]]; then run_on_host "$tests"; else run_in_guest "$tests"; fi
	done
done

[[ -s $TALLY ]] || die "no test matches"
! grep '^failed' "$TALLY" || echo "The logs are in $LOGS."
awk '{ n[$1]++ } END {
	printf "%d passed, %d failed, %d skipped\n", n["passed"], n["failed"], n["skipped"]
	exit n["failed"] > 0
}' "$TALLY"
