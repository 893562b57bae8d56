"""A column as groups of documents: its values folded, and its numbers or dates in ranges."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from purport._runtime.arrays import Bools, Floats, Ints
from purport._runtime.unicode import normalized
from purport.errors import InputError
from purport.files import Value
from purport.trends.cells import factorise, spellings
from purport.trends.date_forms import YEARS
from purport.trends.dates import MOSTLY, holds_dates, read_dates
from purport.trends.periods import periods_of

# Up to this many numbers or dates stay as they are: ratings from 0 to 10, or months.
MOST_KEPT = 12
# More are cut into about this many ranges of equal size.
RANGES = 5

# A leading zero marks a code, such as a postal one.
_AMOUNT = re.compile(r"([-+−]?)[$€£¥]? ?((?!0\d)\d[\d.,' \xa0\u202f]{0,30}?) ?[$€£¥%]?")
# Numbers under such a heading name things, and measure nothing.
_CODE_HEADING = re.compile(r"(?i:(?:\b|_)(?:id|no\.?|zip)|code|#)$|[a-z]I[Dd]$")
_PLAIN = re.compile(r"-?(?!0\d)\d{1,30}(?:\.\d+)?(?:[eE][-+]?\d\d?)?")
_DECIMAL_COMMA = re.compile(r",(?:\d\d?|\d{4,})$|\.\d{3},")


@dataclass(frozen=True)
class Values:
    labels: list[str]
    """Ranges in their order, and then other values, the commonest first. An empty cell is ""."""
    codes: Ints
    """Each cell's place among the labels."""

    @property
    def counts(self) -> Ints:
        return np.bincount(self.codes, minlength=len(self.labels))


def fold(value: str) -> str:
    return (value if value.isascii() else normalized(value, "NFC")).casefold()


def read_values(
    cells: Sequence[Value], column: str, day_first: bool | None = None, ranges: bool = True
) -> Values:
    """Raises `InputError` only for dates that could be day first or month first."""
    written, codes = factorise(spellings(cells))
    copies = np.bincount(codes, minlength=len(written))
    filled = copies[[cell != "" for cell in written]].sum()
    ordered: list[str] = []
    ranges = ranges and not _CODE_HEADING.search(column)
    place = np.full(len(written), -1)
    if ranges and len(written) > MOST_KEPT + 1 and holds_dates(cells, column):
        ordered, place = _periods(cells, codes, column, day_first)
    elif ranges and copies[~np.isnan(numbers := _numbers(written))].sum() >= MOSTLY * max(
        filled, 1
    ):
        ordered, place = _ranges(numbers, copies)
    # The other cells go by their commonest spelling.
    rest = sorted(np.flatnonzero(place < 0).tolist(), key=written.__getitem__)
    rest = np.array(rest, np.int64)[np.argsort(-copies[rest], kind="stable")].tolist()
    keys, key = factorise(fold(written[at]) for at in rest)
    order = np.argsort(-np.bincount(key, copies[rest], len(keys)), kind="stable")
    place[rest] = len(ordered) + np.argsort(order)[key]
    commonest = np.unique(key, return_index=True)[1][order]
    values = Values([*ordered, *(written[rest[at]] for at in commonest.tolist())], place[codes])
    return values if ordered or len(written) > MOST_KEPT + 1 else _by_date(values, day_first)


def _by_date(values: Values, day_first: bool | None) -> Values:
    """A few dates stay as they are written, but take their order. Other values are unchanged."""
    days = np.full(len(values.labels), np.inf)
    with suppress(InputError):
        dates = read_dates(values.labels, "", day_first)
        days[dates.rows] = dates.first
    order = np.argsort(days, kind="stable")
    return Values([values.labels[at] for at in order.tolist()], np.argsort(order)[values.codes])


def having(cells: Sequence[Value], values: Values, wanted: Iterable[Value]) -> Bools:
    """Which cells have one of these values, or lie in a range of that name."""
    keys = {fold(each) for each in spellings(list(wanted))}
    named = np.array([fold(label) in keys for label in values.labels], bool)
    return named[values.codes] | np.array([fold(cell) in keys for cell in spellings(cells)], bool)


def check_groups(values: Values, column: str) -> None:
    """Refuse a column, such as one of ids or of texts, whose values do not repeat."""
    counts = values.counts[[label != "" for label in values.labels]]
    if len(counts) > max(4 * MOST_KEPT, 0.9 * counts.sum()):
        raise InputError(
            f"The column {column!r} has {len(counts):,} values in {counts.sum():,} cells, so it "
            "makes no groups to compare. Choose one whose values repeat."
        )


def _periods(
    cells: Sequence[Value], codes: Ints, column: str, day_first: bool | None
) -> tuple[list[str], Ints]:
    periods = periods_of(read_dates(cells, column, day_first), None, column)
    used, period = np.unique(periods.codes, return_inverse=True)
    place, labels = np.full(codes.max() + 1, -1), periods.labels
    place[codes[periods.rows]] = period
    return [labels[at] for at in used.tolist()], place


def _numbers(written: Sequence[str]) -> Floats:
    """Each cell's number, or NaN. One cell such as 12,50 shows that the column has commas so."""
    if all(_PLAIN.fullmatch(cell) for cell in written if cell):
        return np.array([float(cell or "nan") for cell in written])
    amounts = list(map(_AMOUNT.fullmatch, written))
    comma = any(_DECIMAL_COMMA.search(found[2]) for found in amounts if found)
    marks = (
        str.maketrans(",", ".", ".' \xa0\u202f")
        if comma
        else str.maketrans("", "", ",' \xa0\u202f")
    )
    numbers = np.full(len(written), np.nan)
    for at, (cell, found) in enumerate(zip(written, amounts, strict=True)):
        if _PLAIN.fullmatch(cell) and not comma:
            numbers[at] = float(cell)
        elif found:
            with suppress(ValueError):
                numbers[at] = float(found[1].replace("−", "-") + found[2].translate(marks))
    return numbers


def _ranges(numbers: Floats, copies: Ints) -> tuple[list[str], Ints]:
    known = ~np.isnan(numbers)
    distinct = np.unique(numbers[known])
    whole = bool((distinct % 1 == 0).all())
    if len(distinct) <= MOST_KEPT or (whole and YEARS[0] <= distinct[0] < distinct[-1] < YEARS[-1]):
        starts, labels = distinct, [_written(each, "") for each in distinct]
    else:
        every = np.repeat(numbers[known], copies[known])
        cuts = np.quantile(every, np.linspace(0, 1, RANGES + 1), method="lower")
        # Where most are one number, such as 0, the others make a range of their own.
        above = distinct[
            np.searchsorted(distinct, cuts[:-1][np.diff(cuts) == 0], "right")[:1] % len(distinct)
        ]
        edges = np.union1d(list(_rounded(np.unique(cuts))), above)
        edges = edges[(edges > distinct[0]) & (edges <= distinct[-1])]
        edges = np.unique(np.ceil(edges) if whole else edges) if len(edges) else distinct[-1:]
        starts, labels = np.append(distinct[0], edges), _range_names(edges, whole)
    used, own = np.unique(np.searchsorted(starts, numbers[known], "right") - 1, return_inverse=True)
    place = np.full(len(numbers), -1)
    place[known] = own
    return [labels[at] for at in used.tolist()], place


def _rounded(cuts: Floats) -> Iterator[float]:
    """The inner cuts, each as round a number as lies within a quarter of the gaps beside it."""
    for before, cut, after in zip(cuts, cuts[1:], cuts[2:], strict=False):
        reach = max(min(cut - before, after - cut) / 4, 1e-300)
        places = -math.floor(math.log10(reach))
        rounder = (round(float(cut), digits) for digits in range(places - 3, places + 1))
        yield next((each for each in rounder if abs(each - cut) <= reach), cut)


def _range_names(edges: Floats, whole: bool) -> list[str]:
    def between(low: float, high: float) -> str:
        if not whole:
            return f"{_written(low)} to under {_written(high)}"
        return _written(low) if high == low + 1 else f"{_written(low)} to {_written(high - 1)}"

    inner = (between(*pair) for pair in pairwise(edges))
    return [f"under {_written(edges[0])}", *inner, f"{_written(edges[-1])} or more"]


def _written(number: float, thousands: str = ",") -> str:
    return f"{number + 0:{thousands}.17g}" if number % 1 == 0 else f"{number:{thousands}}"
