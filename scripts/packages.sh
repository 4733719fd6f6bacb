#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: packages.sh GROUP...
# Installs whatever the groups need and this machine lacks, and says so.
# shellcheck source=scripts/common.sh
. "${0%/*}/common.sh"

declare -A DEBIAN=(
	[tool]="gcc make libc6-dev pkg-config libhwloc-dev libjansson-dev libsmartcols-dev libkmod-dev"
	[fetch]="debian-archive-keyring xz-utils"
	[guests]="qemu-system-x86 qemu-system-arm gcc-aarch64-linux-gnu libc6-dev-arm64-cross cpio rsync
		device-tree-compiler kmod libelf-dev libssl-dev jq"
	[host]="bash-completion clang fish groff-base libclang-rt-dev locales-all zsh"
	[browser]="chromium"
	[kernel]="bc bison flex libelf-dev libssl-dev"
	[lint]="clang-format clang-tidy shellcheck sparse perl"
	[matrix]="clang gcc-i686-linux-gnu libc6-dev-i386-cross gcc-s390x-linux-gnu"
	[bootstrap]="debootstrap"
	[deb]="build-essential debhelper dh-dkms fakeroot lintian"
	[dkms]="dkms"
	[bench]="likwid libck-dev jq time"
)

# Elsewhere only the tool's needs are known: the guests are made with Debian's tools.
declare -A TOOL_NEEDS=(
	[dnf]="gcc make pkgconf hwloc-devel jansson-devel libsmartcols-devel kmod-devel"
	[zypper]="gcc make pkgconf hwloc-devel libjansson-devel libsmartcols-devel libkmod-devel"
	[pacman]="gcc make pkgconf hwloc jansson util-linux-libs kmod"
)

installed() {
	[[ $(dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null) =~ (^|$'\n')installed ]]
}

apt_get() {
	quietly as_root env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=600 "$@"
}

apt_install() {
	local package missing=()

	for package; do
		installed "$package" || missing+=("$package")
	done
	((${#missing[@]})) || return 0
	say "Installing: ${missing[*]}"
	# One stale source must not stop an install from the others.
	apt_get update || true
	apt_get install -y --no-install-recommends "${missing[@]}" ||
		die "could not install: ${missing[*]}"
}

# The running kernel's headers, where it takes modules and the distribution has them.
headers() {
	local release

	release=$(uname -r)
	[[ -e /proc/modules && ! -d /lib/modules/$release/build ]] || return 0
	if apt-cache show "linux-headers-$release" &>/dev/null; then
		apt_install "linux-headers-$release"
	else
		say "To build the module, install the headers of Linux $release."
	fi
}

other_tool() {
	local manager

	command -v cc >/dev/null && pkg-config hwloc jansson smartcols libkmod && return
	for manager in "${!TOOL_NEEDS[@]}"; do
		command -v "$manager" >/dev/null || continue
		say "Installing: ${TOOL_NEEDS[$manager]}"
		# shellcheck disable=SC2086 # a list of words
		case $manager in
		pacman) as_root pacman -S --needed --noconfirm ${TOOL_NEEDS[$manager]} ;;
		*) as_root "$manager" install -y ${TOOL_NEEDS[$manager]} ;;
		esac >&2
		return
	done
	die "install a C compiler, pkg-config, and the headers of hwloc, Jansson, libsmartcols and libkmod"
}

wanted=()
for group; do
	if [[ $group == headers ]]; then
		continue
	elif command -v dpkg-query >/dev/null; then
		read -rd '' -a names <<<"${DEBIAN[$group]:?no such group}" || true
		wanted+=("${names[@]}")
	elif [[ $group == tool ]]; then
		other_tool
	else
		say "This needs what Debian calls: $(xargs <<<"${DEBIAN[$group]}")"
	fi
done
apt_install "${wanted[@]}"
[[ " $* " != *" headers "* ]] || headers
