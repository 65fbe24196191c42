#!/bin/sh
# Usage, as root: smoke-deb.sh [--keep-network] PACKAGE.deb
# Installs the package, runs its smoke test as a new user with nothing on the PATH and no network,
# and removes both. Containers that may not make a network namespace need --keep-network.
set -eu
offline="unshare --net"
[ "$1" != --keep-network ] || { offline=""; shift; }
user=tourcast-smoke

if dpkg --status tourcast >/dev/null 2>&1; then
    echo "Tourcast is installed already, and this test would remove it." >&2
    exit 1
fi
useradd --create-home $user
trap 'dpkg --purge tourcast >/dev/null; userdel --remove $user 2>/dev/null' EXIT
apt-get install -y -qq --no-install-recommends "$(realpath "$1")" >/dev/null

cd /
$offline runuser -u $user -- env -i HOME="$(getent passwd $user | cut -d: -f6)" LANG=C.UTF-8 \
    xvfb-run -a -s "-screen 0 1366x768x24" env PATH=/nowhere /usr/bin/tourcast --smoke-test
