"""Dates as people write them. Each is a span of days: "Jan 2025" is the whole of that month.

A time of day and its zone are dropped, so a document counts on the day that its cell shows.
"""

import re
from calendar import monthrange
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, timedelta

import numpy as np
from dateutil import parser

from purport._runtime.arrays import Ints
from purport.errors import InputError, counted
from purport.files import Value
from purport.trends.cells import factorise, spellings

Span = tuple[date, date]

EPOCH = date(1970, 1, 1)
EXCEL_EPOCH = date(1899, 12, 30)
YEARS = range(1500, 2200)
# From 1954 to 2091. Smaller and larger numbers are far likelier to be something else.
EXCEL_SERIALS = range(20_000, 70_000)
# From 1989 to 2096.
UNIX_SECONDS = range(600_000_000, 4_000_000_000)
# Months with no year are put in the years from this one, which no real date has.
NO_YEAR = 1
# A date is taken for a slip or a placeholder, such as 1900-01-01, if it lies further from the
# middle half of the dates than this many years, and than this many times that half's width.
FAR = 20
# The cells that are read to tell whether a column holds dates, and the share that must be dates.
SAMPLE = 200
MOSTLY = 0.8
LONGEST = 80

# English, German, French, Spanish, Italian, Portuguese and Dutch.
_MONTHS = """jan january januar jänner janvier janv enero ene gennaio gen janeiro januari
    feb february februar février févr fevrier febrero febbraio fevereiro fev februari
    mar march märz mär mrz mars marzo março maart mrt
    apr april avril avr abril abr aprile
    may mai mayo maggio mag maio mei
    jun june juni juin junio giugno giu junho
    jul july juli juillet juil julio luglio lug julho
    aug august août aout agosto ago augustus
    sep sept september septembre septiembre settembre set setembro
    oct october oktober okt octobre octubre ottobre ott outubro out
    nov november novembre noviembre novembro
    dec december dezember dez décembre déc decembre diciembre dic dicembre dezembro"""


class _Words(parser.parserinfo):
    MONTHS = [tuple(line.split()) for line in _MONTHS.splitlines()]  # noqa: RUF012
    JUMP = [*parser.parserinfo.JUMP, "de", "del", "er"]  # noqa: RUF012


_WORDS = _Words()
_TIME = re.compile(
    r"[T_]?(?<![\d:])\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[AaPp]\.?[Mm]\b\.?)?"
    r"(?: ?(?:Z|UTC|[A-Z]{1,3}T|Uhr)\b)?(?: ?[+-]\d\d?(?::?\d\d)?\b)?"
    r"(?: ?[(\[].*| [A-Z]\w+/\S+)?|(?<=\d{8})T\d{4}\S*"
)
_ISO = re.compile(r"\d{4}-\d\d-\d\d[T ]")
_EITHER_ORDER = re.compile(r"(?:[^\W\d]+[.,]* )?(\d\d?)[./ -] ?(\d\d?)[./ -] ?(\d{4}|\d\d)\.?")
_YEAR_FIRST = re.compile(r"(\d{4}) ?[./年년 -] ?(\d\d?)(?: ?[./月월 -] ?(\d\d?))?[.月월日일]?")
_MONTH_YEAR = re.compile(r"(\d\d?)[./-](\d{4})")
_NAME_AND_YEAR = re.compile(r"([^\W\d]+)\.?(?:-| ?['’])(\d\d)")
_NUMBER = re.compile(r"(\d+)(?:[.,]\d+)?")
_QUARTER = re.compile(r"(?i)(\d{4})[ /-]?Q([1-4])")
_QUARTER_FIRST = re.compile(r"(?i)(?:Q([1-4])|([1-4])Q)[ /'’,-]*(\d{4}|\d\d)")
_WEEK = re.compile(r"(?i)(\d{4})[ -]?W(\d\d?)")
_DATE_HEADING = re.compile(
    r"(?i)dat(?:e|um)|time(?:stamp)?$|year|month|period|created|opened|received|submitted|published"
    r"|posted|fecha|jahr|année|año|(?:\b|_)(?:day|when|at|on|ts|py)$"
)


@dataclass(frozen=True)
class Dates:
    """For each cell that has a date, its place in the column, and its first and last day."""

    rows: Ints
    first: Ints
    """Days count from 1970."""
    last: Ints
    blank: int
    unread: list[str]
    """The cells that hold something else."""
    far: list[str]
    """The dates that are too far from the rest to be believed."""

    def notes(self, column: str) -> list[str]:
        """A sentence for each kind of cell that is left out."""
        return [
            *left_out(self.blank, f"with nothing in {column!r}"),
            *left_out(len(self.unread), f"whose {column!r} is not a date", self.unread),
            *left_out(len(self.far), f"whose {column!r} is far from all the others", self.far),
        ]


def left_out(count: int, cause: str, cells: Sequence[str] = ()) -> list[str]:
    examples = ", ".join(repr(cell[:LONGEST]) for cell in list(dict.fromkeys(cells))[:3])
    said = f"Left out {counted(count, 'document')} {cause}{examples and f', such as {examples}'}."
    return [said] if count else []


def read_dates(cells: Sequence[Value], column: str, day_first: bool | None = None) -> Dates:
    """Raises `InputError` if most of the filled cells are no dates, or their order is in doubt."""
    if day_first not in (None, True, False):
        raise InputError(f"`day_first` is True, False or None, not {day_first!r}.")
    written = spellings(cells)
    days, codes = factorise(map(_without_time, written))
    copies = np.bincount(codes, minlength=len(days))
    filled = np.array([cell != "" for cell in written], bool)
    spans: list[Span | None] = [None] * len(days)
    if _readable_share(_sample(written)):  # or else it may be long work, and for nothing
        order = _order(days, copies, column, day_first)
        spans = _months_alone(days, copies) or [read_span(day, order) for day in days]
    known = np.array([span is not None for span in spans], bool)[codes]
    if 2 * known.sum() <= filled.sum():
        held = [
            f"It holds {written[at][:LONGEST]!r}." for at in np.flatnonzero(filled & ~known)[:1]
        ]
        raise InputError(
            f"The column {column!r} is not one of dates. {held[0] if held else 'It is empty.'}",
            "Name another with --date (date= in Python).",
            "date",
        )
    bounds = np.array([[day_number(day) for day in span or (EPOCH, EPOCH)] for span in spans])
    first, last = bounds[codes].T
    low, high = np.quantile(first[known], [0.25, 0.75])
    margin = FAR * max(high - low, 366)
    far = known & ((first < low - margin) | (first > high + margin))
    rows = np.flatnonzero(known & ~far)
    unread, distant = ([written[at] for at in np.flatnonzero(m)] for m in (filled & ~known, far))
    return Dates(rows, first[rows], last[rows], int((~filled).sum()), unread, distant)


def holds_dates(cells: Sequence[Value], column: str) -> bool:
    """Whether most cells are dates. Bare numbers are dates only under a heading that says so."""
    sample = _sample(spellings(cells))
    bare = sum(bool(_NUMBER.fullmatch(cell)) for cell in sample) > MOSTLY * len(sample)
    return _readable_share(sample) >= MOSTLY and (not bare or bool(_DATE_HEADING.search(column)))


def day_number(day: date) -> int:
    return (day - EPOCH).days


def _sample(written: Sequence[str]) -> list[str]:
    filled = list(filter(None, written))
    return filled[:: len(filled) // SAMPLE + 1]


def _readable_share(sample: Sequence[str]) -> float:
    days = map(_without_time, sample)
    read = (read_span(day, "dmy") or read_span(day, "mdy") or _WORDS.month(day) for day in days)
    return sum(map(bool, read)) / max(len(sample), 1)


def _without_time(cell: str) -> str:
    if _ISO.match(cell):
        return cell[:10]
    if len(cell) > LONGEST:
        return ""
    if ":" in cell or "T" in cell:
        return " ".join(_TIME.sub(" ", cell).split()).rstrip(",@- ").removesuffix(" at")
    # Numbers that stand for moments are many, and the days that they fall on are few.
    if number := _NUMBER.fullmatch(cell):
        digits = number[1]
        if len(digits) in (12, 14) and int(digits[:4]) in YEARS:
            return digits[:8]
        if len(digits) in (13, 16, 19):  # thousandths of a second, and finer
            digits = digits[:10]
        if int(digits) in UNIX_SECONDS:
            return str(int(digits) // 86400 * 86400)
        if int(digits) in EXCEL_SERIALS or cell == f"{digits}.0":
            return digits
    return cell


def _order(days: Sequence[str], copies: Ints, column: str, day_first: bool | None) -> str:
    """Which of "dmy", "mdy" and "ymd" the dates such as 03/04/25 have."""
    if day_first is not None:
        return "dmy" if day_first else "mdy"
    matches = {at: found for at, day in enumerate(days) if (found := _EITHER_ORDER.fullmatch(day))}
    parts = np.array([list(map(int, found.groups())) for found in matches.values()])
    if not matches or (parts[:, 0] == parts[:, 1]).all():
        return "dmy"
    one, two, three = parts.T
    # A few years and many days, as in 25-01-31.
    if three.max() <= 31 and two.max() <= 12 and len(set(three)) > 3 * len(set(one)) + 12:
        return "ymd"
    weights = copies[list(matches)]
    shows = {"dmy": (one > 12) & (two <= 12), "mdy": (two > 12) & (one <= 12)}
    votes = {order: weights[own].sum() for order, own in shows.items()}
    best = max(votes, key=votes.__getitem__)
    # Some 60% of days show their order. Where hardly any does, those few may be slips.
    if votes[best] > max(0.9 * sum(votes.values()), 0.01 * weights.sum()):
        return best
    written = [found[0] for found in matches.values()]
    if min(votes.values()):
        examples = " and ".join(repr(written[own.argmax()]) for own in shows.values())
        problem = f"has some dates day first and some month first, such as {examples}"
    else:
        doubtful = (one != two) & (np.maximum(one, two) <= 12)
        problem = f"could be day first or month first, as in {written[doubtful.argmax()]!r}"
    raise InputError(
        f"The column {column!r} {problem}.",
        "Say which with --day-first or --month-first (day_first=True or False in Python).",
        "day_first",
    )


def _months_alone(days: Sequence[str], copies: Ints) -> list[Span | None] | None:
    """If the column is of months with no year: they run from the end of their longest gap."""
    months = [_WORDS.month(day.rstrip(".")) for day in days]
    named = copies[[bool(month) for month in months]].sum()
    if 2 * named <= copies[[bool(day) for day in days]].sum():
        return None
    held = sorted({month for month in months if month})
    start = held[np.diff(held, prepend=held[-1] - 12).argmax()]
    return [_months(NO_YEAR + (month < start), month) if month else None for month in months]


def read_span(text: str, order: str) -> Span | None:
    """The first and last day of one date with no time, or None if it is no date."""
    with suppress(ValueError, OverflowError):
        return _span(text, order)
    return None


def _span(text: str, order: str) -> Span | None:
    if found := _NUMBER.fullmatch(text):
        if text.isdecimal():
            return _numbered(int(text))
    elif found := _EITHER_ORDER.fullmatch(text):
        parts = dict(zip(order, found.groups(), strict=True))
        return _day(date(_year(parts["y"]), int(parts["m"]), int(parts["d"])))
    if found := _YEAR_FIRST.fullmatch(text):
        year, month = int(found[1]), int(found[2])
        return _day(date(year, month, int(found[3]))) if found[3] else _months(year, month)
    if found := _MONTH_YEAR.fullmatch(text):
        return _months(int(found[2]), int(found[1]))
    if (found := _NAME_AND_YEAR.fullmatch(text)) and (named := _WORDS.month(found[1])):
        return _months(_year(found[2]), named)
    if found := _QUARTER.fullmatch(text):
        return _months(int(found[1]), 3 * int(found[2]) - 2, 3)
    if found := _QUARTER_FIRST.fullmatch(text):
        return _months(_year(found[3]), 3 * int(found[1] or found[2]) - 2, 3)
    if found := _WEEK.fullmatch(text):
        monday = date.fromisocalendar(int(found[1]), int(found[2]), 1)
        return monday, monday + timedelta(6)
    return _in_words(text)


def _in_words(text: str) -> Span | None:
    """dateutil fills in what a date lacks, so two defaults show what that is."""
    if not any(map(_WORDS.month, re.findall(r"[^\W\d]+", text))):
        return None
    one, other = (
        parser.parse(text, _WORDS, default=default, ignoretz=True).date()
        for default in (datetime(2000, 1, 1), datetime(2004, 1, 28))
    )
    if one.year != other.year:
        return None
    return _day(one) if one == other else _months(one.year, one.month)


def _numbered(number: int) -> Span | None:
    if number in YEARS:
        return _months(number, 1, 12)
    if number in EXCEL_SERIALS:
        return _day(EXCEL_EPOCH + timedelta(number))
    if number // 100 in YEARS:
        return _months(number // 100, number % 100)
    if number // 10_000 in YEARS:
        return _day(date(number // 10_000, number // 100 % 100, number % 100))
    return _day(EPOCH + timedelta(seconds=number)) if number in UNIX_SECONDS else None


def _year(digits: str) -> int:
    return datetime.strptime(digits.zfill(2), "%y").year if len(digits) <= 2 else int(digits)


def _day(day: date) -> Span:
    return day, day


def _months(year: int, month: int, count: int = 1) -> Span:
    end = month + count - 1
    return date(year, month, 1), date(year, end, monthrange(year, end)[1])


def read_limit(limit: object, option: str, day_first: bool | None) -> tuple[int, int]:
    """The first and last day of one date that a user gives as a limit."""
    day = _without_time(limit.isoformat() if isinstance(limit, date) else str(limit).strip())
    span = read_span(day, _order([day], np.ones(1, np.int64), option, day_first))
    if span is None:
        raise InputError(f"`{option}` is a date such as 2025-03-15 or 2025-Q2, not {limit!r}.")
    return day_number(span[0]), day_number(span[1])
