#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: build-module.sh KDIR OUTPUT [KBUILD ARGUMENT...]
# Builds OUTPUT/kaliper.ko. Before Linux 6.13 kbuild writes objects beside their sources, so
# it works on a tree of links.
# shellcheck source=scripts/common.sh
. "${0%/*}/common.sh"

kdir=$1 output=$(realpath -m "$2")
shift 2
[[ -e $kdir/Makefile ]] || die "no kernel headers in $kdir: install them, or set KDIR"

mkdir -p "$output"
find "$output" -xtype l -delete
cp -rsf "$ROOT"/{Kbuild,VERSION,module,uapi} "$output"
parallel_make -s -C "$kdir" M="$output" ${WERROR:+W=1 KCFLAGS=-Werror} "$@" modules >&2
