"""A collection's columns as values and as dates, each read once for each state of it."""

from collections.abc import Iterable, Mapping
from itertools import compress
from typing import Any

import numpy as np

from purport._runtime.arrays import Ints
from purport.collection import browse, layout
from purport.errors import InputError
from purport.files import Value
from purport.files.table import find, matching
from purport.store import documents
from purport.store.database import Database
from purport.store.documents import Id
from purport.trends.dates import SAMPLE, Dates, holds_dates, read_dates, read_limit
from purport.trends.values import Values, check_groups, having, read_values


def breakdown(
    db: Database, column: str, cluster: object, within: Iterable[Id] | None
) -> dict[str, int]:
    column = column_named(db, column)
    try:
        values = values_in(db, column, None)
    except InputError:  # dates in doubt, which can still be counted as they are written
        values = read_values(_cells(db, column), column, ranges=False)
    codes = values.codes[inside(db, cluster, within)]
    counts = np.bincount(codes, minlength=len(values.labels)).tolist()
    pairs = [pair for pair in zip(values.labels, counts, strict=True) if pair[1]]
    return dict(sorted(pairs, key=lambda pair: (-pair[1], pair[0])))


def select(
    db: Database,
    where: Mapping[str, Any],
    date: str | None,
    since: object,
    until: object,
    day_first: bool | None,
) -> Ints:
    """The rows of the documents that have text, these values, and a date within these limits."""
    if not isinstance(where, Mapping):
        raise InputError(f"`where` maps each column to its values, and is not {where!r}.")
    rows = rows_with_text(db)
    chosen = np.ones(len(rows), bool)
    for name, wanted in where.items():
        column, several = column_named(db, name), isinstance(wanted, Iterable)
        wanted = wanted if several and not isinstance(wanted, str) else [wanted]
        chosen &= having(_cells(db, column), values_in(db, column, day_first), wanted)
    if since is not None or until is not None:
        dates = dates_in(db, date_column(db, date), day_first)
        start = -np.inf if since is None else read_limit(since, "since", day_first)[0]
        end = np.inf if until is None else read_limit(until, "until", day_first)[1]
        within = dates.rows[(dates.first >= start) & (dates.last <= end)]
        chosen &= np.isin(np.arange(len(rows)), within)
    return rows[chosen]


def date_columns(db: Database) -> list[str]:
    def find_them() -> list[str]:
        table, positions = layout.read(db), documents.all_texts(db)[0][rows_with_text(db)]
        sample = documents.at(db, positions[:: len(positions) // (2 * SAMPLE) + 1])
        names = [n for n in table.columns if n not in (*table.text_columns, table.id_column)]
        return [n for n in names if holds_dates([each.columns.get(n) for each in sample], n)]

    return list(db.current("date columns", find_them))


def date_column(db: Database, date: str | None) -> str:
    if date is not None:
        return column_named(db, date)
    if len(found := date_columns(db)) == 1:
        return found[0]
    names = ", ".join(map(repr, found or layout.read(db).columns))
    raise InputError(
        f"Several columns hold dates: {names}." if found else f"No column holds dates: {names}.",
        f"Name {'one' if found else 'the one that does'} with --date (date= in Python).",
        "date",
    )


def column_named(db: Database, name: str) -> str:
    if not isinstance(name, str):
        raise InputError(f"A column is named by a string, not by {type(name).__name__}.")
    names = layout.read(db).columns
    return find(
        name, names if matching(browse.LANGUAGE, names) else [*names, browse.LANGUAGE], "column"
    )


def comparable(db: Database, name: str, day_first: bool | None) -> str:
    with db.reading():
        column = column_named(db, name)
        check_groups(values_in(db, column, day_first), column)
        return column


def rows_with_text(db: Database) -> Ints:
    """Of the documents that have text. A column is read for these alone."""
    return db.current("rows with text", lambda: np.unique(browse.members(db)["row"]))


def _cells(db: Database, column: str) -> list[Value]:
    def read() -> list[Value]:
        if column in layout.read(db).columns:
            cells = documents.cells(db, column)
        else:
            cells = browse.languages(browse.Stored(db))
        return list(compress(cells, np.isin(np.arange(len(cells)), rows_with_text(db)).tolist()))

    return db.kept("cells", (db.get("revision"), column), read)


def dates_in(db: Database, column: str, day_first: bool | None) -> Dates:
    mark = db.get("revision"), day_first
    return db.kept(
        ("dates", column), mark, lambda: read_dates(_cells(db, column), column, day_first)
    )


def values_in(db: Database, column: str, day_first: bool | None) -> Values:
    mark = db.get("revision"), day_first
    return db.kept(
        ("values", column), mark, lambda: read_values(_cells(db, column), column, day_first)
    )


def inside(db: Database, cluster: object, within: Iterable[Id] | None = None) -> Ints:
    """The places, among the documents that have text, of those in a cluster or in any."""
    members = browse.members_of(db, within)
    if cluster is not None:
        members = members[np.isin(members["cluster"], browse.leaves(db, cluster))]
    return np.searchsorted(rows_with_text(db), np.unique(members["row"]))
