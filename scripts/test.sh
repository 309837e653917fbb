#!/bin/sh
# Installs what is missing, and runs the linters and every test.
set -eu
cd "$(dirname "$0")/.."
scripts/packages.sh libcmocka-dev clang libclang-rt-dev clang-format clang-tidy python3-jsonschema \
	flake8 mypy shellcheck eslint node-typescript mandoc zsh fish default-jdk-headless chromium zstd \
	xz-utils git time

# Unpacked rather than installed, since installing would start and enable their services.
tools=$PWD/build/tools
if ! { command -v prometheus && command -v prometheus-node-exporter; } >/dev/null; then
	[ -x "$tools/usr/bin/prometheus" ] || scripts/unpack-prometheus.sh "$tools"
	PATH=$PATH:$tools/usr/bin
fi

build() {
	folder=build/$1
	shift
	[ -f "$folder/build.ninja" ] || meson setup "$folder" -Dtests=enabled -Dwerror=true "$@"
	meson compile -C "$folder"
}

CC=gcc build release
meson test -C build/release --print-errorlogs

for sanitizer in address,undefined thread; do
	CC=clang build "${sanitizer%,*}" -Db_sanitize=$sanitizer -Db_lto=false -Db_lundef=false \
		-Doptimization=1 -Ddebug=true -Dc_args=-fno-sanitize-recover=all
done
meson test -C build/address --print-errorlogs --no-suite peers
meson test -C build/thread --print-errorlogs threads

scripts/lint.sh build/address
scripts/test-install.sh
echo "All checks passed."
