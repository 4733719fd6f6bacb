#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: dist.sh NAME.tar.gz
# Packs the files that git tracks, as they are now; outside git, all that was not built.
# shellcheck source=scripts/common.sh
. "${0%/*}/common.sh"

sources() {
	if [[ -e .git ]]; then
		git ls-files -z
	else
		find . \( -samefile "${tarball%/*}" -o -name .cache -o -name build -o -name '*.ko' \) \
			-prune -o ! -type d -printf '%P\0' | sort -z
	fi
}

tarball=$(realpath -m "$1")
mkdir -p "${tarball%/*}"
cd "$ROOT"
sources | tar -czf "$tarball" --owner=0 --group=0 --numeric-owner --mode=go=rX \
	--transform="s,^,$(basename "$tarball" .tar.gz)/,S" --null --files-from=-
