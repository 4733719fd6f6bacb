#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: build-module.sh KDIR OUTPUT DIRECTORY [KBUILD ARGUMENT...]
# Builds the module whose Kbuild is in DIRECTORY, into OUTPUT/DIRECTORY. Before Linux 6.13 kbuild
# writes objects beside their sources, so it works on a tree of links.
# shellcheck source=scripts/common.sh
. "${0%/*}/common.sh"

kdir=$1 output=$(realpath -m "$2") directory=$3
shift 3
[[ -e $kdir/Makefile ]] || die "no kernel headers in $kdir: install them, or set KDIR"

mkdir -p "$output"
find "$output" -xtype l -delete
for part in Kbuild VERSION module uapi "$directory"; do
	[[ $part != . ]] || continue
	mkdir -p "$output/$(dirname "$part")"
	cp -rsfT "$ROOT/$part" "$output/$part"
done
parallel_make -s -C "$kdir" M="$(realpath "$output/$directory")" ${WERROR:+W=1} "$@" modules 2>&1 |
	sed -u "s,$output/,," | tee "$output/log" >&2 || failed=1

# Not -Werror, which would miss sparse, objtool and modpost. Nothing that warned may stay built.
if [[ ${WERROR:-} ]] && grep -Eiq 'warning:|error:' "$output/log"; then
	find "$output/$directory" -name '*.o' -delete
	failed=1
fi
exit "${failed:-0}"
