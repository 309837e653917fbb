#!/bin/sh
# Makes a release of the last commit, installs its package in a temporary root, and runs that and
# the static binary away from their source.
set -eu
checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
cp "$checkout/tests/fixtures/jdk8-cms.log" "$checkout/tests/fixtures/expected/jdk8-cms.txt" .

die() {
	echo "$1" >&2
	exit 1
}

"$checkout/scripts/release.sh" release >release.log 2>&1 || die "$(cat release.log)"
(cd release && sha256sum --check --quiet SHA256SUMS)

# With a copy of this machine's list of packages, dpkg checks the dependencies against it.
mkdir -p root/var/lib/dpkg
cp /var/lib/dpkg/status root/var/lib/dpkg
dpkg_in_root() {
	PATH=$PATH:/usr/sbin:/sbin dpkg --root "$scratch/root" --log dpkg.log --force-not-root \
		--no-triggers "$@" >dpkg.out 2>&1 || die "$(tail dpkg.out)"
}
dpkg_in_root --install release/gcsift_*.deb

for file in man/man1/gcsift.1.gz man/man5/gcsift-grammar.5.gz doc/gcsift/inputs.md \
	gcsift/schemas/report.schema.json gcsift/dashboards/grafana.json gcsift/deploy/gcsift.service \
	bash-completion/completions/gcsift zsh/vendor-completions/_gcsift \
	fish/vendor_completions.d/gcsift.fish; do
	[ -s "root/usr/share/$file" ] || die "The package lacks $file."
done
dpkg-deb --field release/gcsift_*.deb Depends | grep -q libarchive ||
	die "The package does not use the shared libarchive."
! readelf --dynamic release/gcsift-*-linux-* | grep NEEDED || die "The static binary is not static."

# One input for each library that unpacks.
tar -cf log.tar jdk8-cms.log
for compressor in gzip bzip2 xz zstd; do
	"$compressor" <jdk8-cms.log >"log.$compressor"
done
for program in root/usr/bin/gcsift release/gcsift-*-linux-*; do
	"$program" --details jdk8-cms.log | cmp - jdk8-cms.txt
	"$program" timeline jdk8-cms.log >timeline.txt
	for input in log.*; do
		"$program" timeline "$input" | cmp - timeline.txt
	done
done

dpkg_in_root --purge gcsift
[ -z "$(find root -name '*gcsift*')" ] || die "Removing the package leaves files behind."
