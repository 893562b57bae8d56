"""One column of a table: its type, found from its cells, and its cells read as a type."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, get_args

import numpy as np

from purport._runtime.arrays import Floats, Ints
from purport.columns import choices
from purport.columns.cells import factorise, fold, spellings
from purport.columns.choices import Choices
from purport.columns.dates import MOSTLY, Dates, holds_dates, read_dates
from purport.columns.periods import periods_of
from purport.columns.values import (
    MOST_GROUPS,
    MOST_KEPT,
    UNIQUE,
    Values,
    by_date,
    ranges_of,
    read_numbers,
    several_values,
    single_values,
)
from purport.errors import InputError
from purport.files import Value

Kind = Literal["date", "number", "category", "choices", "id", "text"]
KINDS: tuple[Kind, ...] = get_args(Kind)

# Numbers under such headings name things, and measure nothing.
_ID_HEADING = re.compile(r"(?i:(?:\b|_)(?:id|no\.?|number)|#)$|[a-z]I[Dd]$")
_CODE_HEADING = re.compile(r"(?i:(?:\b|_)zip|code)$")
# Excel writes a number of twelve digits or more so, and the other digits are lost.
_ROUNDED = re.compile(r"\d(?:[.,]\d+)?E\+(?:1[1-9]|[2-9]\d)")
# A spreadsheet keeps 15 digits, and nobody counts or measures beyond them.
_LARGEST_AMOUNT = 1e15


@dataclass(frozen=True)
class ColumnType:
    """How a column is read.

    Attributes
    ----------
    kind : {"date", "number", "category", "choices", "id", "text"}
        With "choices", a row may have several values.
    day_first : bool or None
        The order of dates such as 03/04/2025. None if there are none, or if it is in doubt.
    """

    kind: Kind
    day_first: bool | None = None


class Column:
    """`repeats` are the cells of later columns that have the same heading."""

    def __init__(
        self, name: str, cells: Sequence[Value], repeats: Sequence[Sequence[Value]] = ()
    ) -> None:
        self.name, self._repeats = name, repeats
        self.written, self.codes = factorise(spellings(cells))
        self._copies = np.bincount(self.codes, minlength=len(self.written))
        self._filled = int(self._copies[[cell != "" for cell in self.written]].sum())
        self._dates: dict[bool | None, Dates] = {}
        self._values: dict[tuple[Kind, bool | None], Values] = {}

    @property
    def cells(self) -> list[str]:
        return [self.written[at] for at in self.codes.tolist()]

    @cached_property
    def numbers(self) -> Floats:
        """The number that each of `written` is, or NaN."""
        return read_numbers(self.written)

    @property
    def numeric(self) -> bool:
        return self._mostly(~np.isnan(self.numbers))

    def dates(self, day_first: bool | None) -> Dates:
        if day_first not in self._dates:
            self._dates[day_first] = read_dates(self.cells, self.name, day_first)
        return self._dates[day_first]

    def find_type(self, may_hold_dates: bool = True) -> ColumnType:
        if may_hold_dates and holds_dates(self.cells, self.name):
            try:
                order = self.dates(None).order
                return ColumnType("date", None if order is None else order == "dmy")
            except InputError as error:
                if error.option == "day_first":
                    return ColumnType("date")
        return ColumnType(self._kind())

    def values(self, kind: Kind, day_first: bool | None = None) -> Values:
        """Raises `InputError` only for dates that cannot be read, as when the order is in doubt."""
        if (kind, day_first) not in self._values:
            self._values[kind, day_first] = self._read(kind, day_first)
        return self._values[kind, day_first]

    def _read(self, kind: Kind, day_first: bool | None) -> Values:
        few = len(self.written) <= MOST_KEPT + 1
        if kind == "choices":
            return several_values(*self._choices())
        if kind == "date" and not few:
            return single_values(self.written, self.codes, *self._periods(day_first))
        if kind == "number" or (kind == "date" and self.numeric):
            return single_values(self.written, self.codes, *ranges_of(self.numbers, self._copies))
        values = single_values(self.written, self.codes)
        return by_date(values, day_first) if few else values

    def _periods(self, day_first: bool | None) -> tuple[list[str], Ints]:
        periods = periods_of(self.dates(day_first), None, self.name)
        used, period = np.unique(periods.codes, return_inverse=True)
        place, labels = np.full(len(self.written), -1), periods.labels
        place[self.codes[periods.rows]] = period
        return [labels[at] for at in used.tolist()], place

    def _choices(self) -> tuple[list[Choices], Ints]:
        if not self._repeats:
            return choices.split_choices(self.written), self.codes
        return factorise(zip(self.cells, *map(spellings, self._repeats), strict=True))

    def _mostly(self, written: Sequence[bool] | np.ndarray) -> bool:
        return bool(self._copies[np.array(written, bool)].sum() >= MOSTLY * max(self._filled, 1))

    def _kind(self) -> Kind:
        distinct = len({fold(cell) for cell in self.written if cell})
        unique = distinct > max(MOST_KEPT, UNIQUE * self._filled)
        names = bool(_ID_HEADING.search(self.name))
        if self._mostly([bool(_ROUNDED.fullmatch(cell)) for cell in self.written]):
            return "id"
        if self.numeric:
            if self._mostly(self.numbers >= _LARGEST_AMOUNT) or self._is_serial():
                return "id"
            if not names and not _CODE_HEADING.search(self.name):
                return "number"
        elif self._holds_choices():
            return "choices"
        if unique:
            return "text" if 2 * sum(" " in cell for cell in self.written) > distinct else "id"
        many = distinct > min(MOST_GROUPS, max(self._filled / 2, 1))
        return "id" if names and many else "category"

    def _is_serial(self) -> bool:
        """Whether it numbers the rows: whole numbers that only rise, with few gaps."""
        steps = np.diff(self.numbers[self.codes])
        rising = len(steps) > MOST_GROUPS and ((steps >= 1) & (steps % 1 == 0)).all()
        return bool(rising and np.median(steps) == 1)

    def _holds_choices(self) -> bool:
        if self._repeats:
            possible = choices.continue_one_list(self._choices()[0])
        else:
            possible = choices.holds_choices(self.written)
        if not possible:
            return False
        counts = self.values("choices").filled_counts
        return bool(len(counts) <= max(MOST_KEPT, counts.sum() / 2))
