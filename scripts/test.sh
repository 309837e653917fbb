#!/bin/sh
# Installs what is missing, builds, and runs the unit tests and the program's own. .ci/run does more.
set -eu
cd "$(dirname "$0")/.."
scripts/packages.sh libcmocka-dev python3-jsonschema zstd
scripts/build-tests.sh build/test
scripts/run-suites.py build/test --suite unit --suite cli
