import numpy as np
import pytest

from tourcast.core.errors import TourcastError
from tourcast.core.formulas.parsing import names_in, parsed, quoted
from tourcast.core.formulas.values import evaluated
from tourcast.core.periods import MONTHLY

TICKS = MONTHLY.span("2025-12")[0] + np.arange(2)
OPERANDS = {"A": np.array([10.0, 20]), "B": np.array([2, np.nan])}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("=[A] × 1.5 − 007", [8, 23]),
        ("-[A]^2 / 50%", [-200, -800]),
        ("MAX(0; [A] - 15) + min([A], 12, 1e3)", [10, 17]),
        ("[A] + [B]", [12, np.nan]),
        ("sum([A], [B])", [12, 20]),
        ("[A] * yearly(120, 2024, 10%)", [1320, 2904]),
        ("[A] * yearly(100, 2026, -20%)", [1250, 2000]),
    ],
)
def test_values(text, expected):
    np.testing.assert_allclose(evaluated(parsed(text), OPERANDS, MONTHLY, TICKS), expected)


def test_a_name_may_hold_anything():
    names = ("Nights [000s]", "a + b", "]", "__import__('os')", "series1", "東京\n")
    assert names_in(parsed(" + ".join(map(quoted, names)))) == names


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Arrivals * 2", r"square brackets, as in \[Arrivals\]"),
        ("[A] + series1", "does not know"),
        ("print([A])", "does not know"),
        ("2 * 3", "at least one series"),
        ("[A] * 1e999", "too large"),
        ("[A] * yearly(120, 2025, 3)", "growth in percent"),
        ("yearly([A], 2025, 3%)", "yearly figure"),
        ("(" * 5000 + "[A]" + ")" * 5000, "100 signs"),
        ("-" * 5000 + "[A]", "100 signs"),
        ("[A]," * 20_000, "50,000 characters"),
        *(
            (text, "cannot be read")
            for text in (
                "",
                "[A",
                "[A] [A]",
                "[A] * 1,5",
                "[A]([A])",
                "sum",
                "sum()",
                "sum(*[A])",
                "[A] // 2",
                "[A] # x",
            )
        ),
    ],
    ids=lambda text: text[:20],
)
def test_what_is_not_a_formula_gets_a_sentence(text, words):
    with pytest.raises(TourcastError, match=words):
        parsed(text)
