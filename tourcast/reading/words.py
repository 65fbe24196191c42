"""What the words in a table mean: months, units of time, totals, growth rates, measures."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import cache, cached_property, lru_cache
from typing import Any

from tourcast.core.assets import RESOURCES

CALENDAR_WORDS = RESOURCES / "calendar_words.json"
TOTAL = "Total"
UNITS = ("year", "quarter", "month", "week", "day", "hour")

_ACCENTS = re.compile("[\u0300-\u036f\u200b-\u200f\ufeff]")
_SEPARATORS = re.compile(r"[\s_.,;:/\\()\[\]*'’\"–—-]+")
_YEAR = re.compile(r"\d{4}")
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


class Vocabulary:
    """Words that are matched whole, and signs that are matched anywhere, as in Chinese."""

    def __init__(self, words: str, signs: str = "") -> None:
        whole = "|".join(words.split()).replace("_", " ")
        self._source = "|".join([rf"\b(?:{whole})\b", *signs.split()])
        self._matches = lru_cache(maxsize=32_768)(lambda text: self._pattern.search(plain(text)))

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        return re.compile(self._source)

    def __call__(self, text: str) -> bool:
        return self._matches(text) is not None

    def remove(self, text: str) -> str:
        return self._pattern.sub("", plain(text)).strip()


says_total = Vocabulary(
    "(grand_|sub_?)?totals? tota(le|les|is|al|lt|li|ux) all sum summe (ins)?gesamt\\w* zusammen "
    "todos todas ensemble overall world toplam ukupno skupaj razem ogołem celkem spolu osszesen "
    "yhteensa i_alt kokku jumlah всего итого общо συνολο 계 전체 รวม ^t$ ^tot$ ^both",
    "[総总總合][数數計计] 計$ 총계 합계 소계",
)
says_growth = Vocabulary(
    "changes? chg growth yoy y_o_y y_y mom m_m qoq ytd year_to_date year_on_year cumul\\w* "
    "running_total diff(erence)? increase vs var varia(tion|cion|cao|zione)\\w* veranderung\\w* "
    "evolution crescimento crecimiento a[ck]umul\\w* kumul\\w* pch degisim",
    "伸率 増減 前年比 同月比 累計 累计 同比 环比 增长 증감 성장률 누계 δ$",
)
says_economy = Vocabulary("gdp pib bip cpi prices? inflation population income wages?")
says_rate = Vocabulary(
    "rates? ratio occupancy occ prices? fares? adr revpar index indice cpi percent\\w* per_cent "
    "pct pc share average avg mean median load_factor temperature exchange fx inflation "
    "(gdp|pib|bip)_(growth|change) per_(capita|night|room|visitor|guest|person|worker) "
    "ta[sx]a taux tasso ocupa(cion|cao) occupation auslastung precio preco prix preis\\w* "
    f"({CURRENCIES})_?({CURRENCIES})",
    "% 率 指数 平均 률 율 지수 평균",
)
says_visitors = Vocabulary(
    "arrivals? visitors? visits tourists? passengers? pax guests? travell?ers? viajeros? "
    "turistas? chegadas llegadas arrivees arrivi ankunfte gaste"
)
says_other_measure = Vocabulary(
    "\\w*nights? stays pernoctaciones dormidas nuitees presenze spend\\w* revenues? "
    "receipts expenditure sales rooms? beds? bedpl establishments flights seats movements cargo "
    "freight tonnes adjusted trend forecast budget target (ue?b|ov)erna(cht|tt)\\w* "
    "logiernachte yopymiset geceleme nocleg\\w*",
    "泊 过夜 숙박",
)
says_measure_column = Vocabulary(
    "units? uom measures? indi[ck]ator\\w* indic \\w*variabels? variables? "
    "metrics? series statistics? concepts? "
    "contents item adj adjustment scenario unidad indicador merkmal tabellinnehall tiedot onderwerp"
)
says_region = Vocabulary(
    "^(total_)?((north|south|east|west)(ern|east|west)?_|central_|latin_)?"
    "(europ[ea]|asi[ae]|(?<!south_)africa|afrique|americas?|oceania)(_total)?$ "
    "^(eu|ea)(\\d\\d.*)?$ ^(middle_east|caribbean|oecd|asean|scandinavia|benelux|overseas)$ "
    "euro_area european_union schengen "
    "nordics? baltics? gcc ^(?!other|rest|all|total).*_countries$"
)
says_part = Vocabulary("of_which thereof davon darunter dont di_cui waarvan ^incl", "うち 其中")
says_value = Vocabulary("^obs_value ^value$ ^valor$ ^valeur$ ^valore$ ^wert$ ^v4_\\d$")
says_code = Vocabulary(
    "^index$ ^rank$ id code codigo cod key ^no$ ^nr$ ^row$ ^unnamed zip", "^#$ コード 代[码碼] 코드"
)
says_unit = Vocabulary(
    "^(in_)?(numbers?|persons?|people|count|units?|thousands?|millions?|000s?|percent|anzahl)$",
    "^%$",
)
says_remark = Vocabulary("flags? status notes? comments? remarks? footnotes? symbol")
says_issue = Vocabulary(
    "as_of run_?date", "update extract exported generated created release publish"
)
says_date = Vocabulary("dates? time period[oe]? datum fecha data zeit ds", "年月 日付 日期")


def is_plain_total(label: str) -> bool:
    return says_total(label) and not says_visitors.remove(says_total.remove(label))


def names_periods(header: str) -> bool:
    return bool(unit_of_time(header) or says_date(header))


_SCALES = {
    "thousands": Vocabulary("thousands? 000s? 1000s? ths miles milliers tausend", "千人 천명"),
    "millions": Vocabulary("millions? millones milhoes mn mio", "百万"),
}


def unit_in(labels: Iterable[str]) -> str:
    """The unit that the first telling label names."""
    for label in labels:
        if "%" in label or re.search(r"\b(percent\w*|per cent|pct)\b", plain(label)):
            return "%"
        bracket = re.search(r"[(\[]([^()\[\]\d]{1,20})[)\]]\s*$", label)
        for scale, says_scale in _SCALES.items():
            if says_scale(label):
                return scale
        if currency := re.search(r"[$€£¥]|\b(USD|EUR|GBP|JPY)\b", bracket[1] if bracket else ""):
            return currency[0]
    return ""
