#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: deb.sh TARBALL
# Builds the Debian packages into deb/, beside the tarball.
# shellcheck source=scripts/common.sh
. "${0%/*}/common.sh"

"$ROOT/scripts/packages.sh" tool deb
output=$(realpath "${1%/*}")/deb
rm -rf "$output"
mkdir -p "$output/source"
tar -xf "$1" --strip-components=1 -C "$output/source"
cd "$output/source"

# Written here so that VERSION stays the only place for the version.
cat >debian/changelog <<END
kaliper ($(<VERSION)) unstable; urgency=medium

  * Build version $(<VERSION).

 -- $(sed -n 's/^Maintainer: //p' debian/control)  $(date -R -d "@${SOURCE_DATE_EPOCH:-$EPOCHSECONDS}")
END
quietly env -u BUILD -u DESTDIR dpkg-buildpackage --build=binary --no-sign
rm -rf "$output/source"
ls "$output"/*.deb
