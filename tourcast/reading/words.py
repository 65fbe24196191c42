"""What the words in a table mean: months, units of time, totals, growth rates, measures."""

import json
import re
import tomllib
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import cache, cached_property, lru_cache
from typing import Any

from tourcast.core.assets import RESOURCES

CALENDAR_WORDS = RESOURCES / "calendar_words.json"
COUNTRY_NAMES = RESOURCES / "country_names.txt"
TOTAL = "Total"
UNITS = ("year", "quarter", "month", "week", "day", "hour")

_ACCENTS = re.compile("[\u0300-\u036f\u200b-\u200f\ufeff]")
_SEPARATORS = re.compile(r"[\s_.,;:/\\()\[\]*'’\"–—-]+")
_YEAR = re.compile(r"\d{4}( ?\(\w\))?")
_NOTE = re.compile(
    r"^[-–*•] +| ?\[(?i:(foot)?notes?) [\d, ]+\]"
    r"|(?<=[^\W\d]) ?\*+$|(?<=\)) \([a-e]\)$|(?<=[^\W\d]{3})([¹²³⁴†‡]+⁾?| \d[/)]| ?\([a-e]\))+$"
)
_IN_USE = {"sept": 9, "mrz": 3, "mrt": 3, "maerz": 3, "setiembre": 9, "fev": 2, "jui": 6}
_UNITS_IN_USE = {
    **dict.fromkeys(("yr", "fy", "annee", "anio", "연도", "년도", "年份", "年度", "年別"), "year"),
    **dict.fromkeys(("mo", "mon", "mth", "月", "月份", "月別", "월"), "month"),
    **dict.fromkeys(("q", "qtr", "季度"), "quarter"),
    **dict.fromkeys(("wk", "kw", "yearweek"), "week"),
}
_NUMERALS = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii")
CURRENCIES = (
    "usd|eur|gbp|jpy|cny|aud|chf|krw|brl|mxn|inr|thb|try|nzd|cad|sek|nok|dkk|pln|czk|huf|sgd|hkd|"
    "twd|myr|idr|aed|zar"
)


@lru_cache(maxsize=65_536)
def plain(text: str) -> str:
    """Lower case, without accents, with single spaces for punctuation."""
    if not text.isascii():
        bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold().replace("ı", "i")))
        text = unicodedata.normalize("NFC", bare)
    return _SEPARATORS.sub(" ", text.lower()).strip()


@cache
def _calendar_words() -> dict[str, Any]:
    return json.loads(CALENDAR_WORDS.read_text(encoding="utf-8"))


def month_names(texts: Iterable[str], fewest: int = 2) -> dict[str, int]:
    """The months of English, and of the language that explains most of the texts.

    One language is chosen because they disagree: "listopad" is November in Polish and October in
    Croatian.
    """
    words: set[str] = set()
    for text in {_YEAR.sub(" ", text) for text in texts}:
        whole = plain(text)
        words.update((whole, whole.strip("0123456789 "), *whole.split()))
    languages: dict[str, dict[str, int]] = _calendar_words()["months"]
    matches = Counter({code: len(words & names.keys()) for code, names in languages.items()})
    best, found = matches.most_common(1)[0]
    names = _IN_USE | languages["en"] | (languages[best] if found >= fewest else {})
    # Numerals that stop at IV are quarters, and those that pass XII are a list.
    is_roman = words >= {*_NUMERALS[:5]} and words.isdisjoint(("xiii", "xiv")) and found < 12
    return names | ({name: n for n, name in enumerate(_NUMERALS, 1)} if is_roman else {})


def unit_of_time(header: str) -> str | None:
    """The unit that heads a column: "month" for "Mes", "MONTH_NUM" or "cod mes"."""
    filler = r"\b(no|nr|num|number|code?|id|of|the|calendar|fiscal|financial|iso|ref|arrival)\b"
    whole, known = re.sub(filler, "", plain(header)).strip(), _calendar_words()["units"]
    units = {_UNITS_IN_USE.get(word) or known.get(word) for word in whole.split()}
    return units.pop() if len(units) == 1 and None not in units else known.get(whole)


@cache
def _table_words() -> dict[str, dict[str, str]]:
    text = (RESOURCES / "table_words.toml").read_text(encoding="utf-8")
    return tomllib.loads(text.replace("CURRENCY", CURRENCIES))


class Vocabulary:
    """One section of table_words.toml."""

    def __init__(self, section: str) -> None:
        self._section = section
        self._matches = lru_cache(maxsize=32_768)(lambda text: self._pattern.search(plain(text)))

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        entry = _table_words()[self._section]
        whole = "|".join(entry["words"].split()).replace("_", " ")
        return re.compile("|".join([rf"\b(?:{whole})\b", *entry.get("signs", "").split()]))

    def __call__(self, text: str) -> bool:
        return self._matches(text) is not None

    def remove(self, text: str) -> str:
        return self._pattern.sub("", plain(text)).strip()


says_total = Vocabulary("total")
says_growth = Vocabulary("growth")
says_also_a_name = Vocabulary("also_a_name")
says_economy = Vocabulary("economy")
says_rate = Vocabulary("rate")
says_visitors = Vocabulary("visitors")
says_other_measure = Vocabulary("other_measure")
says_measure_column = Vocabulary("measure_column")
says_region = Vocabulary("region")
says_part = Vocabulary("part")
says_value = Vocabulary("value")
says_code = Vocabulary("code")
says_unit = Vocabulary("unit")
says_remark = Vocabulary("remark")
says_issue = Vocabulary("issue")
says_date = Vocabulary("date")
says_running = Vocabulary("running")
says_moving = Vocabulary("moving")
says_price = Vocabulary("price")
says_price_of_things = Vocabulary("price_of_things")
says_count = Vocabulary("count")
says_division = Vocabulary("division")
says_rest = Vocabulary("rest")
says_fiscal = Vocabulary("fiscal")
says_this_year = Vocabulary("this_year")
says_last_year = Vocabulary("last_year")


def is_plain_total(label: str) -> bool:
    return says_total(label) and not says_visitors.remove(says_total.remove(label))


def says_restated(label: str) -> bool:
    return (says_growth(label) and not says_also_a_name(label)) or says_running(label)


@lru_cache(maxsize=4096)
def names_rate(label: str, is_count: bool = False) -> bool:
    """Where the figures could be counts, "Full price tickets" are tickets."""
    return says_rate(label) or (
        says_price(label) and not (is_count and says_price_of_things(label))
    )


def names_count(label: str) -> bool:
    return says_visitors(label) or says_count(label)


@cache
def countries() -> frozenset[str]:
    return frozenset(COUNTRY_NAMES.read_text(encoding="utf-8").splitlines())


@lru_cache(maxsize=4096)
def without_notes(label: str) -> str:
    return _NOTE.sub("", label).strip() or label


def unmarked(labels: Iterable[str]) -> dict[str, str]:
    """Each without its note markers, unless they tell it from another, as a hotel's stars do."""
    bare = {label: without_notes(label) for label in labels}
    uses = Counter(bare.values())
    return {old: new if uses[new] == 1 or "[" in old else old for old, new in bare.items()}


@lru_cache(maxsize=4096)
def names_periods(header: str) -> bool:
    return bool(unit_of_time(header) or says_date(header))


_SCALES = {scale: Vocabulary(scale) for scale in ("thousands", "millions")}


def says_scale(label: str) -> bool:
    return any(says(label) for says in _SCALES.values())


def unit_in(labels: Iterable[str]) -> str:
    """The unit that the first telling label names."""
    return next(filter(None, map(_unit, labels)), "")


@lru_cache(maxsize=4096)
def _unit(label: str) -> str:
    if "%" in label or re.search(r"\b(percent\w*|per cent|pct)\b", plain(label)):
        return "%"
    bracket = re.search(r"[(\[]([^()\[\]\d]{1,20})[)\]]\s*$", label)
    currency = re.search(r"[$€£¥]|\b(USD|EUR|GBP|JPY)\b", bracket[1] if bracket else "")
    scales = (scale for scale, says in _SCALES.items() if says(label))
    return next(scales, currency[0] if currency else "")
