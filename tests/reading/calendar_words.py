"""Writes resources/calendar_words.json from Babel: `python -m tests.reading.calendar_words`.

Loading every language from Babel takes seconds, which is too long to spend on opening a file.
"""

import json

from babel import Locale, localedata

from tourcast.reading.words import CALENDAR_WORDS, COUNTRY_NAMES, UNITS, plain

# Where two languages fit a file equally well, the earlier one is taken.
FIRST = ["en", "es", "pt", "fr", "de", "it", "nl", "pl", "cs", "ru", "tr", "id"]


def month_names(locale):
    names = {}
    for context in ("format", "stand-alone"):
        for width in ("wide", "abbreviated"):
            for month, name in locale.months[context][width].items():
                names.setdefault(plain(name), set()).add(month)
    return {
        name: min(months)
        for name, months in sorted(names.items())
        if len(months) == 1 and not name.replace(" ", "").isdigit()
    }


def country_names():
    """In the languages of the larger destinations, with the short names that CLDR lacks."""
    languages = "en es fr de it pt nl pl cs hr sv nb da fi el tr ru ar id th vi ja ko zh zh_Hant"
    names = {"uk", "us", "usa", "uae", "korea", "holland", "turkey", "czech republic", "hong kong"}
    names |= {"macau", "macao", "great britain", "united states of america", "republic of korea"}
    names |= {"russian federation", "viet nam", "myanmar", "米国", "英国"}
    for language in languages.split():
        for code, name in Locale.parse(language).territories.items():
            if code.isalpha() and code not in ("EU", "EZ", "UN", "QO", "ZZ", "XA", "XB"):
                names |= {plain(name), plain(name.replace("&", "and").replace("St.", "Saint"))}
    return sorted(names)


def main():
    COUNTRY_NAMES.write_text("\n".join(country_names()) + "\n", encoding="utf-8")
    months, units = {}, {}
    for identifier in dict.fromkeys(FIRST + sorted(localedata.locale_identifiers())):
        locale = Locale.parse(identifier) if identifier != "root" else Locale("en")
        for name, month in month_names(locale).items():
            # A region's names join its language's, unless they contradict them.
            known = months.setdefault(locale.language, {})
            if known.setdefault(name, month) != month:
                months[identifier] = month_names(locale)
        for unit in UNITS:
            for pattern in locale._data["unit_patterns"][f"duration-{unit}"]["long"].values():
                if len(word := plain(pattern.replace("{0}", ""))) > 2 or not word.isascii():
                    units.setdefault(word, unit)
    words = {
        "credit": "Unicode CLDR, through Babel. Copyright Unicode, Inc.; Unicode License v3.",
        "months": months,
        "units": units,
    }
    lines = json.dumps(words, ensure_ascii=False, separators=(",", ":")).replace("},", "},\n")
    CALENDAR_WORDS.write_text(lines + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
