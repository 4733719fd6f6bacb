# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2153 # lab.sh sets the capitals
# Builds the tool, the tests and the modules for a guest, and lays out its root.

# Busybox, and for a foreign architecture the libraries to build against.
# shellcheck disable=SC2046 # a list of packages
fetch_userland() {
	local arch=$1 root=$2 link

	mkdir -p "$root"/usr/{bin,lib}
	ln -s usr/bin usr/lib "$root"
	apt_open "$SUITE" "$arch" "$root"
	apt_unpack "$root" busybox-static
	[[ $arch == "$HOST_ARCH" ]] ||
		apt_unpack "$root" $(apt_closure lib{hwloc,jansson,smartcols,kmod}-dev | grep -E '^(lib|zlib|linux)')
	apt_close
	find "$root/usr/lib" -lname '/*' | while read -r link; do
		ln -srfn "$root$(readlink "$link")" "$link"
	done
}

userland_get() {
	cached "userland/$1" fetch_userland "$1"
}

# arch_make ARCH ARGUMENT...: make, set up to compile for the architecture.
arch_make() {
	local arch=$1 triplet=${TRIPLET[$1]} root

	shift
	if [[ $arch == "$HOST_ARCH" ]]; then
		parallel_make BUILD="$BUILD" "$@"
		return
	fi
	root=$(userland_get "$arch")
	PKG_CONFIG_SYSROOT_DIR=$root PKG_CONFIG_LIBDIR=$root/usr/lib/$triplet/pkgconfig \
		parallel_make BUILD="$BUILD/$arch" CROSS_COMPILE="$triplet-" PKG_CONFIG=pkg-config \
		CC="$triplet-gcc --sysroot=$root" "$@"
}

# stage_tests DIRECTORY ARCH TESTS [MAKE ARGUMENT...]: an installed kselftest tree.
stage_tests() {
	local tree=$1 arch=$2 tests=$3

	shift 3
	arch_make "$arch" -s -C "$ROOT/selftests" install_tree INSTALL_PATH="$tree/kaliper" \
		TESTS="$tests" KDIR= "$@" >&2
}

# module_get KERNEL ARCH [DIRECTORY [KBUILD ARGUMENT...]]: builds a module, and prints its path.
module_get() {
	local kernel=$1 arch=$2 directory=${3:-.} output=$BUILD/kbuild-${1##*/}

	kbuild "$kernel" "$arch" "$ROOT/scripts/build-module.sh" "$kernel/build" "$output" \
		"$directory" "${@:4}"
	echo "$output/$directory"/*.ko
}

# stage_libraries GUEST ARCH FILE...: copies in what the files need, and what that needs.
stage_libraries() {
	local guest=$1 arch=$2 triplet=${TRIPLET[$2]} root='' library found

	shift 2
	[[ $arch == "$HOST_ARCH" ]] || root=$(userland_get "$arch")
	for library in libgcc_s.so.1 $(readelf -d "$@" 2>/dev/null |
		sed -n 's/.*(NEEDED).*\[\(.*\)\]/\1/p' | sort -u); do
		[[ ! -e $guest/lib/$library ]] || continue
		# The compiler's own C library comes first, as it did when linking.
		for found in {"/usr/$triplet/lib","$root"{,/usr}"/lib/$triplet"}"/$library"; do
			[[ ! -e $found ]] || break
		done
		cp "$found" "$guest/lib"
		stage_libraries "$guest" "$arch" "$found"
	done
}

# stage_guest GUEST KERNEL ARCH TESTS
stage_guest() {
	local guest=$1 kernel=$2 arch=$3 tests=$4 home=$1/kselftest/kaliper userland module

	userland=$(userland_get "$arch")
	mkdir -p "$guest"/{bin,dev,etc,lib,proc,sys,usr/bin}
	mkdir -m 1777 "$guest/tmp"
	ln -s lib "$guest/lib64"
	cp "$userland/bin/busybox" "$guest/bin"
	cp "$HERE/init" "$guest"

	stage_tests "$guest/kselftest" "$arch" "$tests"
	module=$(module_get "$kernel" "$arch")
	cp "$module" "$kernel"/drivers/* "$home"
	if [[ $arch == amd64 ]]; then
		module=$(module_get "$kernel" "$arch" selftests/provider)
		cp "$module" "$home"
	fi
	stage_libraries "$guest" "$arch" "$home"/*
}
