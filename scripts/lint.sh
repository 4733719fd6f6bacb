#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Usage: make lint [FILES=...], make format [FILES=...]
# shellcheck source=scripts/common.sh
. "${0%/*}/common.sh"
cd "$ROOT"

# each PATTERN BATCH COMMAND...: runs the command over the files that match, on every CPU.
each() {
	local pattern=$1 batch=$2

	shift 2
	{ grep -E "$pattern" <<<"$files" || true; } | xargs -r -n "$batch" -P "$(nproc)" "$@"
}

# Prints the file's findings together, without clang's count of those in system headers.
# shellcheck disable=SC2317 # xargs calls it
tidy() {
	local findings

	findings=$(eval "clang-tidy --quiet $1 -- $LINT_FLAGS -Iselftests/lib \
		-isystem $KSRC/tools/testing/selftests" 2>&1) && return
	grep -v ' generated\.$' <<<"$findings"
	return 1
}

check() {
	echo "  LINT    $1"
	shift
	each "$@" || failed=1
}

"$ROOT/scripts/packages.sh" tool lint
mode=lint
[[ ${1:-} != --format ]] || { mode=format && shift; }
(($#)) || set -- .ci bench* module* scripts selftests uapi* user
files=$(realpath --relative-to=. "$@" | xargs -I{} find {} -type f | sort)

if [[ $mode == format ]]; then
	each '\.[ch]$' 20 clang-format -i
	exit
fi

export KSRC=${KSRC:-$(scripts/kernel-source.sh)}
export -f tidy
failed=0
check clang-format '\.[ch]$' 20 clang-format --dry-run --Werror
# These build assembly and tables from macros, or define what the kernel's own headers do.
macros='^(module/engine/arch/.*|module/probes/list|module/compat|user/platform/platform)\.[ch]$'
checkpatch=("$KSRC/scripts/checkpatch.pl" --no-tree --file)
files=$(grep -Ev "$macros" <<<"$files" || true) check checkpatch '\.[ch]$' 10 "${checkpatch[@]}"
check 'checkpatch, on macros' "$macros" 10 "${checkpatch[@]}" --ignore \
	COMPLEX_MACRO,MACRO_ARG_UNUSED,SPACING,BRACKET_SPACE,TRAILING_SEMICOLON,MEMORY_BARRIER
check shellcheck '\.sh$|^\.ci/run$|/init$' 50 shellcheck --external-sources
if grep -Eq '^(module|uapi|selftests/provider)/' <<<"$files"; then
	for arch in amd64 arm64; do
		echo "  LINT    sparse and W=1, $arch"
		selftests/guest/compile.sh 6.12 $arch C=2 || failed=1
	done
fi
# The rest leaves out what only kbuild can compile.
files=$(grep -Ev '^(module/[^/]*|selftests/provider/.*|module/engine/arch/(arm64|generic)/.*)$' \
	<<<"$files" || true)
# shellcheck disable=SC2016 # the inner shell expands this
check clang-tidy '^(user|module|selftests)/.*\.c$' 1 bash -c 'tidy "$0"'
exit $failed
