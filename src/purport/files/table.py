"""A table of values as they came, and the forgiving way to name its columns."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count

from purport.errors import InputError, unknown
from purport.files import limits
from purport.files.terminal import printable
from purport.files.values import Value

_SEPARATORS = re.compile(r"[\s_\-\ufeff\u200b]+")


def fold(name: str) -> str:
    """A name without what people vary: case, stray spaces, dashes and how accents are composed."""
    return _SEPARATORS.sub(" ", unicodedata.normalize("NFKC", name).casefold()).strip()


def matching(name: str, names: Collection[str]) -> list[str]:
    """The names that a user could mean by this one."""
    return [name] if name in names else [other for other in names if fold(other) == fold(name)]


def find(name: str, names: Collection[str], kind: str) -> str:
    """The one name that a user means by this one."""
    found = matching(name, names)
    if not found:
        raise unknown(kind, name, map(printable, names))
    if len(found) > 1:
        choices = " or ".join(map(repr, found))
        raise InputError(f"The {kind} {name!r} could be {choices}. Spell it as one of those.")
    return found[0]


def free_name(name: str, taken: Collection[str]) -> str:
    """The name, or else the first of name_2, name_3... that is not among the folded `taken`."""
    if fold(name) not in taken:
        return name
    return next(new for n in count(2) if fold(new := f"{name}_{n}") not in taken)


def unique_names(headers: Sequence[str]) -> list[str]:
    """A name for each header: column_N for an empty one, and a suffix for a repeat."""
    taken, seen = set(headers), set()
    suffixes: dict[str, Iterator[int]] = {}
    names = []
    for place, header in enumerate(headers, 1):
        name = stem = header if header.strip() else f"column_{place}"
        if name != header or header in seen:
            while name in taken:
                name = f"{stem}_{next(suffixes.setdefault(stem, count(2)))}"
        seen.add(header)
        taken.add(name)
        names.append(name)
    return names


@dataclass(frozen=True)
class Table:
    """Columns of equal length, in the input's order.

    A column whose header was empty or a repeat has a name of our making, and `headers` maps that
    name to what the file said. CSV, TSV and workbooks get the original back.
    """

    columns: dict[str, list[Value]]
    headers: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if len({len(values) for values in self.columns.values()}) > 1:
            raise ValueError("A table's columns must be of one length.")

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    @classmethod
    def from_rows(cls, rows: Iterable[Mapping[str, Value]]) -> "Table":
        """A column for each key that any row has, with None where a row lacks it."""
        rows = list(rows)
        names = dict.fromkeys(name for row in rows for name in row)
        limits.check_shape(len(rows), len(names))
        return cls({name: [row.get(name) for row in rows] for name in names})

    def header_row(self) -> list[str]:
        return [self.headers.get(name, name) for name in self.columns]

    def row(self, index: int) -> dict[str, Value]:
        return {name: values[index] for name, values in self.columns.items()}

    def rows(self) -> Iterator[dict[str, Value]]:
        return map(self.row, range(len(self)))

    def take(self, rows: Iterable[int]) -> "Table":
        rows = list(rows)
        columns = {name: [values[row] for row in rows] for name, values in self.columns.items()}
        return Table(columns, self.headers)

    def with_columns(self, new: Mapping[str, Iterable[Value]]) -> "Table":
        """The table with more columns at its right. A name already in use gets a suffix."""
        columns = dict(self.columns)
        for name, values in new.items():
            # NumPy's numbers become Python's, which every writer knows.
            plain = [value.item() if hasattr(value, "item") else value for value in values]  # type: ignore[union-attr]
            columns[free_name(name, set(map(fold, columns)))] = plain
        return Table(columns, self.headers)

    def find(self, name: str) -> str:
        """The column that a user means by this name."""
        return find(name, self.columns, "column")

    def is_result(self) -> bool:
        """Whether it has the columns that Purport adds to what it writes."""
        names = self.columns.keys()
        return "score" in names and ("cluster_name" in names or "predicted" in names)


def join(tables: Sequence[Table]) -> tuple[Table, list[dict[str, str]]]:
    """Tables one under another, and for each, what its columns are called in the whole."""
    if len(tables) == 1:
        return tables[0], [{name: name for name in tables[0].columns}]
    headers: dict[str, str] = {}
    spellings: dict[str, str] = {}
    renames = []
    for table in tables:
        rename: dict[str, str] = {}
        used = set(table.columns)
        for name in table.columns:
            first = spellings.setdefault(fold(name), name)
            rename[name] = name if first in used else first
            used.add(first)
            headers.setdefault(rename[name], table.headers.get(name, name))
        renames.append(rename)
    total = sum(map(len, tables))
    limits.check_shape(total, len(headers))
    columns: dict[str, list[Value]] = {name: [None] * total for name in headers}
    start = 0
    for table, rename in zip(tables, renames, strict=True):
        for name, values in table.columns.items():
            columns[rename[name]][start : start + len(values)] = values
        start += len(table)
    return Table(columns, {name: was for name, was in headers.items() if name != was}), renames
