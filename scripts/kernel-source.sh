#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: kernel-source.sh [SERIES]
# Prints the path of a kernel source tree, from Debian's source package.
# shellcheck source=scripts/common.sh
. "${0%/*}/common.sh"
. "$ROOT/scripts/debian.sh"

unpack_source() {
	local package=linux-source-$1 tree=$2

	"$ROOT/scripts/packages.sh" fetch
	apt_open "$SUITE" amd64 "$tree"
	apt_unpack "$tree/.apt" "$package"
	xz -T0 -dc "$tree/.apt/usr/src/$package.tar.xz" | tar -x --strip-components=1 -C "$tree"
	apt_close
}

series=${1:-6.12}
cached "source/$series" unpack_source "$series"
