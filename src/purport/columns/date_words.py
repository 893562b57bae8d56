"""The words that each language writes in a date, from the Unicode CLDR."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from functools import cache
from itertools import product

import regex

from purport.language.codes import NAMES

# These are tried first, since the data of all the others takes 80 MB.
COMMON = ("en", "de", "fr", "es", "it", "pt", "nl")
EVERY = (*COMMON, *(code for code in NAMES if code not in COMMON))

# The locales of a language, where one is not enough or its code is another.
_LOCALES = {
    "ar": "ar ar_DZ ar_MA ar_SY",
    "de": "de de_AT",
    "es": "es es_PE",
    "ku": "ku ckb",
    "no": "nb nn",
    "sr": "sr sr_Latn",
    "tl": "fil",
    "zh": "zh zh_Hant",
}
# What people write and the CLDR does not: ordinals, and the "Mrz" of Windows.
_FILLERS = {"en": "st nd rd th of the", "es": "del o", "fr": "er le", "pt": "o"}
_MONTHS = {"de": {"mrz": 3}}
_WORD = regex.compile(r"[\p{L}\p{M}]+")
# Accents, and marks of direction.
_IGNORED = regex.compile(r"[\u0300-\u036f\p{Cf}]")


@dataclass(frozen=True)
class DateWords:
    months: dict[str, int]
    fillers: frozenset[str]
    """Weekdays, and words such as "de" and "年"."""
    phrases: tuple[str, ...]
    """The names that have several words, the longest first. Each is looked up as one."""
    order: str
    """Of the day, month and year, as in "dmy"."""
    shape: str
    """Of its long form."""


def folded(text: str) -> str:
    """In lower case, with plain spaces and digits, and without accents."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", _IGNORED.sub("", unicodedata.normalize("NFKD", text)))
    return text.lower()


def words_in(text: str, phrases: Iterable[str] = ()) -> list[str]:
    for phrase in phrases:
        if phrase in text:
            text = text.replace(phrase, "".join(_WORD.findall(phrase)))
    return _WORD.findall(text)


def shape_of(text: str) -> str:
    """Such as "0. a 0" for "14. März 2025"."""
    return regex.sub(r"\d+", "0", _WORD.sub("a", text))


@cache
def date_words(code: str) -> DateWords:
    from babel import Locale
    from babel.dates import format_date

    locales = [Locale.parse(name) for name in _LOCALES.get(code, code).split()]
    # The ways to write each month, and under 0 the weekdays.
    written: list[tuple[int, str]] = []
    for locale, use, width in product(locales, ("format", "stand-alone"), ("wide", "abbreviated")):
        written += [(month, folded(name)) for month, name in locale.months[use][width].items()]
        written += [(0, folded(name)) for name in locale.days[use][width].values()]
    several = {name for _, name in written if words_in(name)[1:] and "0" not in shape_of(name)}
    phrases = tuple(sorted((name.rstrip(".") for name in several), key=len, reverse=True))
    weekdays = {word for month, name in written if not month for word in words_in(name, phrases)}
    # A whole date may inflect a name, or join a word to it.
    for locale, month, length in product(locales, range(1, 13), ("long", "medium")):
        written.append((month, folded(format_date(date(2025, month, 1), length, locale))))
    for locale, day in product(locales, range(1, 8)):
        written.append((0, folded(format_date(date(2025, 1, day), "full", locale))))
    words = [(month, word) for month, text in written for word in words_in(text, phrases)]
    months = _of_one_month(words) | _MONTHS.get(code, {})
    fillers = {word for _, word in words if word not in months} | weekdays
    fillers.update(_FILLERS.get(code, "").split())
    # A name may be cut anywhere after three letters: "Sept", "Tues".
    starts = ((month, start) for word, month in months.items() for start in _starts(word) - fillers)
    fields = regex.findall(r"%\(([dMy])", locales[0].date_formats["long"].format)
    return DateWords(
        _of_one_month(starts) | months,
        frozenset(fillers.union(*map(_starts, weekdays))),
        phrases,
        "".join(fields).lower(),
        shape_of(folded(format_date(date(2025, 1, 1), "long", locales[0]))),
    )


def _of_one_month(words: Iterable[tuple[int, str]]) -> dict[str, int]:
    """A word that goes with several months, as the Vietnamese "tháng" does, names none."""
    months = defaultdict(set)
    for month, word in words:
        if month:
            months[word].add(month)
    return {word: own.pop() for word, own in months.items() if len(own) == 1}


def _starts(word: str) -> set[str]:
    return {word[:end] for end in range(3, len(word))}
