#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Lays out reports in Chromium, wide and narrow, light and dark, and prints one.
set -euo pipefail

here=$(dirname "$(realpath -s "$0")")
kaliper=${KALIPER:-$here/kaliper}
count=0 failed=0

if ! command -v chromium >/dev/null; then
	echo "1..0 # SKIP chromium is not installed"
	exit 4
fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# It opens only our own files, resolves no name and joins no bus. Its sandbox refuses root.
browse() {
	DBUS_SYSTEM_BUS_ADDRESS=disabled: DBUS_SESSION_BUS_ADDRESS=disabled: HOME=$work \
		timeout -k 5 120 chromium --headless --no-sandbox --disable-gpu \
		--disable-dev-shm-usage --disable-background-networking \
		--host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir="$work/profile" "$@" \
		2>"$work/log"
}

# expect NAME WANTED GOT
expect() {
	count=$((count + 1))
	if [[ $3 == "$2" ]]; then
		echo "ok $count $1"
	else
		echo "not ok $count $1: wanted '$2', got '$3'"
		sed '/dbus/d; s/^/# /' "$work/log"
		failed=1
	fi
}

# page NAME ARGUMENT...: the tool's page with the checks in it. Its policy goes, so that
# they can run, as could any script that slipped in.
page() {
	local name=$1

	shift
	"$kaliper" "$@" --format html 2>/dev/null | grep -v Content-Security-Policy >"$work/$name.html"
	echo "<script>$(<"$here/data/page_checks.js")</script>" >>"$work/$name.html"
}

# view NAME WIDTH SCHEME: a window cannot be as narrow as a phone, but a frame can.
view() {
	local -A schemes=([dark]=0 [light]=1)

	echo "<iframe src=$1.html width=$2 height=900" \
		"onload='document.title = this.contentDocument.title'></iframe>" >"$work/frame.html"
	expect "$*" "$2 $3: sound" "$(browse --allow-file-access-from-files --hide-scrollbars \
		--blink-settings=preferredColorScheme="${schemes[$3]}" --dump-dom \
		"file://$work/frame.html" | sed -n 's|.*<title>\(.*\)</title>.*|\1|p')"
}

sed 's|TEXT|\\"><img src=x></title></svg><script>throw 1</script>|g' "$here/data/layouts.json" \
	>"$work/layouts.json"
page layouts report "$work/layouts.json"
page survey report "$here/data/format-1.json"
page comparison compare "$work/layouts.json" "$work/layouts.json"

echo "TAP version 13"
echo "1..7"
view layouts 1200 light
view layouts 360 dark
view survey 1200 dark
view survey 360 light
view comparison 1200 dark
view comparison 360 light
"$kaliper" report "$here/data/format-1.json" -o "$work/print.html" &>/dev/null
browse --print-to-pdf="$work/print.pdf" "file://$work/print.html" >/dev/null || true
expect "print" "%PDF" "$(head -c 4 "$work/print.pdf")"
exit $failed
