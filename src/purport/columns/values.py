"""A column as groups of documents: its values folded, and its numbers or dates in ranges."""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, pairwise

import numpy as np
from scipy import sparse

from purport._runtime.arrays import Bools, Floats, Ints
from purport.columns.cells import factorise, fold
from purport.columns.date_forms import YEARS
from purport.columns.dates import read_dates
from purport.errors import InputError

# Up to this many numbers or dates stay as they are: ratings from 0 to 10, or months.
MOST_KEPT = 12
# More are cut into about this many ranges of equal size.
RANGES = 5
# More values than this are hard to compare.
MOST_GROUPS = 4 * MOST_KEPT
# Values hardly repeat if there are this many for each filled cell.
UNIQUE = 0.9

# A leading zero marks a code, such as a postal one.
_AMOUNT = re.compile(r"([-+−]?)[$€£¥]? ?((?!0\d)\d[\d.,' \xa0\u202f]{0,30}?) ?[$€£¥%]?")
_PLAIN = re.compile(r"-?(?!0\d)\d{1,30}(?:\.\d+)?(?:[eE][-+]?\d\d?)?")
_RATING = re.compile(r"(\d+(?:[.,]\d)?) (?:out of (\d+)(?: stars)?|stars?)", re.IGNORECASE)
_DECIMAL_COMMA = re.compile(r",(?:\d\d?|\d{4,})$|\.\d{3},")


@dataclass(frozen=True)
class Values:
    labels: list[str]
    """Ranges in their order, and then other values, the commonest first. An empty cell is ""."""
    codes: Ints
    """Each cell's place among the labels, or with several choices among the rows of `choices`."""
    choices: sparse.csr_array | None = None
    """A row for each set of choices that a cell has, with 1 for each of its labels."""

    @property
    def width(self) -> int:
        """How many codes there are."""
        return len(self.labels) if self.choices is None else self.choices.shape[0]

    @property
    def counts(self) -> Ints:
        """Each label's cells. A cell counts once for each of its choices."""
        counts = np.bincount(self.codes, minlength=self.width)
        return counts if self.choices is None else counts @ self.choices

    @property
    def filled(self) -> Bools:
        return np.array([label != "" for label in self.labels], bool)

    @property
    def filled_counts(self) -> Ints:
        """The `counts` of the labels that some filled cell has."""
        counts = self.counts
        return counts[self.filled & (counts > 0)]

    def code(self, label: str) -> int | None:
        """A label's place among the labels, in any case and spacing, and whole or cut with "…"."""
        if (key := fold(label)) in self._folded or not key.endswith("…") or key == "…":
            return self._folded.get(key)
        found = [at for each, at in self._folded.items() if each.startswith(key[:-1])]
        if len(found) > 1:
            raise InputError(f"{len(found):,} values start as {label!r} does. Give one in full.")
        return found[0] if found else None

    def having(self, code: int) -> Bools:
        """Which cells have the label at this place."""
        if self.choices is None:
            return self.codes == code
        return (self.choices[:, [code]].toarray()[:, 0] > 0)[self.codes]

    def places(self, label: str) -> Ints:
        """Of the cells that have this label."""
        code = self.code(label)
        return np.zeros(0, np.int64) if code is None else np.flatnonzero(self.having(code))

    def take(self, rows: Ints) -> "Values":
        """Those at these places, with all the labels."""
        return replace(self, codes=self.codes[rows])

    @cached_property
    def _folded(self) -> dict[str, int]:
        return {fold(label): at for at, label in enumerate(self.labels)}


def single_values(
    written: Sequence[str], codes: Ints, ordered: Sequence[str] = (), place: Ints | None = None
) -> Values:
    """`place` puts each distinct cell in one of the `ordered` ranges, or with -1 in none."""
    copies = np.bincount(codes, minlength=len(written))
    place = np.full(len(written), -1) if place is None else place.copy()
    # A cell that is written as a range's label is in that range, so that no label stands twice.
    ranges = {fold(label): at for at, label in enumerate(ordered)}
    for at in np.flatnonzero(place < 0).tolist() if ranges else ():
        place[at] = ranges.get(fold(written[at]), -1)
    # The other cells go by their commonest spelling.
    rest = sorted(np.flatnonzero(place < 0).tolist(), key=written.__getitem__)
    rest = np.array(rest, np.int64)[np.argsort(-copies[rest], kind="stable")].tolist()
    keys, key = factorise(fold(written[at]) for at in rest)
    order = np.argsort(-np.bincount(key, copies[rest], len(keys)), kind="stable")
    place[rest] = len(ordered) + np.argsort(order)[key]
    commonest = np.unique(key, return_index=True)[1][order]
    return Values([*ordered, *(written[rest[at]] for at in commonest.tolist())], place[codes])


def several_values(choices: Sequence[Sequence[str]], codes: Ints) -> Values:
    """From the choices in each distinct cell."""
    parts = [list({fold(c): c for c in own if c}.values()) or [""] for own in choices]
    written, part = factorise(chain.from_iterable(parts))
    copies = np.repeat(np.bincount(codes, minlength=len(parts)), list(map(len, parts)))
    single = single_values(written, np.repeat(part, copies))
    held = [tuple(sorted(single.code(each) or 0 for each in own)) for own in parts]
    # Sorted, so that the copy of a text that is drawn as evidence does not go by the rows' order.
    sets = {each: at for at, each in enumerate(sorted(set(held)))}
    pairs = np.array([(at, code) for each, at in sets.items() for code in each], np.int64)
    rows, labels = pairs.reshape(-1, 2).T
    matrix = membership(rows, labels, (len(sets), len(single.labels)))
    return Values(single.labels, np.array([sets[each] for each in held], np.int64)[codes], matrix)


def by_date(values: Values, day_first: bool | None) -> Values:
    """A few dates stay as they are written, but take their order. Other values are unchanged."""
    days = np.full(len(values.labels), np.inf)
    with suppress(InputError):
        dates = read_dates(values.labels, "", day_first)
        days[dates.rows] = dates.first
    order = np.argsort(days, kind="stable")
    return Values([values.labels[at] for at in order.tolist()], np.argsort(order)[values.codes])


def check_groups(values: Values, column: str) -> None:
    """Refuse a column, such as one of ids or of texts, whose values do not repeat."""
    counts = values.filled_counts
    if len(counts) > max(MOST_GROUPS, UNIQUE * counts.sum()):
        raise InputError(
            f"The column {column!r} has {len(counts):,} values in {counts.sum():,} cells, so it "
            "makes no groups to compare. Choose one whose values repeat."
        )


def read_numbers(written: Sequence[str]) -> Floats:
    """Each cell's number, or NaN. One cell such as 12,50 shows that the column has commas so."""
    ratings = list(map(_RATING.fullmatch, written))
    if len({found[2] for found in ratings if found}) == 1:  # all on one scale
        written = [
            found[1] if found else cell for cell, found in zip(written, ratings, strict=True)
        ]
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


def ranges_of(numbers: Floats, copies: Ints) -> tuple[list[str], Ints]:
    """The labels, and each number's place among them, or -1 for NaN."""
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


def membership(groups: Ints, documents: Ints, shape: tuple[int, int]) -> sparse.csr_array:
    """A pair that is given twice counts once."""
    ones = np.ones(len(groups), np.int64)
    return sparse.csr_array((ones, (groups, documents)), shape=shape).sign()
