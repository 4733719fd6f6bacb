# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The boards, and one boot of one of them. A board's function sets "qemu" and "cmdline".

# The first line of every kind of kernel report that fails a run.
KERNEL_REPORT='\] (WARNING|BUG|UBSAN|DMA-API|Oops|Kernel panic|Internal error|Unable to handle)'
KERNEL_REPORT+='|cut here|general protection|soft lockup|hard LOCKUP|detected stall|blocked for more'
KERNEL_REPORT+='|page allocation failure|invoked oom-killer|new suspected memory leak|DMA-API: '
KERNEL_REPORT+='|turning off the locking correctness validator'

board_x86() {
	qemu=(qemu-system-x86_64 -accel "${ACCEL:-tcg,thread=multi}" -M q35 -cpu max -smp 2 -m 2G)
	# The checks of the timer and the TSC misfire when the host is busy. Giving up the TSC then
	# patches the scheduler, of which QEMU may go on running a half-patched translation.
	cmdline="console=ttyS0 port=ttyS1 no_timer_check tsc=reliable"
}

# QEMU's device tree leaves out the PMU, which in turn needs to know how CPUs start.
board_versal() {
	local tree=$WORK/versal.dtb cpu

	qemu=(qemu-system-aarch64 -accel "tcg,thread=multi" -M xlnx-versal-virt -m 1G)
	quietly "${qemu[@]}" -M dumpdtb="$tree" -display none -nic none
	fdtput -p -t s "$tree" /pmu compatible arm,armv8-pmuv3
	fdtput "$tree" /pmu interrupts 1 7 4
	for cpu in 0 1; do
		fdtput -t s "$tree" /cpus/cpu@$cpu enable-method psci
	done
	qemu+=(-dtb "$tree")
	cmdline="console=ttyAMA0 port=ttyAMA1 drivers=zynqmp_dma"
}

# It boots only on one host thread, and resets only through its watchdog.
board_raspi3b() {
	qemu=(qemu-system-aarch64 -accel "tcg,thread=single" -M raspi3b -dtb "$1/raspi3b.dtb")
	cmdline="console=ttyAMA0 port=ttyS1 drivers=bcm2835_wdt"
}

# Unlike the Versal's, its CPU has 16 KiB pages. The second port has to be a PCI card.
board_virt() {
	qemu=(qemu-system-aarch64 -accel "tcg,thread=multi" -M virt -cpu neoverse-n1 -smp 2 -m 2G
		-device "pci-serial,chardev=serial1")
	cmdline="console=ttyAMA0 port=ttyS0"
}

# Undoes the tagging of init's results.
read_results() {
	local line

	while IFS= read -r line; do
		case $line in
		"out "*) printf '%s\n' "${line:4}" ;;
		"out+"*) printf '%s' "${line:4}" ;;
		"err "*) printf '%s\n' "${line:4}" >&2 ;;
		"err+"*) printf '%s' "${line:4}" >&2 ;;
		"fault "*) echo "${line:6}" >>"$WORK/faults" ;;
		"status "*) echo "${line:7}" >"$WORK/status" ;;
		esac
	done
}

# boot BOARD KERNEL GUEST CONSOLE KERNEL-ARGUMENTS [QEMU ARGUMENT...]
# Runs GUEST/command and passes on its output. Leaves its exit status in $WORK/status, and
# whatever else went wrong in $WORK/faults.
boot() {
	local board=$1 kernel=$2 guest=$3 console=$4 arguments=$5 limit=${TIMEOUT:-900} qemu cmdline

	shift 5
	"board_$board" "$kernel"
	(cd "$guest" && find . | cpio --quiet -o -H newc -R 0:0) >"$WORK/initrd"
	: >"$WORK/faults"
	: >"$WORK/status"
	timeout --foreground -k 5 "$limit" "${qemu[@]}" -nodefaults -display none -nic none -no-reboot \
		-serial "file:$console" -serial file:/dev/stdout -kernel "$kernel/image" \
		-initrd "$WORK/initrd" -append "$cmdline loglevel=5 oops=panic panic=-1 $arguments" \
		"$@" </dev/null 2>"$WORK/qemu.log" | read_results ||
		echo "QEMU failed, or ran past $limit s: $(<"$WORK/qemu.log")" >>"$WORK/faults"
	[[ -s $WORK/status ]] || echo "the guest stopped early" >>"$WORK/faults"
	if grep -Eq "$KERNEL_REPORT" "$console"; then
		echo "the kernel reported a problem" >>"$WORK/faults"
		grep -E -m1 -A60 "$KERNEL_REPORT" "$console" >&2
	elif [[ -s $WORK/faults ]]; then
		tail -n 30 "$console" >&2
	fi
}
