# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Brings the parts of the harness together, and reads the table of guests.
# shellcheck source=scripts/common.sh
. "${BASH_SOURCE[0]%/*}/../../scripts/common.sh"
command -v dpkg >/dev/null || die "the guests are made with apt and dpkg, on Debian or Ubuntu"
"$ROOT/scripts/packages.sh" tool fetch guests
. "$ROOT/scripts/debian.sh"
. "$ROOT/selftests/guest/kernel.sh"
. "$ROOT/selftests/guest/stage.sh"
. "$ROOT/selftests/guest/boot.sh"

DEFAULT_KERNEL=6.12
LOGS=$BUILD/logs
mkdir -p "$LOGS"
WORK=$(mktemp -d)
trap 'rm -rf "$WORK"' EXIT
declare -A GUEST BOARD_ARCH=([x86]=amd64 [versal]=arm64 [raspi3b]=arm64 [virt]=arm64
	[host]=$HOST_ARCH)

# Whatever a command run under this tries, no module gets loaded on the host.
NO_MODULES=()
# shellcheck disable=SC2034 # for those who source this
((EUID)) || NO_MODULES=(setpriv --bounding-set -sys_module --inh-caps -sys_module)

guest_table() {
	sed -e :a -e '/\\$/{N;s/\\\n//;ba}' -e '/^#/d;/^$/d;s/\s*|\s*/|/g' "$HERE/guests"
}

# guest_select NAME: fills GUEST from the table.
guest_select() {
	local line board kernel tests arguments qemu

	line=$(guest_table | grep "^$1|") ||
		die "there is no guest '$1', only: $(guest_table | cut -d'|' -f1 | xargs)"
	IFS='|' read -r _ board kernel tests arguments qemu <<<"$line"
	GUEST=([name]=$1 [board]=$board [arch]=${BOARD_ARCH[$board]} [pinned]=$kernel
		[kernel]=${kernel:-${KERNEL:-$DEFAULT_KERNEL}} [tests]=$tests
		[arguments]="$arguments ${KERNEL_ARGS:-}"
		[qemu]="${qemu//\$CARD/${CARD:-$WORK/card}} ${QEMU_ARGS:-}")
	GUEST[log]=$LOGS/$1-${GUEST[kernel]}
	[[ $board != host ]] || GUEST[log]=$LOGS/$1
}

# matches FILE PATTERNS: a pattern may leave out the file's extension.
matches() {
	local patterns pattern

	read -ra patterns <<<"$2"
	for pattern in "${patterns[@]}"; do
		# shellcheck disable=SC2053 # it is a pattern
		[[ $1 != $pattern && ${1%.*} != $pattern ]] || return 0
	done
	return 1
}

# tests_matching PATTERNS PATTERNS: the names of the tests that match both.
tests_matching() {
	local file

	for file in "$ROOT"/selftests/*.{c,sh}; do
		file=${file##*/}
		if matches "$file" "$1" && matches "$file" "$2"; then
			printf '%s ' "${file%.*}"
		fi
	done
}

# guest_run TESTS COMMAND: boots the selected guest, with those tests built, to run the command.
guest_run() {
	local guest=$WORK/root kernel qemu

	kernel=$(kernel_get "${GUEST[kernel]}" "${GUEST[arch]}")
	rm -rf "$guest"
	stage_guest "$guest" "$kernel" "${GUEST[arch]}" "$1"
	[[ ! ${OVERLAY:-} ]] || cp -a "$OVERLAY/." "$guest"
	printf '%s\n' "$2" >"$guest/command"
	read -ra qemu <<<"${GUEST[qemu]}"
	boot "${GUEST[board]}" "$kernel" "$guest" "${GUEST[log]}.console" "${GUEST[arguments]}" \
		"${qemu[@]}"
}
