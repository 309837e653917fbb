#!/bin/sh
# Installs what is missing, builds build/gcsift, and reports on a bundled log.
set -eu
cd "$(dirname "$0")/.."
scripts/packages.sh
[ -f build/build.ninja ] || meson setup build >&2
meson compile -C build >&2
build/gcsift tests/fixtures/jdk21-g1.log
