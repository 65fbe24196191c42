"""Numbers written as text, and which decimal mark a column of them uses."""

import re
import unicodedata
from math import isfinite, nan

import numpy as np

from tourcast.core.frozen import Array
from tourcast.reading.words import CURRENCIES

# Status letters as statistics offices use them. "k", "m" and "bn" would change the value,
# and "2020 Dec" is a month.
_FLAG = r"(?:(?!bn)[bcdefnprsuvz]{1,2}|a|b[de][ep]|[bde][ep]u|dep|prov|est|rev)\.?"
_FLAG += r"|\*{1,3}|[†‡]|[(\[](?:[a-z]{1,2}|prov|est|rev)[)\]]| \(?\d\)"
_MONEY = rf"(?:us|r|a|nz)?[$€£¥₹₩฿₺]|{CURRENCIES}|kr\.?|zł|kč"
_NUMBER = re.compile(
    rf"'?(?:[pre] ?)?(?P<sign>[-+]?)(?:(?:{_MONEY}) ?)?"
    rf"(?P<digits>[\d.,][\d.,' ]*?)(?P<exponent>e[-+]?\d+)? ?(?:%|{_MONEY})?(?: ?(?:{_FLAG}))?",
)
_MISSING = re.compile(
    r"[-.·/_?*]+|:(?: ?\(?[a-z@]{1,3}\)?)?|[xc]|#?n[./ ]?[adp]\.?|s[./]?d\.?|nan|null|none"
    r"|<na>|[(\[][-a-z]{1,2}[)\]]|missing|not available"
)
_LOOKALIKES = str.maketrans(
    {
        **dict.fromkeys("−–—‐―△▲", "-"),
        **dict.fromkeys("’`´", "'"),
        **dict.fromkeys("¹²³⁴⁵⁾\u200b\u200e\u200f"),
    }
    | {"٫": ".", "٬": "'"}
)


def _written_with(mark: str, separators: str) -> re.Pattern[str]:
    groups = rf"[1-9]\d{{0,2}}([{separators}])(?:\d{{3}}\1)*\d{{3}}"
    if mark == ".":
        groups += r"|[1-9]\d?,(?:\d\d,)+\d{3}"  # lakhs and crores
    return re.compile(rf"(?:{groups}|\d+)(?:\{mark}\d*)?|\{mark}\d+")


_WITH_POINT, _WITH_COMMA = _written_with(".", ", '"), _written_with(",", ". '")
_NO_SEPARATORS = str.maketrans("", "", ", '")
_COMMA_TO_POINT = str.maketrans(",", ".", ". '")


def _tidy(text: str) -> str:
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text.translate(_LOOKALIKES))
    return text.strip().lower()


def is_missing_mark(text: str) -> bool:
    return _MISSING.fullmatch(_tidy(text)) is not None


def parse_number(text: str) -> tuple[float, float]:
    """The value if the decimal mark is a point, and if it is a comma. NaN where it cannot be."""
    if len(text) > 40:
        return nan, nan
    if text.isdecimal():
        return float(text), float(text)
    if text[4:5] == text[7:8] == "-" or not (match := _NUMBER.fullmatch(_tidy(text))):
        return nan, nan  # dates are many, and quickly told
    digits = match["digits"].rstrip()

    def value(pattern: re.Pattern[str], table: dict) -> float:
        if not pattern.fullmatch(digits):
            return nan
        number = float(match["sign"] + digits.translate(table) + (match["exponent"] or ""))
        return number if isfinite(number) else nan

    return value(_WITH_POINT, _NO_SEPARATORS), value(_WITH_COMMA, _COMMA_TO_POINT)


def proven_mark(point: Array, comma: Array) -> str | None:
    """The mark under which more of the cells are numbers at all."""
    lead = int(np.isnan(comma).sum() - np.isnan(point).sum())
    return "point" if lead > 0 else "comma" if lead < 0 else None


def likely_mark(point: Array, comma: Array) -> str | None:
    """The mark that puts doubtful cells near the plain ones: beside 987, 1.091 is no fraction."""
    plain = np.abs(point[(point == comma) & (point != 0)])
    doubtful = np.abs(point - comma) > 0
    if not plain.size or not doubtful.any():
        return None
    sizes = np.log10(plain)

    def distance(values: Array) -> float:
        others = np.log10(np.abs(values[doubtful]))
        return max(others.min() - np.median(sizes), np.median(sizes) - others.max(), 0)

    lead = distance(comma) - distance(point)
    return "point" if lead > 1 else "comma" if lead < -1 else None
