# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Throw-away Debian roots, in which packages and modules are installed instead of on the host.

bootstrap() {
	local entry=$1

	"$ROOT/scripts/packages.sh" bootstrap
	say "Making a Debian root, once."
	quietly as_root unshare -m debootstrap --variant=minbase "$SUITE" "$WORK/bootstrap" \
		"$(debian_mirror)"
	as_root rm -f "$WORK"/bootstrap/var/cache/apt/archives/*.deb
	as_root tar -c -C "$WORK/bootstrap" . >"$entry/root.tar"
	as_root rm -rf --one-file-system "$WORK/bootstrap"
}

# root_create PACKAGE...: a minimal Debian with these added, which lasts until the step ends.
root_create() {
	local image

	image=$(cached "root/$SUITE" bootstrap)
	DEBIAN_ROOT=$(mktemp -d -p "$BUILD" root.XXXXXX)
	trap 'as_root rm -rf --one-file-system "$DEBIAN_ROOT"' EXIT
	as_root tar -xf "$image/root.tar" -C "$DEBIAN_ROOT"
	debian_sources "$SUITE" | root_run 'cat >/etc/apt/sources.list'
	apt-config dump Acquire::http Acquire::https | root_run 'cat >/etc/apt/apt.conf.d/proxy'
	# Packages must start no service.
	printf '#!/bin/sh\nexit 101\n' | root_run 'install /dev/stdin /usr/sbin/policy-rc.d'
	as_root cp -L /etc/hosts /etc/resolv.conf "$DEBIAN_ROOT/etc"
	quietly root_run "apt-get update && apt-get install -y --no-install-recommends $*"
}

# root_run SCRIPT: the mounts end with the script, and nothing inside can load a module.
root_run() {
	# shellcheck disable=SC2016 # the inner shell expands these
	as_root unshare -m sh -ec '
		for directory in dev proc sys; do mount --rbind /$directory "$0/$directory"; done
		exec setpriv --bounding-set -sys_module --inh-caps -sys_module chroot "$0" \
			/usr/bin/env -i HOME=/root PATH=/usr/local/bin:/usr/sbin:/usr/bin \
			DEBIAN_FRONTEND=noninteractive bash -o pipefail -ec "$1"' "$DEBIAN_ROOT" "$1"
}

# Makes /root/kaliper a clone, by URL, of this checkout's last commit.
root_clone() {
	git clone -q --bare "file://$ROOT" "$WORK/kaliper.git"
	as_root cp -r "$WORK/kaliper.git" "$DEBIAN_ROOT/srv"
	rm -rf "$WORK/kaliper.git"
	root_run 'git clone -q file:///srv/kaliper.git /root/kaliper'
}
