import errno
import json
import os
import subprocess
import sys
from datetime import date
from pathlib import Path

import numpy as np
import pytest

from tests.project.format_fixture import full_project
from tests.samples import DATA
from tourcast.core.atomic import replacing
from tourcast.core.errors import TourcastError
from tourcast.project import file
from tourcast.project.file import load_project, save_project
from tourcast.project.model import Project

FORMAT_1 = DATA / "format-1.tourcast"
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files and signals")


@pytest.fixture
def saved(tmp_path):
    path = tmp_path / "São Paulo.tourcast"
    save_project(full_project(), path)
    return path


def test_a_project_comes_back_whole(saved):
    assert load_project(saved) == full_project()


def assert_holds(now, then):
    """Later formats may add fields, but lose none."""
    if isinstance(then, dict):
        for name, value in then.items():
            assert_holds(now[name], value)
    elif isinstance(then, list):
        for pair in zip(now, then, strict=True):
            assert_holds(*pair)
    else:
        assert now == then


def test_format_1_opens_whole():
    project = load_project(FORMAT_1)
    assert_holds(
        json.loads(project.model_dump_json()), json.loads(FORMAT_1.read_bytes())["project"]
    )
    assert list(project.by_name) == ["Total", "North", "South", "Occupancy", "Desk"]
    north = project.entry("North")
    assert north.series.calendar.label(north.series.last) == "2017-12"
    assert north.source.options.sheet == "Données"
    assert [host.effect for host in north.plan.events[0].hosts] == [30, -5]
    assert (north.plan.overrides[2].figure, north.plan.overrides[2].date) == (
        12_345,
        date(2018, 1, 15),
    )
    assert np.isnan(project.entry("Occupancy").series.values[0])
    assert project.request("South", "High").drivers[0].values[-1] == 90
    assert project.totals == {"Total": ("North", "South")}
    assert project.publications[0].of("North").final == (4, 4.5)
    assert project.regression.candidates[0].ceiling == 9


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version":1', '"version":2', "saved by a newer Tourcast"),
        ('"format":"tourcast project"', '"format":"other"', "not a Tourcast project"),
        ('"year_starts":4', '"year_starts":13', "damaged at year_starts"),
        ('"name":"theta"', '"name":"__import__"', "no model called"),
        ('"name":"South"', '"name":"North"', 'Two series are called "North"'),
        ('["North","South"]', '["North","Total"]', "a part of itself"),
        ('["North","South"]', '["North","West"]', 'no series called "West"'),
        ('"monthly":18', '"monthly":10001', "A horizon runs from 1 to 10,000"),
        ('"values":[null,', '"values":["many",', "damaged at entries.3.series.values"),
        ('"values":[null,', '"values":[{},', "numbers only"),
        ('"start":40000', f'"start":{10**30}', "outside the years"),
        ('"first":"2018Q1"', '"first":"soon"', "is not a period"),
        ('"library":[', '"library":' + "[" * 5000, "damaged or cut short"),
    ],
    ids=lambda text: text[:24],
)
def test_a_damaged_file_is_refused_and_left_alone(saved, old, new, cause):
    text = saved.read_text("utf-8")
    assert old in text
    saved.write_text(damaged := text.replace(old, new), "utf-8")
    with pytest.raises(TourcastError, match=f"São Paulo.tourcast .*{cause}"):
        load_project(saved)
    assert saved.read_text("utf-8") == damaged


def test_a_file_cut_anywhere_is_refused(saved):
    content = saved.read_bytes()
    for length in range(0, len(content) - 2, 397):
        saved.write_bytes(content[:length])
        with pytest.raises(TourcastError, match="cut short"):
            load_project(saved)


def test_missing_and_oversized_files(saved, monkeypatch):
    with pytest.raises(TourcastError, match="could not be opened"):
        load_project(saved.with_name("gone.tourcast"))
    monkeypatch.setattr(file, "MAX_UNPACKED_BYTES", 100)
    with pytest.raises(TourcastError, match="too large"):
        load_project(saved)


KILLED_MIDWAY = """
import os, pathlib, signal, sys
from tourcast.project.file import save_project
from tourcast.project.model import Project

def write_half(path, content):
    with path.open("wb", buffering=0) as file:
        file.write(content[: len(content) // 2])
    os.kill(os.getpid(), signal.SIGKILL)

pathlib.Path.write_bytes = write_half
save_project(Project(), sys.argv[1])
"""


@posix_only
def test_being_killed_in_the_middle_of_a_save_loses_nothing(saved):
    assert subprocess.run([sys.executable, "-c", KILLED_MIDWAY, saved]).returncode == -9
    assert load_project(saved) == full_project()
    save_project(Project(), saved)
    assert load_project(saved) == Project()


@pytest.mark.parametrize("step", [(Path, "write_bytes"), (os, "fsync"), (Path, "replace")])
def test_a_full_disk_loses_nothing(saved, monkeypatch, step):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(*step, fail)
    with pytest.raises(TourcastError, match="could not be saved: the disk is full"):
        save_project(Project(), saved)
    assert load_project(saved) == full_project()
    assert list(saved.parent.iterdir()) == [saved]


def test_a_place_that_cannot_be_written_says_why(saved, monkeypatch):
    with pytest.raises(TourcastError, match="its folder does not exist"):
        save_project(Project(), saved.parent / "absent" / "a.tourcast")
    with pytest.raises(TourcastError, match="a folder has that name"):
        save_project(Project(), saved.parent)
    monkeypatch.setattr(os, "access", lambda *_: False)
    with pytest.raises(TourcastError, match="open in another program"):
        save_project(Project(), saved)


@posix_only
def test_permissions_and_links_are_kept(saved):
    saved.chmod(0o640)
    (link := saved.with_name("link.tourcast")).symlink_to(saved)
    with replacing(link) as draft:
        draft.write_text("new")
    assert link.is_symlink() and saved.read_text() == "new"
    assert saved.stat().st_mode & 0o777 == 0o640
