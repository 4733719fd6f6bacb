# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# A slow suite is a list of steps, each a function step_NAME that stops at its first failure.

# run_steps NAME...: those that STEPS matches, all by default.
run_steps() {
	local name passed=0 failed=()

	for name; do
		matches "$name" "${STEPS:-*}" || continue
		echo "== $name"
		set +e
		(
			set -e
			"step_$name"
		)
		# shellcheck disable=SC2181 # testing the subshell directly would turn its -e off
		if (($?)); then failed+=("$name"); else ((++passed)); fi
		set -e
	done
	((passed + ${#failed[@]})) || die "no step matches; there are: $*"
	((!${#failed[@]})) || echo "failed: ${failed[*]}"
	echo "$passed passed, ${#failed[@]} failed, 0 skipped"
	((!${#failed[@]}))
}

# measured MODE: standard input is the JSON of a run that gave a figure in that mode.
measured() {
	jq -en --arg mode "$1" 'input.results[0] | .mode == $mode and .rows[0].ns > 0' >/dev/null ||
		die "expected a figure from $1 mode"
}

# said FILE PATTERN
said() {
	grep -Eiq "$2" "$1" || die "expected '$2' in: $(<"$1")"
}

# shellcheck disable=SC2034 # for the suites
MEASURE=(latency --size 16K --format json)
