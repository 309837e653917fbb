#!/bin/sh
# Usage: lint.sh BUILD_FOLDER
# Runs each language's formatter, linter and type checker. The folder must be built with clang.
set -eu
cd "$(dirname "$0")/.."
find src tests -name '*.[ch]' -exec clang-format --dry-run -Werror {} +
find src tests -name '*.c' -print0 | xargs -0 -n 8 -P "$(nproc)" clang-tidy --quiet -p "$1" 2>"$1/tidy.log" ||
	{ grep -v 'warnings generated' "$1/tidy.log"; exit 1; }
flake8 --max-line-length 100 bench scripts tests
mypy --strict --cache-dir "$1/mypy" bench scripts/*.py
shellcheck scripts/*.sh "$1/completions/gcsift" .ci/run
zsh -n "$1/completions/_gcsift"
fish --no-execute "$1/completions/gcsift.fish"
# The page joins its scripts into one.
cat src/report/html/scripts/*.js | NODE_PATH=/usr/share/nodejs eslint --format unix --stdin
tsc --noEmit --allowJs --checkJs --strict --target es2020 --typeRoots /nonexistent \
	src/report/html/scripts/*.js
javac -Xlint:all -Werror -d "$1/java" bench/*.java
mandoc -Tlint -Wwarning man/*
