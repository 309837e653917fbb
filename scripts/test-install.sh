#!/bin/sh
# Installs the last commit from a clone and from a source tarball, and runs each installed program
# away from its source.
set -eu
checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
cp "$checkout/tests/fixtures/jdk8-cms.log" "$checkout/tests/fixtures/expected/jdk8-cms.txt" .

install_from() {
	meson setup "$1/build" "$1" --prefix "$scratch/$2" -Dwerror=true
	meson install -C "$1/build"
}

{
	git clone -q "file://$checkout" clone
	CC=gcc install_from clone from-clone
	meson dist -C clone/build --no-tests
	mkdir tarball
	tar -xf clone/build/meson-dist/gcsift-*.tar.xz -C tarball --strip-components 1
	CC=clang install_from tarball from-tarball
} >install.log 2>&1 || { cat install.log; exit 1; }
rm -rf clone tarball

for prefix in from-clone from-tarball; do
	"$prefix/bin/gcsift" --details jdk8-cms.log | cmp - jdk8-cms.txt
	for file in man/man1/gcsift.1 man/man5/gcsift-grammar.5 gcsift/schemas/report.schema.json \
		gcsift/dashboards/grafana.json gcsift/deploy/gcsift.service \
		bash-completion/completions/gcsift \
		zsh/site-functions/_gcsift fish/vendor_completions.d/gcsift.fish; do
		ls "$prefix/share/$file" >/dev/null
	done
done
