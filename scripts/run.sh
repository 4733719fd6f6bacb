#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: run.sh TOOL [ARGUMENT...]
# Runs the tool, as root if there is a module for it to load and sudo agrees.
# shellcheck source=scripts/common.sh
. "${0%/*}/common.sh"

if ((EUID)) && [[ -e ${1%/*}/kaliper.ko && -e /proc/modules ]] && command -v sudo >/dev/null; then
	say "Loading the module takes root."
	sudo true && exec sudo "$@"
fi
exec "$@"
