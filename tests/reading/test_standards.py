"""The formats of statistics offices, each holding the same small cube."""

import json
import zipfile

import pytest

from tests.reading.support import read_paths, summary
from tourcast.core.errors import TourcastError

EXPECTED = {"Åland": ("2019-01", [1.091, None, 3]), "Lappi": ("2019-01", [4, 5, 6.25])}
PC_AXIS = """CHARSET="ANSI";
CONTENTS="Nights; in thousands";
STUB="Alue";
STUB[en]="Area";
HEADING="Kuukausi";
VALUES("Alue")="Åland","Lap"
"pi";
VALUES[en]("Area")="Aland","Lapland";
VALUES("Kuukausi")="2019M01","2019M02",
"2019M03";
DATA=
1.091 ".." 3
4 5 6.25;
"""
DIMENSIONS = {
    "a": {
        "label": "Alue",
        "category": {"index": {"L": 1, "A": 0}, "label": {"A": "Åland", "L": "Lappi"}},
    },
    "t": {"category": {"index": ["2019-01", "2019-02", "2019-03"]}},
}
JSON_STAT = {"id": ["a", "t"], "dimension": DIMENSIONS, "value": [1.091, None, 3, 4, 5, 6.25]}
SPARSE = {"0": 1.091, "2": 3, "3": 4, "4": 5, "5": 6.25}
SDMX = "STRUCTURE,STRUCTURE_ID,ACTION,FREQ: Frequency,GEO: Area,"
SDMX += "TIME_PERIOD: Time,OBS_VALUE,UNIT_MULT\n"
SDMX += "".join(
    f"dataflow,X:T(1.0),I,M: Monthly,{name[0]}L: {name},2019-0{month},{value or 'NaN'},0\n"
    for name, (_, values) in EXPECTED.items()
    for month, value in enumerate(values, 1)
).replace("ÅL", "AL")
FILES = {
    "a.px": PC_AXIS.encode("cp1252"),
    "a.json": json.dumps(JSON_STAT).encode(),
    "bundle.json": json.dumps(
        {"t": {"dimension": DIMENSIONS | {"id": ["a", "t"]}, "value": SPARSE}}
    ).encode(),
    "sdmx.csv": SDMX.encode(),
}


@pytest.mark.parametrize("name", FILES)
def test_formats(tmp_path, name):
    (tmp_path / name).write_bytes(FILES[name])
    found = summary(read_paths(tmp_path / name))
    found.pop("Total", None)
    assert found == EXPECTED


@pytest.mark.parametrize("name", ["a.px", "a.json"])
def test_a_cube_that_is_cut_short_is_refused(tmp_path, name):
    (tmp_path / name).write_bytes(FILES[name][:-9])
    with pytest.raises(TourcastError, match="not a complete"):
        read_paths(tmp_path / name)


def test_a_zip_may_hold_notes_beside_its_table(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("data/a.px", FILES["a.px"])
        archive.writestr("metadata.csv", "Field,Meaning\nAlue,Area\n")
        archive.writestr("readme.txt", "")
        archive.writestr("__MACOSX/._a.px", b"\0\5\x16\7")
    assert summary(read_paths(tmp_path / "a.zip")).items() >= EXPECTED.items()
