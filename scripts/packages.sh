#!/bin/sh
# Usage: packages.sh PACKAGE...
# Installs the missing ones among these Debian packages and those that any build needs.
set -eu
missing=
for package in gcc libc6-dev meson pkg-config libpcre2-dev libjansson-dev zlib1g-dev \
	libarchive-dev libbz2-dev libcsv-dev libevent-dev liblzma-dev libzstd-dev "$@"; do
	if ! dpkg-query -W -f='${Status}' "$package" 2>/dev/null | grep -q 'ok installed'; then
		missing="$missing $package"
	fi
done
[ -n "$missing" ] || exit 0
sudo=
[ "$(id -u)" = 0 ] || sudo=sudo
echo "Installing:$missing" >&2
$sudo apt-get update -qq >&2
# shellcheck disable=SC2086 # one word for each package
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends $missing >&2
