# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What every script starts from. Sourced, never run.
set -euo pipefail
shopt -s inherit_errexit nullglob

ROOT=$(realpath "${BASH_SOURCE[0]%/*}/..")
CACHE=$(realpath -m "${CACHE:-$ROOT/.cache}")
BUILD=$(realpath -m "${BUILD:-$ROOT/build}")
export CACHE PATH=$PATH:/usr/sbin:/sbin

# The builds that a script starts are its own, whichever make started the script.
unset MAKEFLAGS MAKELEVEL MFLAGS MAKEOVERRIDES

say() {
	echo "$*" >&2
}

die() {
	say "${0##*/}: $*"
	exit 1
}

as_root() {
	if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

parallel_make() {
	make --no-print-directory -j"$(nproc)" "$@"
}

# quietly COMMAND...: shows the command's output only if it fails.
quietly() {
	local output status

	output=$("$@" 2>&1) && return
	status=$?
	say "$output"
	return $status
}

# cached NAME COMMAND...: prints the path of the cache entry NAME, first filling it with
# "COMMAND... DIRECTORY" if need be. Checkouts may share a cache, and may be interrupted.
cached() {
	local entry=$CACHE/$1

	shift
	if [[ ! -e $entry/.complete ]]; then
		mkdir -p "${entry%/*}"
		(
			flock 6
			[[ -e $entry/.complete ]] && exit
			rm -rf "$entry"
			mkdir "$entry"
			"$@" "$entry" >&2
			touch "$entry/.complete"
		) 6>"$entry.lock"
	fi
	echo "$entry"
}
