name: test
on: [push, pull_request, workflow_call]
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      # Without git, the checkout would be a plain copy, which the install test cannot clone.
      - run: apt-get update && apt-get install -y git ca-certificates
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory '*'
      - run: .ci/run
  ubuntu-22-04:
    runs-on: ubuntu-latest
    container: ubuntu:22.04
    steps:
      - uses: actions/checkout@v4
      - run: scripts/try.sh
  macos:
    runs-on: macos-latest
    steps:
      - uses: actions/checkout@v4
      - run: brew install meson pkgconf jansson libarchive libcsv libevent pcre2 xz zstd
      - run: |
          prefix=$(brew --prefix)
          export CPATH="$prefix/include" LIBRARY_PATH="$prefix/lib"
          meson setup build --pkg-config-path "$prefix/opt/libarchive/lib/pkgconfig"
          meson compile -C build
          build/gcsift --details tests/fixtures/jdk8-cms.log | cmp - tests/fixtures/expected/jdk8-cms.txt
