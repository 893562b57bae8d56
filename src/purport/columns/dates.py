"""A column of dates. Its cells together tell their language, and the order of their numbers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from itertools import compress

import numpy as np

from purport._runtime.arrays import Bools, Ints
from purport.columns.cells import Item, factorise, spellings
from purport.columns.date_forms import (
    ANY_ORDER,
    EPOCH,
    NUMBER,
    TIMED,
    Span,
    has_date_numbers,
    months,
    read_span,
    without_time,
)
from purport.columns.date_words import COMMON, EVERY, date_words, shape_of, words_in
from purport.errors import DateOrderError, InputError, counted
from purport.files import Value

# Months with no year are put in the years from this one, which no real date has.
NO_YEAR = 1
# A date in any other year stands for "never" or "not set", as 9999-12-31 and 0001-01-01 do.
REAL_YEARS = range(1000, 2999)
# A date is taken for a slip or a placeholder, such as 1900-01-01, if it lies further from the
# middle half of the dates than this many years, and than this many times that half's width.
FAR = 20
# The cells that are read to tell whether a column holds dates, and the share that must be dates.
SAMPLE = 200
MOSTLY = 0.8
# An order is taken if the dates would lie so close in the wrong one less often than this.
CHANCE = 0.01
# The characters that a message quotes of a cell.
QUOTED = 80

_ORDERS = ("dmy", "mdy", "ymd")
_VERSION = re.compile(r"[1-9]\d?\.[1-9]\d?\.\d\d?")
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
    left: Ints = field(default_factory=lambda: np.zeros(0, np.int64))
    """The places of the `unread` cells, and then of the `far` ones."""
    order: str | None = None
    """That of dates such as 03/04/25, if there are any: "dmy", "mdy" or "ymd"."""
    whole: "Dates | None" = None
    """The column that these were taken from."""

    def take(self, rows: Ints) -> "Dates":
        """Those at these sorted places, which are numbered anew."""
        own, left = np.isin(self.rows, rows), np.isin(self.left, rows)
        return Dates(
            np.searchsorted(rows, self.rows[own]),
            self.first[own],
            self.last[own],
            len(rows) - int(own.sum() + left.sum()),
            list(compress(self.unread, left)),
            list(compress(self.far, left[len(self.unread) :])),
            np.searchsorted(rows, self.left[left]),
            self.order,
            self.whole or self,
        )

    def notes(self, column: str) -> list[str]:
        """A sentence for each kind of cell that is left out."""
        return [
            *left_out(self.blank, f"with nothing in {column!r}"),
            *left_out(len(self.unread), f"whose {column!r} is not a date", self.unread),
            *left_out(len(self.far), f"whose {column!r} is far from all the others", self.far),
        ]


def left_out(count: int, cause: str, cells: Sequence[str] = ()) -> list[str]:
    examples = ", ".join(repr(cell[:QUOTED]) for cell in list(dict.fromkeys(cells))[:3])
    said = f"Left out {counted(count, 'document')} {cause}{examples and f', such as {examples}'}."
    return [said] if count else []


def check_order(day_first: object) -> None:
    if day_first not in (None, True, False):
        raise InputError(f"`day_first` is True, False or None, not {day_first!r}.")


def in_other_order(cells: Sequence[str], day_first: bool) -> list[str]:
    """The cells that are dates only with the day and the month the other way round."""
    orders = (["dmy"], ["mdy"]) if day_first else (["mdy", "ymd"], ["dmy"])
    days = {cell: without_time(cell) for cell in set(cells)}

    def is_other(day: str) -> bool:
        own, other = (any(read_span(day, order, COMMON) for order in each) for each in orders)
        return other and not own

    other = {day for day in set(days.values()) if ANY_ORDER.fullmatch(day) and is_other(day)}
    return [cell for cell in cells if days[cell] in other]


def read_dates(cells: Sequence[Value], column: str, day_first: bool | None = None) -> Dates:
    """Raises `InputError` if most of the filled cells are no dates, or their order is in doubt."""
    check_order(day_first)
    written = spellings(cells)
    distinct, cell = factorise(written)
    days, day = factorise(map(without_time, distinct))
    codes = day[cell]
    copies = np.bincount(codes, minlength=len(days))
    filled = np.array([cell != "" for cell in written], bool)
    sample = [days[at] for at in _sample(codes[filled].tolist())]
    languages = _languages(sample)
    spans = _months_alone(days, copies)
    yearless, order = any(spans), None
    # With no date in the sample, it may be long work, and for nothing.
    if not yearless and any(_in_any_order(day, languages) for day in sample):
        order = _order(days, copies, column, day_first)
        spans = [read_span(day, order, languages) for day in days]
    known = np.array([span is not None for span in spans], bool)[codes]
    real = np.array([yearless or _is_real(span) for span in spans], bool)[codes] & known
    if 2 * known.sum() <= filled.sum() or not real.any():
        held = [f"It holds {written[at][:QUOTED]!r}." for at in np.flatnonzero(filled & ~real)[:1]]
        raise InputError(
            f"The column {column!r} is not one of dates. {held[0] if held else 'It is empty.'}",
            "Name another with `date=`.",
            "date",
        )
    bounds = np.array([[day_number(day) for day in span or (EPOCH, EPOCH)] for span in spans])
    first, last = bounds[codes].T
    # A placeholder may fill most of the cells, but it is only one of the distinct dates.
    real &= _near(first, np.unique(first[real]))
    real &= _near(first, first[real])
    rows = np.flatnonzero(real)
    left = [np.flatnonzero(each) for each in (filled & ~known, known & ~real)]
    unread, far = ([written[at] for at in each] for each in left)
    order = order if any(map(ANY_ORDER.fullmatch, days)) else None
    blank = int((~filled).sum())
    return Dates(rows, first[rows], last[rows], blank, unread, far, np.concatenate(left), order)


def holds_dates(cells: Sequence[Value], column: str) -> bool:
    """Whether most cells are dates. Those that may be something else need a heading to say so."""
    days = list(map(without_time, _sample(list(filter(None, spellings(cells))))))
    spans, languages = _months_alone(days, np.ones(len(days), np.int64)), list(COMMON)
    if not any(spans):
        languages = _languages(days)
        spans = [_in_any_order(day, languages) for day in days]
        distinct = set(filter(None, spans))
        if 2 * sum(map(_is_real, distinct)) < len(distinct):
            return False
    read = {day: span for day, span in zip(days, spans, strict=True) if span}
    if not read or sum(map(bool, spans)) < MOSTLY * len(days):
        return False
    one_month = len({span[0].month for span in read.values()}) == 1
    doubtful = sum(_is_doubtful(day, read[day], one_month) for day in days if day in read)
    return doubtful <= MOSTLY * len(days) or bool(_DATE_HEADING.search(column))


def read_limit(
    limit: object, option: str, day_first: bool | None, order: str | None = None
) -> tuple[int, int]:
    """The first and last day of a date that a user gives, read in its column's `order` first."""
    day = without_time(limit.isoformat() if isinstance(limit, date) else str(limit).strip())
    languages = _languages([day])
    span = (read_span(day, order, languages) if order else None) or read_span(
        day, _order([day], np.ones(1, np.int64), option, day_first), languages
    )
    if span is None:
        raise InputError(f"`{option}` is a date such as 2025-03-15 or 2025-Q2, not {limit!r}.")
    return day_number(span[0]), day_number(span[1])


def day_number(day: date) -> int:
    return (day - EPOCH).days


def _sample(items: list[Item]) -> list[Item]:
    return items[:: len(items) // SAMPLE + 1]


def _in_any_order(day: str, languages: Sequence[str]) -> Span | None:
    orders = _ORDERS if ANY_ORDER.fullmatch(day) else _ORDERS[:1]
    return next(filter(None, (read_span(day, order, languages) for order in orders)), None)


def _is_real(span: Span | None) -> bool:
    return span is not None and span[0].year in REAL_YEARS


def _is_doubtful(day: str, span: Span, one_month: bool) -> bool:
    """Whether it may be an amount, a version, or a word that only looks like a month: "PRO-12"."""
    if NUMBER.fullmatch(day) or _VERSION.fullmatch(day):
        return True
    if not one_month or day.endswith(TIMED) or not words_in(day):
        return False
    signs = span[0] == span[1], str(span[0].year) in day, bool(read_span(day, "dmy", ["en"]))
    return sum(signs) < 2


def _near(days: Ints, among: Ints) -> Bools:
    low, high = np.quantile(among, [0.25, 0.75])
    margin = FAR * max(high - low, 366)
    return (days >= low - margin) & (days <= high + margin)


def _languages(sample: Sequence[str]) -> list[str]:
    """The languages to try, those first that read most: "listopad" is not one month in all."""
    worded = [day for day in sample if has_date_numbers(day) and words_in(day)]
    for codes in (COMMON[:1], COMMON, EVERY):
        read = {code: [day for day in worded if _in_any_order(day, [code])] for code in codes}
        if 2 * len(worded) < len(sample) or set().union(*read.values()).issuperset(worded):
            break

    def merit(code: str) -> tuple[int, int]:
        return len(read[code]), sum(date_words(code).shape in shape_of(day) for day in read[code])

    return list(dict.fromkeys([*sorted(filter(read.get, codes), key=merit, reverse=True), *COMMON]))


def _months_alone(days: Sequence[str], copies: Ints) -> list[Span | None]:
    """If the column is of months with no year: they run from the end of their longest gap."""
    spans: list[Span | None] = [None] * len(days)
    names, half = [day.rstrip(".") for day in days], copies[list(map(bool, days))].sum() / 2
    if copies[list(map(str.isalpha, names))].sum() <= half:
        return spans
    month_of = {word: month for code in COMMON for word, month in date_words(code).months.items()}
    named = [month_of.get(name, 0) for name in names]
    if copies[list(map(bool, named))].sum() <= half:
        return spans
    held = sorted(set(named) - {0})
    start = held[np.diff(held, prepend=held[-1] - 12).argmax()]
    return [months(NO_YEAR + (month < start), month) if month else None for month in named]


def _order(days: Sequence[str], copies: Ints, column: str, day_first: bool | None) -> str:
    """Which of "dmy", "mdy" and "ymd" the dates such as 03/04/25 have."""
    matches = {at: found for at, day in enumerate(days) if (found := ANY_ORDER.fullmatch(day))}
    if day_first or not matches:
        return "dmy"
    written = [found.string[found.start(1) : found.end(4)] for found in matches.values()]
    weights = copies[list(matches)]
    spans = {order: [read_span(day, order, ()) for day in written] for order in _ORDERS}
    valid = {order: np.array(list(map(bool, own))) for order, own in spans.items()}
    reads = {order: weights[own].sum() for order, own in valid.items()}
    # One cell in ten may be a slip.
    read = {
        order: sorted({span[0] for span in spans[order] if span})
        for order in _ORDERS
        if reads[order] > 0.9 * max(reads.values())
    }
    year_first = _is_year_first(read, hyphens="-" in written[0])
    if day_first is not None:  # The month is before the day, wherever the year is.
        return "mdy" if "mdy" in read or year_first is False else "ymd"
    if year_first:
        return "ymd"
    if year_first is None:
        raise DateOrderError(
            f"The column {column!r} could have the year first or last, as in {written[0]!r}.",
            "Give `day_first=True` if the day is first, and `day_first=False` if the "
            f"{'month' if 'mdy' in read else 'year'} is, or write the years in full.",
            column,
        )
    shows = {"dmy": valid["dmy"] & ~valid["mdy"], "mdy": valid["mdy"] & ~valid["dmy"]}
    votes = {order: weights[own].sum() for order, own in shows.items()}
    best = max(votes, key=votes.__getitem__)
    # Some 60% of days show their order. Where hardly any does, those few may be slips.
    if votes[best] > max(0.9 * sum(votes.values()), 0.01 * weights.sum()):
        return best
    doubtful = [
        d for d, a, b in zip(written, spans["dmy"], spans["mdy"], strict=True) if a and b and a != b
    ]
    if min(votes.values()):
        examples = " and ".join(repr(written[own.argmax()]) for own in shows.values())
        problem = f"has some dates day first and some month first, such as {examples}"
    elif doubtful:
        problem = f"could be day first or month first, as in {doubtful[0]!r}"
    else:
        return best
    raise DateOrderError(
        f"The column {column!r} {problem}.",
        "Say which with `day_first=True` or `day_first=False`.",
        column,
    )


def _is_year_first(read: dict[str, list[date]], hyphens: bool) -> bool | None:
    """By the distinct dates that each possible order gives. None if they leave it in doubt.

    Days taken for years scatter the dates over three decades, so the right order keeps them closer.
    """
    if "ymd" not in read or len(read) == 1:
        return "ymd" in read
    if all(dates == read["ymd"] for dates in read.values()):
        return False
    first, last = _spread(read["ymd"]), min(_spread(read[o]) for o in read if o != "ymd")

    def closer(one: int, other: int) -> bool:
        return one < other and (one / other) ** (len(read["ymd"]) - 1) < CHANCE

    # With stops or slashes, nearly everyone writes the year last.
    if closer(last, first) if hyphens else last <= first:
        return False
    # A few days of one month are also one day of a few years.
    varied = len({day.month for day in read["ymd"]}) > 1 or len(read["ymd"]) > 12
    return True if varied and closer(2 * first, last) else None


def _spread(dates: list[date]) -> int:
    """The days that most of these sorted dates span, or none for a monthly or quarterly series."""
    gaps = np.diff([12 * day.year + day.month for day in dates])
    regular = len(gaps) > 1 and gaps.min() in (1, 3) and gaps.mean() < 1.5 * gaps.min()
    if regular and np.ptp([day.day for day in dates]) <= 3:  # Months end on the 28th to the 31st.
        return 0
    stray = len(dates) // 20
    return (dates[-1 - stray] - dates[stray]).days
