#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: [STEPS=patterns] test.sh
# Every way to install kaliper, and to take it away again.
# shellcheck source=selftests/guest/lab.sh
. "${0%/*}/../guest/lab.sh"
. "$ROOT/selftests/guest/steps.sh"
. "$ROOT/selftests/install/root.sh"

VERSION=$(<"$ROOT/VERSION")

top_make() {
	quietly parallel_make -C "$ROOT" BUILD="$BUILD" "$@"
}

kernel_release() {
	local kernel

	kernel=$(kernel_get "$1" amd64)
	sed -n 's/.*UTS_RELEASE "\(.*\)"/\1/p' "$kernel/build/include/generated/utsrelease.h"
}

# From the tarball, so that this also shows that it is whole.
step_prefix() {
	local tree=$WORK/kaliper-$VERSION where=(PREFIX=/opt/k DESTDIR="$WORK/dest")

	top_make dist
	tar -xf "$BUILD/kaliper-$VERSION.tar.gz" -C "$WORK"
	quietly parallel_make -C "$tree" BUILD=build install "${where[@]}"
	"$WORK/dest/opt/k/bin/kaliper" --version | grep -F "$VERSION"
	(($(find "$WORK/dest" -type f -size +0 | wc -l) == 6)) || die "expected six installed files"
	quietly make -C "$tree" uninstall "${where[@]}"
	! find "$WORK/dest" -type f | grep . || die "uninstall left these"
}

step_cross() {
	quietly arch_make arm64 -C "$ROOT" install DESTDIR="$WORK/cross"
	readelf -h "$WORK/cross/usr/local/bin/kaliper" | grep AArch64
	said "$WORK/cross/usr/local/share/man/man1/kaliper.1" latency
}

step_kselftest() {
	top_make -C selftests install INSTALL_PATH="$WORK/kselftest" TESTS='tool_*' KDIR=
	cd "$WORK/kselftest"
	[[ -s config && -s settings ]]
	for test in tool_*; do
		quietly "${NO_MODULES[@]}" "./$test"
	done
}

# Judged by CPU time, which other load does not stretch.
step_build_time() {
	local kernel TIMEFORMAT='%R %U %S'

	kernel=$(kernel_get "$DEFAULT_KERNEL" "$HOST_ARCH")
	{ time BUILD=$WORK/timed quietly module_get "$kernel" "$HOST_ARCH"; } 2>"$WORK/time"
	awk '{ print "The module built in " $1 " s, with " $2 + $3 " s of CPU time."
		exit $2 + $3 >= 2 * 60 }' "$WORK/time"
}

step_signature() {
	local arguments

	for arguments in module.sig_enforce=1 lockdown=integrity; do
		KERNEL_ARGS="load=no $arguments" "$HERE/vm.sh" "kaliper ${MEASURE[*]}" \
			>"$WORK/result" 2>"$WORK/said" || die "$(<"$WORK/said")"
		measured user <"$WORK/result"
		said "$WORK/said" '^kaliper: .*sign'
	done
}

# boot_installed KERNEL PROGRAM: the root's tool finds the root's module by name, and measures.
boot_installed() {
	local overlay=$WORK/installed release

	release=$(kernel_release "$1")
	rm -rf "$overlay"
	mkdir "$overlay"
	root_run "cd / && tar -c $2 lib/modules/$release/{updates,modules.*}" | tar -x -C "$overlay"
	OVERLAY=$overlay KERNEL=$1 KERNEL_ARGS=load=no "$HERE/vm.sh" \
		"cd / && rm -r /kselftest && /$2 ${MEASURE[*]}" | measured kernel
}

root_has_no_kaliper() {
	local left

	left=$(root_run 'find /usr /etc /var/lib/dkms -iname "*kaliper*"')
	[[ ! $left ]] || die "these were left: $left"
}

step_dkms() {
	local old new

	old=$(kernel_release 6.1) new=$(kernel_release 6.12)
	root_create git make "linux-headers-$old" "linux-headers-$new"
	root_clone
	quietly root_run "cd /root/kaliper && scripts/packages.sh tool && make install &&
		make dkms-install KERNELS='$old $new'"
	boot_installed 6.1 usr/local/bin/kaliper
	boot_installed 6.12 usr/local/bin/kaliper
	quietly root_run 'cd /root/kaliper && make uninstall dkms-uninstall'
	root_has_no_kaliper
	quietly root_run "git clone -q /srv/kaliper.git /root/plain && dkms add /root/plain &&
		dkms build kaliper/$VERSION -k $new"
}

step_deb() {
	top_make deb
	lintian --fail-on error "$BUILD"/deb/*.changes
	root_create "linux-headers-$(kernel_release 6.12)"
	as_root cp "$BUILD"/deb/kaliper{,-dkms}_*.deb "$DEBIAN_ROOT/tmp"
	quietly root_run 'apt-get install -y --no-install-recommends /tmp/*.deb'
	root_run "kaliper ${MEASURE[*]} --mode user" | measured user
	boot_installed 6.12 usr/bin/kaliper
	quietly root_run 'apt-get purge -y kaliper kaliper-dkms'
	root_has_no_kaliper
}

step_fresh_run() {
	root_create git make
	root_clone
	root_run "make -sC /root/kaliper run ARGS='${MEASURE[*]} --mode user'" | measured user
}

step_fresh_test() {
	root_create git make
	root_clone
	root_run "make -sC /root/kaliper test GUESTS='${GUESTS:-}' TESTS='${TESTS:-}'"
}

run_steps prefix cross kselftest build_time signature dkms deb fresh_run fresh_test
