"""A table of values as they came, and the forgiving way to name its columns."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count, takewhile, zip_longest

from purport._runtime.unicode import normalized
from purport.errors import InputError, unknown
from purport.files import limits
from purport.files.terminal import printable
from purport.files.values import Value, cell_text, is_blank

# For a column's name, its header as the file had it: one cell, or one for each header row.
Headers = dict[str, str | list[str]]

# The columns that each kind of run adds to a table, side by side and with the score last.
RESULT_COLUMNS = (("cluster", "cluster_name", "score"), ("predicted", "score"))
# After them may come this one, with several names in a cell, and a 0 or 1 column for each name.
MEMBERSHIPS = "clusters"
JOINER = "; "

_SUFFIX = re.compile(r"_\d+$")
_SCORE = re.compile(r"-?(?:0(?:[.,]\d{1,3})?|1(?:[.,]0+)?)")
_SEPARATORS = re.compile(r"[\s_\-\ufeff\u200b]+")


def fold(name: str) -> str:
    """A name without what people vary: case, stray spaces, dashes and how accents are composed."""
    return _SEPARATORS.sub(" ", normalized(name, "NFKC").casefold()).strip()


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

    Parameters
    ----------
    columns : dict of str to list
        Each column's values, by its name.
    headers : dict of str to str or list of str, optional
        What the file said above a column, where that is more or other than its name: an empty or
        repeated header, or the several header rows of a survey's export. CSV, TSV and workbooks
        get these back.
    numbers : list of int, optional
        Each row's number in the sheet or text table that it was read from, counted from 1.
    """

    columns: dict[str, list[Value]]
    headers: Headers = field(default_factory=dict)
    numbers: list[int] | None = field(default=None, compare=False, repr=False)

    def __post_init__(self) -> None:
        if len({len(values) for values in self.columns.values()}) > 1:
            raise ValueError("A table's columns must be of one length.")

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    @classmethod
    def from_rows(cls, rows: Iterable[Mapping[str, Value]]) -> "Table":
        """A table from its rows.

        Parameters
        ----------
        rows : iterable of mapping
            Each row's values, by column.

        Returns
        -------
        Table
            A column for each key that any row has, with None where a row lacks it.
        """
        rows = list(rows)
        names = dict.fromkeys(name for row in rows for name in row)
        limits.check_shape(len(rows), len(names))
        return cls({name: [row.get(name) for row in rows] for name in names})

    def header_rows(self) -> list[list[str]]:
        """The rows that stand above the values, as the file had them."""
        above = (self.headers.get(name, name) for name in self.columns)
        cells = ([each] if isinstance(each, str) else each for each in above)
        return [list(row) for row in zip_longest(*cells, fillvalue="")] or [[]]

    def header_row(self) -> list[str]:
        """The first of `header_rows`."""
        return self.header_rows()[0]

    def row(self, index: int) -> dict[str, Value]:
        """The values of the row at this index, counted from 0, by column."""
        return {name: values[index] for name, values in self.columns.items()}

    def rows(self) -> Iterator[dict[str, Value]]:
        """Each row in turn, as `row` gives it."""
        return map(self.row, range(len(self)))

    def take(self, rows: Iterable[int]) -> "Table":
        """A table of the rows at these indexes, in the order given."""
        rows = list(rows)
        columns = {name: [values[row] for row in rows] for name, values in self.columns.items()}
        return Table(columns, self.headers)

    def with_columns(self, new: Mapping[str, Iterable[Value]]) -> "Table":
        """The table with more columns at its right.

        Parameters
        ----------
        new : mapping of str to iterable
            A value for each row, by column. A name already in use gets a suffix, as in `note_2`.

        Returns
        -------
        Table
            A new table, which shares the old columns.
        """
        columns = dict(self.columns)
        for name, values in new.items():
            # NumPy's numbers become Python's, which every writer knows.
            plain = [value.item() if hasattr(value, "item") else value for value in values]  # type: ignore[union-attr]
            columns[free_name(name, set(map(fold, columns)))] = plain
        return Table(columns, self.headers)

    def with_results(self, new: Mapping[str, Iterable[Value]]) -> "Table":
        """As `with_columns`, but in place of the results of an earlier run of the same kind.

        Parameters
        ----------
        new : mapping of str to iterable
            The result columns, such as `cluster`, `cluster_name` and `score`.

        Returns
        -------
        Table
            A new table. A column of the user's that only shares a result's name is kept.
        """
        earlier = self.result_columns([kind for kind in RESULT_COLUMNS if kind[0] in new])
        kept = {name: values for name, values in self.columns.items() if name not in earlier}
        headers = {name: was for name, was in self.headers.items() if name in kept}
        return Table(kept, headers).with_columns(new)

    def result_columns(self, kinds: Iterable[Sequence[str]] = RESULT_COLUMNS) -> list[str]:
        """The columns that Purport added to this table when it wrote it.

        Parameters
        ----------
        kinds : iterable of sequence of str, optional
            The groups of columns to look for. By default, those of `cluster` and `classify`.

        Returns
        -------
        list of str
            The names of each such group that stands together and in order, with scores as Purport
            writes them: from -1 to 1, in at most three decimals. Before these come the `clusters`
            and the 0 or 1 columns that follow a group, if they agree with it.
        """
        names = list(self.columns)
        stems = [_SUFFIX.sub("", name) for name in names]
        found, following = [], []
        for kind in kinds:
            for at in range(len(names)):
                group = slice(at, at + len(kind))
                if stems[group] == list(kind) and all(
                    is_blank(score) or _SCORE.fullmatch(cell_text(score))
                    for score in self.columns[names[group][-1]]
                ):
                    found += names[group]
                    following += self._membership_columns(names[group][-2], names[group.stop :])
        return following + found

    def _membership_columns(self, main: str, after: list[str]) -> list[str]:
        """Those that lead `after` and repeat the names in the column `main`."""
        joined = [name for name in after[:1] if _SUFFIX.sub("", name) == MEMBERSHIPS]
        if joined:
            pairs = zip(self.columns[main], self.columns[joined[0]], strict=True)
            if any(is_blank(one) != is_blank(several) for one, several in pairs):
                return []
        rest = after[len(joined) :]
        flags = list(takewhile(lambda name: _are_flags(self.columns[name]), rest))
        if not flags:
            return joined
        cells = {cell_text(cell) for name in [main, *joined] for cell in self.columns[name]}
        used = cells.union(*(cell.split(JOINER) for cell in cells))

        def is_used(name: str) -> bool:
            return name in used or _SUFFIX.sub("", name) in used

        # A name that no row has is known only by its column of zeros.
        flags = list(takewhile(lambda n: is_used(n) or _are_flags(self.columns[n], "0"), flags))
        return joined + flags * any(map(is_used, flags))

    def find(self, name: str) -> str:
        """The column that a user means by a name.

        Parameters
        ----------
        name : str
            The name, in any letter case and with any stray spaces.

        Returns
        -------
        str
            Its key in `columns`. `InputError` is raised if there is none, or several.
        """
        return find(name, self.columns, "column")


def _are_flags(values: list[Value], digits: str = "01") -> bool:
    return all(cell_text(value) in ("", *digits) for value in values)


def join(tables: Sequence[Table]) -> tuple[Table, list[dict[str, str]]]:
    """Tables one under another, and for each, what its columns are called in the whole."""
    if len(tables) == 1:
        return tables[0], [{name: name for name in tables[0].columns}]
    headers: Headers = {}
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
