"""The bundle as a package for Debian and Ubuntu."""

import shutil
import subprocess
from pathlib import Path

from icons import SVG, write_icon

from tourcast import __version__

_SOURCES = Path(__file__).with_name("linux")


def write_deb(bundle: Path, work: Path, output_folder: Path) -> None:
    root = work / "debian" / "tourcast"
    home, share = root / "usr/lib/tourcast", root / "usr/share"
    shutil.copytree(bundle, home, symlinks=True)
    for source, target in (
        (_SOURCES / "tourcast.desktop", "applications/tourcast.desktop"),
        (_SOURCES / "tourcast.xml", "mime/packages/tourcast.xml"),
        (SVG, "icons/hicolor/scalable/apps/tourcast.svg"),
        (bundle / "_internal/LICENSE", "doc/tourcast/copyright"),
    ):
        (share / target).parent.mkdir(parents=True)
        shutil.copyfile(source, share / target)
    for size in (48, 256):
        write_icon(share / f"icons/hicolor/{size}x{size}/apps/tourcast.png", size)
    for folder in ("usr/bin", "DEBIAN"):
        (root / folder).mkdir()
    for program in ("tourcast", "tourcast-gui"):
        (root / "usr/bin" / program).symlink_to(f"../lib/tourcast/{program}")
    control = (_SOURCES / "control").read_text()
    (root / "DEBIAN/control").write_text(
        control.format(
            version=__version__,
            architecture=_output("dpkg", "--print-architecture"),
            kilobytes=_output("du", "-sk", root).split()[0],
            libraries=_needed_packages(home, work),
        )
    )
    _output("dpkg-deb", "--root-owner-group", "-Zxz", "-z1", "--build", root, output_folder)


def _needed_packages(home: Path, work: Path) -> str:
    """Those with the libraries that the bundle links to and does not hold."""
    (work / "debian/control").write_text("Source: tourcast\n\nPackage: tourcast\nArchitecture: any")
    binaries = [
        home / "tourcast-gui",
        *(each for each in home.rglob("*.so*") if not each.is_symlink()),
    ]
    options = ("-O", "--warnings=0", "--ignore-missing-info", f"-l{home / '_internal'}")
    return _output("dpkg-shlibdeps", *options, *binaries, folder=work).partition("=")[2]


def _output(*command: str | Path, folder: Path | None = None) -> str:
    done = subprocess.run(command, cwd=folder, text=True, stdout=subprocess.PIPE)
    if done.returncode:
        raise SystemExit(f"{command[0]} failed.")
    return done.stdout.strip()
