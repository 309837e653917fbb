#!/bin/sh
# Usage: unpack-prometheus.sh FOLDER
# Puts Debian's Prometheus, promtool and node_exporter under FOLDER/usr/bin. It needs no root
# rights, and sets up no service.
set -eu
mkdir -p "$1/lists/partial" "$1/cache"
cd "$1"
set -- -qq -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD/cache" -o APT::Sandbox::User=
apt-get "$@" update
apt-get "$@" download prometheus prometheus-node-exporter
# Newer releases have promtool in a package of its own.
if apt-cache "$@" show promtool >/dev/null 2>&1; then
	apt-get "$@" download promtool
fi
for package in ./*.deb; do
	dpkg-deb -x "$package" .
done
rm -r ./*.deb lists cache
