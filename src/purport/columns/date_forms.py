"""One date as people write it. It is a span of days: "Jan 2025" is the whole of that month.

A time of day and its zone are dropped, so a document counts on the day that its cell shows.
"""

import re
from calendar import monthrange
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, timedelta

from purport.columns.date_words import date_words, folded, words_in

Span = tuple[date, date]

EPOCH = date(1970, 1, 1)
EXCEL_EPOCH = date(1899, 12, 30)
# The years that a bare number may stand for.
YEARS = range(1500, 2200)
# From 1954 to 2091. Smaller and larger numbers are far likelier to be something else.
EXCEL_SERIALS = range(20_000, 70_000)
# From 1989 to 2096.
UNIX_SECONDS = range(600_000_000, 4_000_000_000)
# A date with its weekday, its time and its zone's name is no longer.
LONGEST = 160
# Stands at the end of a date whose time was dropped.
TIMED = "\n"

NUMBER = re.compile(r"(\d+)(?:[.,]\d+)?")
# Three numbers, of which the first is no year in full. Only the column tells their order.
ANY_ORDER = re.compile(
    r"(?:\D+ |\D+,)?(\d\d?)([./ -]) ?(\d\d?)\2 ?(\d{4}|\d\d|(?<!-)\d)(?:[.,]?\D*)"
)
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]|Z$|[+-]\d\d[:.]\d\d)")
_CLOCK = re.compile(
    r"(?: (?:gmt|utc)?[+−-]\d\d?(?::?\d\d)? )?"  # Chinese puts the zone first.
    r"(?<!\d)(?<!^\d{4}:)(?:\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?![:\d])"
    r"|(?<= )\d\d?\.\d\d(?:\.\d\d)?(?![.\d])"
    r"|\d\d? ?(?:(?:h|uhr|[ap]\.?m)(?![^\W\d])|[시時时点]|นาฬิกา|ໂມງ))"
    r"|(?<=\d{8})t\d{4}"
)
_ZONE = re.compile(r"^[^\d,]*?(?:[+−-]\d\d:?\d\d\b|(?= \d{4}$))|\(.*")
# RIS writes a year, a month, a day and a remark, and may leave any but the first empty.
_RIS = re.compile(r"(\d{4})/(?:(\d\d?)/(\d\d?)?|/\d?\d?)?(?:/\D*)?")
_QUARTER = re.compile(r"(\d{4})(?:[ /-]?q([1-4])|[년年] ?第?([1-4])(?:분기|季度?))")
_QUARTER_FIRST = re.compile(r"(?:q([1-4])|([1-4])q)[ /'’,-]*(\d{4}|\d\d)")
_WEEK = re.compile(r"(\d{4})[ -]?w(\d\d?)")
_OTHER_SIGN = re.compile(r"[!\"#$%&*+;<=>?\\^|~€£¥]")
_NUMBERS = re.compile(r"\d+")


def without_time(cell: str) -> str:
    """A cell as the functions here take it. Moments are many, and their days are few."""
    if _ISO.match(cell):
        return cell[:10]
    if len(cell) > LONGEST:
        return ""
    if number := NUMBER.fullmatch(cell):
        digits = number[1]
        if len(digits) in (12, 14) and int(digits[:4]) in YEARS:
            return digits[:8]
        if len(digits) in (13, 16, 19):  # thousandths of a second, and finer
            digits = digits[:10]
        if int(digits) in UNIX_SECONDS:
            return str(int(digits) // 86400 * 86400)
        return digits if int(digits) in EXCEL_SERIALS or cell == f"{digits}.0" else cell
    text = " ".join(folded(cell).split())
    for clock in _CLOCK.finditer(text):
        before = text[: clock.start()]
        numbers = _NUMBERS.findall(before)
        if len(numbers) > 1 or len("".join(numbers)) == 8:
            return before.removesuffix("t" * before[-2:-1].isdigit()).rstrip("_:,@- ") + TIMED
        if ":" in clock[0]:  # The year is still to come: "Fri Mar 14 20:19:24 +0000 2025".
            after = _ZONE.sub("", text[clock.end() :])
            return f"{before} {after}".strip(" ,-") + TIMED
    return text


def read_span(day: str, order: str, languages: Iterable[str]) -> Span | None:
    """The first and last day of one date, in the first of these languages that reads it.

    `order` is that of a date such as 03/04/25: "dmy", "mdy" or "ymd".
    """
    with suppress(ValueError, OverflowError):
        text = day.rstrip(TIMED)
        if (number := text.rstrip("年년")).isdecimal():
            return _numbered(int(number))
        if found := _RIS.fullmatch(text):
            return _of_numbers([each for each in found.groups() if each], order)
        if found := _QUARTER.fullmatch(text):
            return months(int(found[1]), 3 * int(found[2] or found[3]) - 2, 3)
        if found := _QUARTER_FIRST.fullmatch(text):
            return months(_year(found[3]), 3 * int(found[1] or found[2]) - 2, 3)
        if found := _WEEK.fullmatch(text):
            monday = date.fromisocalendar(int(found[1]), int(found[2]), 1)
            return monday, monday + timedelta(6)
        if _OTHER_SIGN.search(text) or not text[-1:] or text[0] in "-−":
            return None
        if not words_in(text):
            return None if "," in text.rstrip(",") else _in_figures(text, order)
        for code in languages:
            with suppress(ValueError):
                if span := _in_words(day, order, code):
                    return span
    return None


def has_date_numbers(day: str) -> bool:
    """Whether it has a year in full or two small numbers, and no other number."""
    numbers = _NUMBERS.findall(day)
    years = [number for number in numbers if len(number) == 4 and int(number) in YEARS]
    small = [number for number in numbers if len(number) <= 2]
    if not len(years) + len(small) == len(numbers) <= 3:
        return False
    return bool(years) or (len(small) > 1 and len(small[-1]) == 2)


def _in_figures(text: str, order: str) -> Span | None:
    numbers = _NUMBERS.findall(text)
    if len(numbers) == 3 and len(numbers[0]) < 4 and not ANY_ORDER.fullmatch(text):
        return None
    return _of_numbers(numbers, order) if numbers[1:] else None


def _of_numbers(numbers: list[str], order: str) -> Span | None:
    """A year, and a month and a day if there are those."""
    order = "ymd" if len(numbers[0]) == 4 else order if numbers[2:] else "my"
    parts = dict(zip(order, numbers, strict=False))
    if len(numbers) > 3 or ("d" not in parts and len(parts.get("y", "")) != 4):
        return None
    if "m" not in parts:
        return months(_year(parts["y"]), 1, 12)
    if len(parts["m"]) > 2:
        return None
    return _dated(parts["y"], int(parts["m"]), parts.get("d"))


def _in_words(day: str, order: str, code: str) -> Span | None:
    known, numbers = date_words(code), list(_NUMBERS.finditer(day))
    if not numbers:
        return None
    start, end = numbers[0].start(), numbers[-1].end()
    before, inner, after = (
        words_in(part, known.phrases) for part in (day[:start], day[start:end], day[end:])
    )
    figures = [number[0] for number in numbers]
    if day.endswith(TIMED):  # Beside a time, any word may say "at" or name a zone.
        before, after = ([w for w in part if w in known.months] for part in (before, after))
    words = [*before, *inner, *after]
    if not all(word in known.months or word in known.fillers for word in words):
        return None
    named = [known.months[word] for word in words if word in known.months]
    # The Spanish "mar" is Tuesday too.
    if before and before[0] in known.months.keys() & known.fillers and (named[1:] or figures[2:]):
        named = named[1:]
    if not named:
        if not inner:
            return _in_figures(day[start:end], order) if figures[2:] else None
        return None if code == "en" else _of_numbers(figures, known.order)
    if named[1:]:
        return _of_months(named, figures, year_first=not before)
    if not figures[1:]:  # "Jan 25" would be a day.
        whole = len(figures[0]) == 4 or re.fullmatch(r"\D+(?:-|['’])\d\d", day)
        return _dated(figures[0], named[0], None) if whole and not day.endswith(TIMED) else None
    if figures[2:]:
        return None
    year, number = figures if len(figures[0]) == 4 else figures[::-1]
    return _dated(year, named[0], number)


def _of_months(named: list[int], years: list[str], year_first: bool) -> Span | None:
    """A journal's issue: "2023 Apr-Jun", "Nov/Dec 2023" or "2022 Dec-2023 Jan"."""
    if len(named) != 2 or len(years) > 2 or any(len(year) != 4 for year in years):
        return None
    first, last = int(years[0]), int(years[-1])
    if named[1] < named[0] and not years[1:]:
        first, last = (first, last + 1) if year_first else (first - 1, last)
    span = months(first, named[0])[0], months(last, named[1])[1]
    return span if span[0] < span[1] else None


def _numbered(number: int) -> Span | None:
    if number in YEARS:
        return months(number, 1, 12)
    if number in EXCEL_SERIALS:
        return _day(EXCEL_EPOCH + timedelta(number))
    if number // 100 in YEARS:
        return months(number // 100, number % 100)
    if number // 10_000 in YEARS:
        return _day(date(number // 10_000, number // 100 % 100, number % 100))
    return _day(EPOCH + timedelta(seconds=number)) if number in UNIX_SECONDS else None


def _dated(year: str, month: int, day: str | None) -> Span:
    return months(_year(year), month) if day is None else _day(date(_year(year), month, int(day)))


def _year(digits: str) -> int:
    """Two digits are a year from 1969 to 2068, as in POSIX."""
    if len(digits) not in (2, 4):
        raise ValueError(digits)
    return int(digits) if len(digits) == 4 else 1969 + (int(digits) - 69) % 100


def _day(day: date) -> Span:
    return day, day


def months(year: int, month: int, count: int = 1) -> Span:
    end = month + count - 1
    return date(year, month, 1), date(year, end, monthrange(year, end)[1])
