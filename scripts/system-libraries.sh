#!/bin/sh
# Make sure that Linux has what Qt needs and its wheels do not hold: installs it as root, and
# otherwise prints the command. With "window", this includes the libraries for a real screen.
# With "test", it includes the programs that check exported workbooks and PDFs.
set -eu
[ "$(uname)" = Linux ] || exit 0
PATH=$PATH:/sbin:/usr/sbin

# library:Debian package
needed="libEGL.so.1:libegl1 libGL.so.1:libgl1 libdbus-1.so.3:libdbus-1-3
libfontconfig.so.1:libfontconfig1 libglib-2.0.so.0:libglib2.0-0 libxkbcommon.so.0:libxkbcommon0"
[ "${1:-}" != window ] || needed="$needed
libX11-xcb.so.1:libx11-xcb1 libxcb-cursor.so.0:libxcb-cursor0 libxcb-icccm.so.4:libxcb-icccm4
libxcb-image.so.0:libxcb-image0 libxcb-keysyms.so.1:libxcb-keysyms1 libxcb-randr.so.0:libxcb-randr0
libxcb-render-util.so.0:libxcb-render-util0 libxcb-shape.so.0:libxcb-shape0
libxcb-sync.so.1:libxcb-sync1 libxcb-xfixes.so.0:libxcb-xfixes0 libxcb-xkb.so.1:libxcb-xkb1
libxkbcommon-x11.so.0:libxkbcommon-x11-0"

present=$(ldconfig -p)
libraries="" packages=""
for pair in $needed; do
    case $present in
        *"${pair%:*} "*) ;;
        *) libraries="$libraries ${pair%:*}" packages="$packages ${pair#*:}" ;;
    esac
done
if [ -z "$(find /usr/share/fonts -name '*.[ot]t[fc]' 2>/dev/null | head -n 1)" ]; then
    libraries="$libraries (and any font)" packages="$packages fonts-dejavu-core"
fi

# Without Qt's libraries nothing runs. Without these programs a few tests are skipped, or in CI fail.
status=0
[ -z "$packages" ] || status=1
if [ "${1:-}" = test ]; then
    # Debian's soffice may be there without the part that opens spreadsheets.
    soffice=$(command -v soffice || true)
    if [ -z "$soffice" ] || [ ! -e "$(dirname "$(readlink -f "$soffice")")/scalc" ]; then
        libraries="$libraries scalc" packages="$packages libreoffice-calc"
    fi
    if ! command -v pdftotext >/dev/null; then
        libraries="$libraries pdftotext" packages="$packages poppler-utils"
    fi
fi
[ -n "$packages" ] || exit 0

if ! command -v apt-get >/dev/null; then
    echo "Tourcast needs the system packages that provide:$libraries" >&2
    exit $status
fi
if [ "$(id -u)" != 0 ]; then
    echo "Tourcast needs some system packages. Run this, then try again:" >&2
    echo "  sudo apt-get update && sudo apt-get install -y$packages" >&2
    exit $status
fi
apt-get update -qq
# shellcheck disable=SC2086 # one word for each package
DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $packages
