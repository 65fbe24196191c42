"""Python's XML parser as a judge of every part of a workbook."""

import zipfile
from xml.etree import ElementTree

import pytest


def check_exported_workbooks(folder):
    """Those that name Tourcast in their properties: the others are tests' own input."""
    for path in filter(zipfile.is_zipfile, folder.rglob("*.[xX][lL][sS][xX]")):
        with zipfile.ZipFile(path) as book:
            names = book.namelist()
            if "docProps/core.xml" in names and b">Tourcast " in book.read("docProps/core.xml"):
                for name in names:
                    try:
                        ElementTree.fromstring(book.read(name))
                    except ElementTree.ParseError as error:
                        pytest.fail(f"{name} in {path.name} is malformed: {error}")
