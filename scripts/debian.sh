# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Debian's packages of any suite and architecture, unpacked into the cache and never installed.

# shellcheck disable=SC2034 # for those who source this
SUITE=bookworm
KEYRING=/usr/share/keyrings/debian-archive-keyring.gpg

configured_mirror() {
	# shellcheck disable=SC2016 # apt expands this
	apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' "Label: $1" | sed -n '1s,/$,,p'
}

# MIRROR, or the one that this machine uses, or else debootstrap's.
debian_mirror() {
	local mirror=${MIRROR:-$(configured_mirror Debian)}

	if [[ ! $mirror ]]; then
		"$ROOT/scripts/packages.sh" bootstrap
		mirror=$(sed -n 's/^DEF_MIRROR="\(.*\)"/\1/p' "$(command -v debootstrap)")
	fi
	echo "${mirror:?found no Debian mirror: set MIRROR}"
}

# debian_sources SUITE: its sources.list.
debian_sources() {
	local mirror security

	mirror=$(debian_mirror)
	security=$(configured_mirror Debian-Security)
	echo "deb [signed-by=$KEYRING] $mirror $1 main"
	echo "deb [signed-by=$KEYRING] $mirror $1-backports main"
	echo "deb [signed-by=$KEYRING] ${security:-$mirror-security} $1-security main"
}

# apt_open SUITE ARCH DIRECTORY: makes apt-get and apt-cache use fresh, private state from here on.
apt_open() {
	local state=$3/.apt

	mkdir -p "$state"/{lists,archives}/partial
	(unset APT_CONFIG && debian_sources "$1") >"$state/sources.list"
	touch "$state/status"
	cat >"$state/config" <<-END
		APT::Architecture "$2";
		APT::Architectures { "$2"; };
		APT::Install-Recommends "false";
		APT::Sandbox::User "$(id -un)";
		Acquire::Languages "none";
		Acquire::Retries "3";
		Dir::Cache "$state";
		Dir::Etc::Parts "$state/parts";
		Dir::Etc::SourceList "$state/sources.list";
		Dir::Etc::SourceParts "-";
		Dir::State::Lists "$state/lists";
		Dir::State::Status "$state/status";
	END
	# Keep the machine's proxy settings, but none of its hooks.
	mkdir -p "$state/parts"
	(unset APT_CONFIG && apt-config dump Acquire::http Acquire::https) >"$state/parts/proxy"
	export APT_CONFIG=$state/config
	quietly apt-get update --error-on=any
}

# apt_unpack DIRECTORY PACKAGE...
apt_unpack() {
	local directory=$1 downloads=${APT_CONFIG%/*}/archives deb

	shift
	say "Downloading into the cache: $*"
	(cd "$downloads" && quietly apt-get download "$@")
	for deb in "$downloads"/*.deb; do
		dpkg-deb --fsys-tarfile "$deb" | tar -x --keep-directory-symlink -C "$directory"
		rm "$deb"
	done
}

# apt_closure PACKAGE...: these and all that they need.
apt_closure() {
	apt-get install --simulate "$@" | awk '$1 == "Inst" { print $2 }'
}

apt_close() {
	rm -r "${APT_CONFIG%/*}"
	unset APT_CONFIG
}
