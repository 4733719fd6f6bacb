# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The guests' kernels. Each is a cache entry that holds "image", "build" (its KDIR), and
# "drivers", the modules that its guests need. "6.12-rt" and the like are Debian's builds.

HERE=$ROOT/selftests/guest
HOST_ARCH=$(dpkg --print-architecture)
NEWEST_SUITE=trixie
declare -A KERNEL_ARCH=([amd64]=x86_64 [arm64]=arm64 [s390x]=s390)
declare -A TRIPLET=([amd64]=x86_64-linux-gnu [arm64]=aarch64-linux-gnu [s390x]=s390x-linux-gnu)

# The kernels built from source: tinyconfig, and these fragments.
declare -A FRAGMENTS=([debug]="base x86 debug" [clang]="base x86" [bare]="base arm64 bare"
	[16k]="base arm64 pages 16k" [64k]="base arm64 pages 64k")

# kbuild KERNEL ARCH COMMAND...: runs a command that ends in kbuild's arguments, adding those
# that the kernel needs. A kernel that came with a compiler sees its own /usr.
kbuild() {
	local kernel=$1 arch=$2 cc=${TRIPLET[$2]}-gcc enter=()

	shift 2
	[[ ! ${kernel##*/} =~ ^(clang|bare)- ]] || cc=clang
	# shellcheck disable=SC2016 # the inner shell expands these
	[[ ! -x $kernel/usr/bin/make ]] ||
		enter=(unshare -rm sh -c 'mount --bind "$0" /usr && exec "$@"' "$kernel/usr")
	"${enter[@]}" "$@" ARCH="${KERNEL_ARCH[$arch]}" CROSS_COMPILE="${TRIPLET[$arch]}-" \
		CC="$cc" CONFIG_DEBUG_INFO_BTF_MODULES=
}

# Makes Debian's headers work from where they were unpacked.
link_debian_kernel() {
	local kernel=$1 config image

	config=$(echo "$kernel"/usr/src/linux-headers-*/.config)
	image=$(find "$kernel" -type f -name 'vmlinuz*')
	# shellcheck disable=SC2016 # make expands this
	sed -i 's,/usr/src/,$(CURDIR)/../,' "${config%/*}/Makefile"
	ln -sr "${config%/*}" "$kernel/build"
	ln -sr "$image" "$kernel/image"
	mkdir "$kernel/drivers"
}

# Debian builds neither the Versal's DMA driver nor dmatest.
add_board_drivers() {
	local kernel=$1 source=$2 work=$1/dma

	mkdir -p "$work/xilinx"
	cp "$source"/drivers/dma/{dmaengine.h,dmatest.c} "$work"
	cp "$source/drivers/dma/xilinx/zynqmp_dma.c" "$work/xilinx"
	echo 'obj-m := dmatest.o xilinx/zynqmp_dma.o' >"$work/Kbuild"
	quietly kbuild "$kernel" arm64 make -C "$kernel/build" M="$work" modules
	cp "$work"/{dmatest,xilinx/zynqmp_dma}.ko "$kernel/drivers"
	find "$kernel" -name 'bcm2835_wdt.ko*' -path '*/watchdog/*' -exec cp {} "$kernel/drivers" \;
	find "$kernel/drivers" -name '*.xz' -exec unxz {} +
	find "$kernel/usr" -name bcm2837-rpi-3-b.dtb -exec cp {} "$kernel/raspi3b.dtb" \;
}

# shellcheck disable=SC2046 # a list of packages
fetch_debian_kernel() {
	local name=$1 arch=$2 kernel=$3 flavour packages

	# The suite's own series has no number in its metapackages' names.
	flavour=$name-$arch
	flavour=${flavour#6.1-}
	apt_open "$SUITE" "$arch" "$kernel"
	packages=$(apt_closure linux-{image,headers}-"$flavour" | grep -E '^linux-[a-z]+-[0-9]')
	apt_unpack "$kernel" $(grep -v kbuild <<<"$packages")
	apt_close
	apt_open "$SUITE" "$HOST_ARCH" "$kernel"
	apt_unpack "$kernel" "$(grep kbuild <<<"$packages")"
	apt_close
	link_debian_kernel "$kernel"
	[[ $arch != arm64 ]] ||
		add_board_drivers "$kernel" "$("$ROOT/scripts/kernel-source.sh" "${name%-rt}")"
}

open_newest() {
	apt_open "$NEWEST_SUITE" "$@"
	echo "APT::Default-Release \"$NEWEST_SUITE-backports\";" >>"$APT_CONFIG"
}

# This one needs a newer compiler and C library than the host may have.
# shellcheck disable=SC2046 # a list of packages
fetch_newest_kernel() {
	local arch=$1 kernel=$2 packages

	open_newest "$arch" "$kernel"
	packages=$(apt_closure linux-{image,headers}-"$arch" | grep -E '^linux-[a-z]+-[0-9]')
	apt_unpack "$kernel" $(grep -v kbuild <<<"$packages")
	apt_close
	open_newest "$HOST_ARCH" "$kernel"
	apt_unpack "$kernel" $(apt_closure "$(grep kbuild <<<"$packages")" "gcc-${TRIPLET[$arch]/_/-}" \
		bash coreutils dash diffutils findutils gcc grep make mawk pahole sed)
	apt_close
	ln -s mawk "$kernel/usr/bin/awk"
	link_debian_kernel "$kernel"
}

kernel_options() {
	local fragment

	for fragment in ${FRAGMENTS[$1]}; do
		grep CONFIG_ "$HERE/$fragment.config"
	done
}

build_kernel() {
	local name=$1 arch=$2 kernel=$3 config=$3/build/.config source make unmet

	"$ROOT/scripts/packages.sh" kernel
	source=$("$ROOT/scripts/kernel-source.sh")
	make=(kbuild "$kernel" "$arch" nice make -s -j"$(nproc)" -C "$source" O="$kernel/build")
	say "Building the $name kernel, once; this takes minutes."
	quietly "${make[@]}" tinyconfig
	kernel_options "$name" >>"$config"
	quietly "${make[@]}" olddefconfig
	# Kconfig silently drops an option whose dependencies are not met.
	unmet=$(
		kernel_options "$name" | grep ^CONFIG | grep -vxFf "$config" || true
		kernel_options "$name" | sed -n 's/^# \(.*\) is not set/\1=y/p' | grep -xFf "$config" || true
	)
	[[ ! $unmet ]] || die "the $name kernel's configuration is not as asked: $unmet"
	"${make[@]}" all
	ln -sr "$kernel/build/$("${make[@]}" image_name)" "$kernel/image"
	mkdir "$kernel/drivers"
}

# kernel_suits NAME ARCH: whether the ordinary guests of that architecture run on it.
kernel_suits() {
	case $1 in
	bare | 16k | 64k) return 1 ;;
	debug | clang | *-rt) [[ $2 == amd64 ]] ;;
	newest) [[ $2 == "$HOST_ARCH" ]] ;;
	esac
}

# kernel_get NAME ARCH: prints the kernel's directory.
kernel_get() {
	local name=$1 arch=$2 digest

	case $name-$arch in
	debug-amd64 | clang-amd64 | bare-arm64 | 16k-arm64 | 64k-arm64)
		digest=$(kernel_options "$name" | cksum)
		cached "kernel/$name-${digest% *}" build_kernel "$name" "$arch"
		;;
	newest-*) cached "kernel/$name-$arch" fetch_newest_kernel "$arch" ;;
	[0-9]*) cached "kernel/$name-$arch" fetch_debian_kernel "$name" "$arch" ;;
	*) die "there is no kernel '$name' for $arch" ;;
	esac
}
