import csv
import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tourcast.exporting.delimited import delimited_text, write_csv
from tourcast.exporting.table import Column


def rows(text, separator=","):
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=separator))


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)", "{=1+1}", " =1", "\t=1"])
def test_text_cannot_start_a_formula(name):
    assert rows(delimited_text([Column(name, [name])])) == [[f"'{name}"], [f"'{name}"]]


def test_negative_numbers_stay_numbers_and_missing_ones_are_blank():
    table = [Column("a", np.array([-1.5, np.nan, -0.0])), Column("b", np.array([-2.0, 1e15, 0]))]
    assert delimited_text(table) == "a,b\n-1.5,-2\n,1000000000000000\n0,0\n"


def test_decimal_comma_changes_numbers_but_not_names():
    table = [Column("name", ["St. Lucia; all"]), Column("value", np.array([1234.5]))]
    assert delimited_text(table, decimal_comma=True) == 'name;value\n"St. Lucia; all";1234,5\n'


@given(st.text(st.characters(exclude_characters="\0")), st.floats(-1e12, 1e12), st.booleans())
def test_any_name_and_number_are_read_back(name, number, comma):
    table = [Column("name", [f"x{name}"]), Column("value", np.array([number]))]
    text = delimited_text(table, decimal_comma=comma)
    _, (read_name, read_number) = rows(text, ";" if comma else ",")
    assert read_name == f"x{name}"
    assert float(read_number.replace(",", ".")) == pytest.approx(number, rel=1e-14)


def test_a_file_tells_excel_its_encoding_only_where_that_matters(tmp_path):
    write_csv(tmp_path / "a.csv", [Column("name", ["São Paulo"])])
    write_csv(tmp_path / "b.csv", [Column("name", ["Rio"])])
    assert (tmp_path / "a.csv").read_bytes().startswith(b"\xef\xbb\xbfname")
    assert (tmp_path / "b.csv").read_bytes().startswith(b"name")
