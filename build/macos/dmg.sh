#!/bin/sh
# Usage: dmg.sh Tourcast.app OUTPUT.dmg
# A disk image that holds the app beside a link to Applications. PyInstaller has signed it ad hoc.
set -eu
staging=$(mktemp -d)
trap 'rm -rf "$staging"' EXIT
ditto "$1" "$staging/Tourcast.app"
codesign --verify --deep --strict "$staging/Tourcast.app"
ln -s /Applications "$staging/Applications"
hdiutil create -volname Tourcast -srcfolder "$staging" -fs HFS+ -format ULFO -ov "$2"
