#!/bin/sh
# Runs the smoke test of what `make installer` left in dist/.
set -eu
cd "$(dirname "$0")/../dist"
[ "$(uname)" = Linux ] || exec Tourcast.app/Contents/MacOS/tourcast --smoke-test

folder=$(mktemp -d -t "Clé USB XXXXXX")
trap 'rm -rf "$folder"' EXIT
tar -xzf tourcast-*.tar.gz -C "$folder"
screen=""
[ -n "${DISPLAY:-}${WAYLAND_DISPLAY:-}" ] || screen="xvfb-run -a"
$screen env PATH=/nowhere "$folder/tourcast/tourcast" --smoke-test
