#!/bin/sh
# Usage: release.sh FOLDER
# Makes a release of the last commit in FOLDER: the source tarball, and from that the Debian package
# and the static binary, with their checksums. Installs the build tools that are missing.
set -eu
checkout=$(cd "$(dirname "$0")/.." && pwd)
mkdir -p "${1:?name a folder for the release}"
folder=$(cd "$1" && pwd)
"$checkout/scripts/packages.sh" build-essential debhelper git xz-utils \
	libacl1-dev liblz4-dev libxml2-dev nettle-dev
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

git clone -q "file://$checkout" clone
meson setup clone/build clone
meson dist -C clone/build --no-tests
mkdir release source
mv clone/build/meson-dist/gcsift-*.tar.xz release
tar -xf release/gcsift-*.tar.xz -C source --strip-components 1

version=$(dpkg-parsechangelog -l source/debian/changelog -S Version)
if [ ! -f "release/gcsift-${version%-*}.tar.xz" ]; then
	echo "debian/changelog has version $version, but meson.build has another." >&2
	exit 1
fi

(cd source && dpkg-buildpackage --build=binary --no-sign)
mv gcsift_*.deb release

meson setup static source -Dstatic=true -Dwerror=true
meson compile -C static
strip -o "release/gcsift-${version%-*}-linux-$(uname -m)" static/gcsift

cd release
sha256sum gcsift* >SHA256SUMS
mv ./* "$folder"
