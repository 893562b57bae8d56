"""Conditions on a column, such as "rating<=2": how they are written, and the rows that meet one."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

import numpy as np

from purport._runtime.arrays import Bools
from purport.columns.cells import fold, spellings
from purport.columns.column import Column, Kind
from purport.columns.dates import day_number, read_limit
from purport.columns.periods import has_no_year, periods_of
from purport.columns.values import Values, read_numbers
from purport.errors import InputError
from purport.files.table import matching

Where = Mapping[str, Any] | str | Iterable[Mapping[str, Any] | str] | None

_SIGN = re.compile(r"(?=(!=|<=|>=|[=<>]))")
_QUOTES = ('""', "''", "“”", "‘’")
_NUMBER_WORDS = {"<": "under", "<=": "at most", ">": "over", ">=": "at least"}
_DATE_WORDS = {"<": "before", "<=": "up to", ">": "after", ">=": "from"}


@dataclass(frozen=True)
class Condition:
    column: str
    sign: str
    values: tuple[tuple[Any, ...], ...]
    """Any of these will do. Each is given as its readings: as typed, and then without quotes."""


def parse(text: str, columns: Collection[str]) -> Condition | None:
    """The longest name of a column that a sign follows, or else what is before the first sign."""
    signs = list(_SIGN.finditer(text))
    reach = 2 * max(map(len, columns), default=0) + 100
    named = (
        (name, sign)
        for sign in reversed(signs)
        if sign.start() <= reach
        for name in (text[: sign.start()].strip(), _unquoted(text[: sign.start()]))
        if matching(name, columns)
    )
    if not signs:
        return None
    name, sign = next(named, (_unquoted(text[: signs[0].start()]), signs[0]))
    value = text[sign.end(1) :].strip()
    plain = value.removeprefix("=") if sign[1] == "=" else value  # "==" is "="
    return Condition(name, sign[1], ((value, _unquoted(plain)),))


def conditions(
    where: Where, columns: Collection[str], find: Callable[[str], str]
) -> list[Condition]:
    """All that must hold, with those that ask one column for values joined as one."""
    found: dict[object, Condition] = {}
    for item in [] if where is None else [where] if isinstance(where, Mapping) else _listed(where):
        for each in _given(item, columns):
            column = find(each.column)
            key = column if each.sign == "=" else len(found)
            earlier = found[key].values if key in found else ()
            found[key] = replace(each, column=column, values=earlier + each.values)
    return list(found.values())


def _given(item: object, columns: Collection[str]) -> list[Condition]:
    if isinstance(item, Mapping):
        return [
            Condition(name, "=", tuple((each,) for each in _listed(wanted)))
            for name, wanted in item.items()
        ]
    if isinstance(item, str) and (found := parse(item, columns)):
        return [found]
    raise InputError(
        f"{item!r} is not a condition. Write a column, one of = != < <= > >=, and a value, as in "
        '"rating<=2".'
    )


def _listed(given: Any) -> list[Any]:
    several = isinstance(given, Iterable) and not isinstance(given, str | bytes)
    return list(given) if several else [given]


def _unquoted(text: str) -> str:
    text = text.strip()
    return text[1:-1] if len(text) > 1 and text[0] + text[-1] in _QUOTES else text


def _spelled(value: Any) -> str:
    return spellings([value.item() if isinstance(value, np.number | np.bool_) else value])[0]


@dataclass(frozen=True)
class TypedColumn:
    """A column as one type, to test conditions on."""

    column: Column
    kind: Kind
    day_first: bool | None

    def meeting(self, condition: Condition) -> tuple[Bools, str]:
        """The rows that meet it, and a phrase that says it."""
        if condition.sign in _NUMBER_WORDS:
            return self.compared(condition.sign, condition.values[0][-1])
        values = self.values()
        chosen, shown = np.zeros(len(values.codes), bool), []
        for readings in condition.values:
            rows, label = self._equal(values, readings)
            chosen |= rows
            shown.append(label)
        negated = condition.sign == "!="
        verb = "is not" if negated else "is"
        if self.kind == "choices" and all(shown):
            verb = "does not include" if negated else "includes"
        labels = " or ".join(label or "empty" for label in dict.fromkeys(shown)) or "nothing"
        return chosen ^ negated, f"{self.column.name} {verb} {labels}"

    def values(self) -> Values:
        """Dates whose order is in doubt can still be counted and chosen as they are written."""
        try:
            return self.column.values(self.kind, self.day_first)
        except InputError:
            return self.column.values("category")

    def compared(self, sign: str, value: Any, option: str | None = None) -> tuple[Bools, str]:
        name, written = self.column.name, _spelled(value)
        first: np.ndarray
        last: np.ndarray
        if self.kind == "date":
            dates, words = self.column.dates(self.day_first), _DATE_WORDS
            rows, first, last = dates.rows, dates.first, dates.last
            span: tuple[float, float] | None = self._span(value, option or name)
        elif self.kind == "number" or (self.kind == "id" and self.column.numeric):
            first = last = self.column.numbers[self.column.codes]
            rows, words, number = np.arange(len(first)), _NUMBER_WORDS, self._number(value)
            span = None if np.isnan(number) else (number, number)
        else:
            raise InputError(
                f"The column {name!r} holds neither numbers nor dates, so {sign} does not apply to "
                f"it. Its type is {self.kind}: use = or !=, or set its type."
            )
        if span is None:
            raise InputError(f"The column {name!r} holds numbers, and {written!r} is not one.")
        start, end = span
        passed = {"<": last < start, "<=": last <= end, ">": first > end, ">=": first >= start}
        chosen = np.zeros(len(self.column.codes), bool)
        chosen[rows[passed[sign]]] = True
        return chosen, f"{name} is {words[sign]} {written}"

    def _equal(self, values: Values, readings: tuple[Any, ...]) -> tuple[Bools, str]:
        """A label means just the rows that it counts. Otherwise a number, a period or a cell."""
        for each in readings:
            if (code := values.code(_spelled(each))) is not None:
                return values.having(code), values.labels[code]
        value, written = readings[-1], _spelled(readings[-1])
        if self.kind == "number" and not np.isnan(number := self._number(value)):
            return (self.column.numbers == number)[self.column.codes], written
        key = fold(written)
        same = np.array([bool(key) and fold(cell) == key for cell in self.column.written], bool)
        if self.kind == "date" and key and not same.any():
            try:
                return self.compared(">=", value)[0] & self.compared("<=", value)[0], written
            except InputError as error:
                if error.option == "day_first":
                    raise
        return same[self.column.codes], written

    def _number(self, value: Any) -> float:
        """What is written as in a cell means what it means there: "1.200" may be 1200."""
        if isinstance(value, Real) and not isinstance(value, bool):
            with suppress(OverflowError):
                return float(value)
        if (written := _spelled(value)) in self.column.written:
            return float(self.column.numbers[self.column.written.index(written)])
        return float(read_numbers([written])[0])

    def _span(self, value: Any, name: str) -> tuple[int, int]:
        dates = self.column.dates(self.day_first)
        if has_no_year(np.datetime64(int(dates.first[0]), "D").item()):
            same = np.array([fold(cell) == fold(_spelled(value)) for cell in self.column.written])
            for at in np.flatnonzero(same[self.column.codes[dates.rows]])[:1]:
                return int(dates.first[at]), int(dates.last[at])
            for per in ("month", "quarter"):
                periods = periods_of(dates, per, name)
                for label, *days in zip(periods.labels, periods.starts, periods.ends, strict=True):
                    if fold(label) == fold(_spelled(value)):
                        return day_number(days[0]), day_number(days[1])
        return read_limit(value, name, self.day_first, dates.order)
