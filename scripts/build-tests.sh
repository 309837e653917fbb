#!/bin/sh
# Usage: build-tests.sh FOLDER [MESON_OPTION...]
# Builds the program and its tests. Configuring every time picks up new test files.
set -eu
cd "$(dirname "$0")/.."
folder=$1
shift
[ ! -f "$folder/build.ninja" ] || set -- --reconfigure "$@"
meson setup "$folder" -Dtests=enabled -Dwerror=true "$@"
meson compile -C "$folder"
