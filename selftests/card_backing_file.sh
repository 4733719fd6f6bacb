#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The host's side of the card: the file behind its memory. The host writes over it while the guest
# measures there, and afterwards finds the guest's chain in it and nothing past the chain's end.
set -euo pipefail

[[ ${KALIPER_VM:-} ]] || { echo "needs the guests of make test" && exit 4; }

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export BOARD=card CARD=$work/card
MIB=$((1 << 20))

# shellcheck disable=SC2016 # the guest expands these
GUEST_SCRIPT='
card=$(basename "$(dirname "$(grep -l 1AF4:1110 /sys/bus/pci/devices/*/uevent)")")
echo kaliper >"/sys/bus/pci/devices/$card/driver_override"
echo "$card" >/sys/bus/pci/drivers_probe
place=pci:$card/bar2

spoiled() {
	kaliper "$@" "$place" --mode kernel --precision 0.001 --time 60 --timeout 30 >/dev/null 2>/tmp/said
	echo "spoiled $? $(cat /tmp/said | xargs)"
}
chain() {
	kaliper latency --size 4M --order linear --mem "$place" --mode kernel --time 1ms 2>&1
}

echo scribble
spoiled latency --size 1M --chains 4 --mem
spoiled latency --size 1M --cache wc --mem
spoiled ring --test rtt --channel-at
spoiled ring --test stream --cache wc --channel-at
spoiled ring --test async --buffer 64K --mem
spoiled offload --size 64K --mem
echo enough
for try in $(seq 20); do
	! chain >/dev/null || { echo measured && break; }
done

mount -t securityfs none /sys/kernel/security
echo integrity >/sys/kernel/security/lockdown
echo "locked down: $(chain)"
'

scribble() {
	head -c $MIB /dev/urandom >"$work/noise"
	while [[ -e $work/scribbling ]]; do
		dd if="$work/noise" of="$CARD" bs=1M conv=notrunc status=none
	done
}

follow_guest() {
	local line

	while IFS= read -r line; do
		echo "$line"
		case $line in
		scribble) touch "$work/scribbling" && { scribble & } ;;
		enough) rm "$work/scribbling" && wait ;;
		esac
	done
	rm -f "$work/scribbling"
	wait
}

# check NAME WANTED GOT
check() {
	if [[ $2 == "$3" ]]; then
		echo "ok $((++checks)) $1"
	else
		echo "not ok $((++checks)) $1: '$3', not '$2'"
		failed=1
	fi
}

checks=0 failed=0
"$KALIPER_VM" "$GUEST_SCRIPT" | follow_guest | tee "$work/said"

check scribbling_fails_every_run 6 "$(grep -c '^spoiled 1 .*verification failed' "$work/said")"
check the_next_run_works 1 "$(grep -c '^measured$' "$work/said")"
check lockdown_refuses_the_card 1 "$(grep -c '^locked down: .*lockdown forbids' "$work/said")"
# A link is the offset of the next, never a kernel address.
check the_chain_is_in_the_file $((4 * MIB / 64)) "$(od -An -v -tu8 -w64 -N$((4 * MIB)) "$CARD" |
	awk -v size=$((4 * MIB)) '$1 == NR * 64 % size { right++ } END { print right }')"
check nothing_is_written_past_it 0 "$(tail -c +$((4 * MIB + 1)) "$CARD" | tr -d '\0' | wc -c)"
exit $failed
