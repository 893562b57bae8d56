"""What every result has: a table, a data frame, and a dict that is ready for JSON."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import fields, is_dataclass
from datetime import date
from importlib import import_module
from typing import Any, TypeVar

from purport.errors import PurportError
from purport.files.table import JOINER, Table

Item = TypeVar("Item")


class Tabular:
    """A result. Each of its three forms is made when it is asked for."""

    def to_table(self) -> Table:
        """Give it as a `files.Table`, which `files.write` saves."""
        raise NotImplementedError

    def to_frame(self) -> Any:
        """Give `to_table` as a pandas data frame."""
        return data_frame(self.to_table())

    def to_dict(self) -> dict[str, Any]:
        """Give it in JSON's types, as `--json` prints it."""
        return plain(self)


class Listing(Tabular, list[Item]):
    """A result that is a list. Its slices are results too.

    By default its table has a row for each item, and a column for each field of `item_type`.
    """

    key: str
    """What `to_dict` calls the items."""
    item_type: type

    def __init__(self, items: Iterable[Item] = (), **attributes: Any) -> None:
        super().__init__(items)
        vars(self).update(attributes)

    def __getitem__(self, at: Any) -> Any:
        found = super().__getitem__(at)
        return type(self)(found, **vars(self)) if isinstance(at, slice) else found

    def to_table(self) -> Table:
        """Give a row for each item, as a `files.Table`."""
        return fields_table(self.item_type, self)

    def to_dict(self) -> dict[str, Any]:
        """Give it in JSON's types, as `--json` prints it."""
        return {self.key: plain(self)}


class Counts(Tabular, dict[Item, int]):
    """A result that is a dict of counts. `column` is what its table calls the keys."""

    def __init__(self, counts: Any = (), column: str = "value") -> None:
        super().__init__(counts)
        self.column = column

    def to_table(self) -> Table:
        """Give a row for each count, as a `files.Table`."""
        return table_of([self.column, "count"], self.items())


def table_of(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> Table:
    """It has these columns even if there are no rows."""
    rows = list(rows)
    return Table({name: [row[at] for row in rows] for at, name in enumerate(columns)})


def fields_table(kind: type, items: Iterable[Any]) -> Table:
    """A column for each field of a dataclass. Several strings share a cell."""

    def cell(value: Any) -> Any:
        strings = isinstance(value, tuple) and all(isinstance(each, str) for each in value)
        return JOINER.join(value) or None if strings else plain(value)

    names = [each.name for each in fields(kind)]
    return table_of(names, ([cell(getattr(item, name)) for name in names] for item in items))


def plain(value: Any) -> Any:
    """In JSON's types: a record is a dict, an array a list, a date text, and NaN is None."""
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        return float(value) if value == value else None
    if isinstance(value, date):
        return value.isoformat()
    if is_dataclass(value):
        return {each.name: plain(getattr(value, each.name)) for each in fields(value)}
    if isinstance(value, dict):
        return {str(key): plain(item) for key, item in value.items()}
    if hasattr(value, "_asdict"):
        return plain(value._asdict())
    return plain(value.tolist()) if hasattr(value, "tolist") else list(map(plain, value))


def pandas_module() -> Any:
    try:
        return import_module("pandas")
    except ImportError as error:
        raise PurportError("to_frame needs pandas: `pip install pandas`.") from error


def data_frame(table: Table) -> Any:
    """Whole numbers stay so in a column that has empty cells."""
    pandas, columns = pandas_module(), dict(table.columns)
    for name, values in columns.items():
        if set(map(type, values)) == {int, type(None)}:
            with suppress(OverflowError, TypeError):  # They do not fit in 64 bits.
                columns[name] = pandas.array(values, "Int64")
    return pandas.DataFrame(columns)
