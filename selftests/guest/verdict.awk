# SPDX-License-Identifier: GPL-2.0
# Reads run_kselftest.sh's output. Prints a line for each program, and all that a failed one said.
# Appends a line to the file "tally" for each case: passed, failed or skipped, then its name.
# "programs" is how many should report; "guest" is set where the module must be present.

function count(outcome, name) {
	print outcome, place ": " name >>tally
	seen[outcome]++
}

function outcome_of(line) {
	if (line ~ /^(# )?not ok /)
		return "failed"
	if (line !~ /# SKIP/)
		return "passed"
	return guest && line ~ /# SKIP.*(kaliper module|kaliper\.ko|\/dev\/kaliper)/ ? "failed" : "skipped"
}

function finish(outcome,    cases) {
	cases = seen["passed"] + seen["failed"] + seen["skipped"]
	if (outcome == "skipped" && guest && program ~ /^module_/)
		outcome = "failed"
	if (!cases || (outcome == "failed" && !seen["failed"]))
		count(outcome, program)
	if (seen["failed"] && !verbose)
		printf "%s", said
	printf "  %-8s%s: %s (%d passed, %d failed, %d skipped)\n", seen["failed"] ? "FAIL" : "ok",
		place, program, seen["passed"], seen["failed"], seen["skipped"]
	fflush()
	split("", seen)
	said = program = ""
}

verbose { print; fflush() }
{ said = said $0 "\n" }
/^# selftests: / { program = $NF }
/^# (not )?ok [0-9]/ { count(outcome_of($0), program " " ($2 == "not" ? $5 : $4)) }
/^(not )?ok [0-9]/ { finish(outcome_of($0)); programs-- }

END {
	if (programs) {
		program = program " (" programs " never finished)"
		finish("failed")
	}
}
