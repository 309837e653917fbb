#!/bin/sh
# Usage: fuzz.sh SECONDS [TARGET...]
# Runs libFuzzer under ASan and UBSan, seeded from the fixtures. Crashes go to build/fuzz.
set -eu
cd "$(dirname "$0")/.."
seconds=$1
shift
[ $# -gt 0 ] || set -- input legacy unified openj9
scripts/packages.sh clang libclang-rt-dev libcmocka-dev zstd zip
[ -f build/fuzz/build.ninja ] || CC=clang meson setup build/fuzz -Dtests=enabled -Dfuzzers=true \
	-Db_sanitize=address,undefined -Db_lto=false -Db_lundef=false -Doptimization=1 -Ddebug=true \
	-Dc_args='-fsanitize=fuzzer-no-link -fno-sanitize-recover=all'

seed_input() {
	log=$1/plain
	head -c 3000 tests/fixtures/jdk21-g1.log >"$log"
	gzip -c "$log" >"$1/gzip"
	zstd -qc "$log" >"$1/zstd"
	tar -cf "$1/tar" -C "$1" gzip plain
	zip -qj "$1/set.zip" "$log"
	iconv -t UTF-16 "$log" >"$1/utf16"
	sed 's/.*/{"log":"&\\n","stream":"stdout","time":"2026-05-01T07:00:00.1Z"}/' "$log" >"$1/docker"
	sed 's|^|[pod/a/b] 2026-05-01T07:00:00.1Z stdout F |' "$log" >"$1/cri"
	sed 's/^/<30>May  1 07:00:00 web java[7]: /' "$log" >"$1/syslog"
	meson compile -C build/fuzz gcsift
	build/fuzz/gcsift --json "$log" >"$1/report"
}

for target; do
	corpus=build/fuzz/corpus-$target
	mkdir -p "$corpus"
	case $target in
	input) seed_input "$corpus" ;;
	legacy) cat tests/fixtures/jdk[78]-*.log | split -C 3000 - "$corpus/seed-" ;;
	unified) cat tests/fixtures/jdk[12]*.log | split -C 3000 - "$corpus/seed-" ;;
	openj9) cp tests/fixtures/openj9-* "$corpus" ;;
	esac
	meson compile -C build/fuzz "fuzz_$target"
	"build/fuzz/tests/fuzz_$target" -max_total_time="$seconds" -max_len=16000 -timeout=20 \
		-artifact_prefix=build/fuzz/ "$corpus"
done
