"""A collection's columns: their types, their values and dates, and the rows that meet conditions.

A row is a place among all the collection's rows. Types, ranges and periods are settled on all of
them, so that a part has the labels of the whole.

The entry `column_types` holds two things. `given` is what the user set, and lasts. `found` is what
the cells show, and holds only for the rows that it was found in, so it never depends on when it
was first asked for. Columns go by a hash there, since a removed column leaves no name behind.
"""

import hashlib
import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np

from purport._runtime.arrays import Bools, Ints
from purport.collection import layout
from purport.collection.contents import LANGUAGE, languages
from purport.collection.view import members
from purport.columns import conditions
from purport.columns.cells import spellings
from purport.columns.column import KINDS, Column, ColumnType, Kind
from purport.columns.conditions import TypedColumn, Where
from purport.columns.dates import SAMPLE, Dates, check_order, holds_dates, in_other_order
from purport.columns.values import MOST_GROUPS, MOST_KEPT, Values, check_groups
from purport.errors import InputError, unknown
from purport.files import Value, table
from purport.store import documents, history, spaces
from purport.store.database import Database

Result = TypeVar("Result")

ENTRY = "column_types"
# For more columns than this, one pass over whole rows is quicker than a pass for each.
FEW_COLUMNS = 4


class _Found(NamedTuple):
    kind: Kind
    day_first: bool | None
    rank: int | None
    """As a group: 0 is best, and None is not worth offering."""


def _kept(db: Database, name: object, compute: Callable[[], Result]) -> Result:
    """`compute` depends on the rows alone, and not on what the user set."""
    return db.of_documents(("columns", name), compute)


def matching(
    db: Database, where: Where, date: str | None, since: Any, until: Any, day_first: bool | None
) -> tuple[Bools, list[str]]:
    """Which rows meet all the conditions, and a phrase for each."""
    met = [
        _typed(db, each.column, day_first).meeting(each)
        for each in conditions.conditions(where, _names(db), lambda name: column_named(db, name))
    ]
    for option, sign, limit in (("since", ">=", since), ("until", "<=", until)):
        if limit is not None:
            dated = _typed(db, date_column(db, date), day_first, "date")
            met.append(dated.compared(sign, limit, option))
    chosen = np.ones(documents.total(db), bool)
    for rows, _ in met:
        chosen &= rows
    return chosen, [phrase for _, phrase in met]


def values_in(db: Database, column: str, day_first: bool | None, rows: Ints) -> Values:
    own = _typed(db, column, day_first)
    return own.column.values(own.kind, own.day_first).take(rows)


def dates_in(db: Database, column: str, day_first: bool | None, rows: Ints) -> Dates:
    own = _typed(db, column, day_first, "date")
    return own.column.dates(own.day_first).take(rows)


def breakdown(db: Database, column: str, rows: Ints) -> dict[str, int]:
    values = _typed(db, column_named(db, column), None).values().take(rows)
    pairs = [pair for pair in zip(values.labels, values.counts.tolist(), strict=True) if pair[1]]
    return dict(sorted(pairs, key=lambda pair: (-pair[1], pair[0])))


def types(db: Database) -> dict[str, ColumnType]:
    """Of the table's columns, and of the language if it varies."""
    varies = "," in spaces.settings(db).language
    return _types(db, _names(db) if varies else layout.read(db).columns)


def date_columns(db: Database) -> list[str]:
    given, possible = _entry(db)["given"], _may_hold_dates(db)
    names = [name for name in layout.read(db).columns if name in possible or _key(name) in given]
    return [name for name, each in _types(db, names).items() if each.kind == "date"]


def group_columns(db: Database) -> list[str]:
    """The columns that are worth comparing by, the best first."""
    every, shape = types(db), layout.read(db)
    found, ranks = _found(db, list(every)), {}
    listed = [name for name, each in every.items() if each.kind == "choices"]
    continued = {other for name in listed for other in _repeats(shape, name)}
    for name, each in every.items():
        same = each.kind == found[name].kind
        rank = found[name].rank if same else _rank(_column(db, name), each.kind)
        if rank is not None and name not in continued:
            ranks[name] = rank
    return sorted(ranks, key=ranks.__getitem__)


def date_column(db: Database, date: str | None) -> str:
    if date is not None:
        return column_named(db, date)
    if len(found := date_columns(db)) == 1:
        return found[0]
    names = ", ".join(map(repr, found or layout.read(db).columns))
    raise InputError(
        f"Several columns hold dates: {names}." if found else f"No column holds dates: {names}.",
        f"Name {'one' if found else 'the one that does'} with `date=`.",
        "date",
    )


def column_named(db: Database, name: str) -> str:
    if not isinstance(name, str):
        raise InputError(f"A column is named by a string, not by {type(name).__name__}.")
    return table.find(name, _names(db), "column")


def comparable(db: Database, name: str, day_first: bool | None) -> str:
    column, with_text = column_named(db, name), np.unique(members(db)["row"])
    check_groups(values_in(db, column, day_first, with_text), column)
    return column


def set_type(db: Database, column: str, kind: str | None, day_first: bool | None) -> None:
    """Set a column's type, the order of its dates, or both, as an edit."""
    if kind is not None and kind not in KINDS:
        raise unknown("type", kind, KINDS)
    check_order(day_first)
    if kind is None and day_first is None:
        raise InputError("There is nothing to set. Give a type, or the order of the dates.")
    with db.writing():
        name, entry = column_named(db, column), _entry(db)
        cells, given = _column(db, name), entry["given"].setdefault(_key(name), {})
        said: list[str] = [] if kind is None else [kind]
        if kind is not None:
            given["kind"] = kind
        if day_first is not None:
            against = len(in_other_order(cells.cells, day_first))
            given.update(day_first=bool(day_first), against=against)
            said.append("day first" if day_first else "month first")
        new = kind or _types(db, [name])[name].kind
        _check_type(cells, new, day_first, given.get("day_first"))
        db.set(**{ENTRY: _entry(db)})  # so that undo has an entry to go back to
        before = history.state(db, None, ENTRY)
        db.set(**{ENTRY: entry})
        history.record(db, "column", f"Set the column “{name}” to {', '.join(said)}", before)


def _check_type(column: Column, kind: str, day_first: bool | None, order: bool | None) -> None:
    if day_first is not None and kind != "date":
        raise InputError(
            f"Only dates have an order, and the type of {column.name!r} is {kind}. Set its type to "
            "date as well."
        )
    if kind == "number" and np.isnan(column.numbers).all():
        raise InputError(f"The column {column.name!r} holds no numbers.")
    if kind == "date":
        try:
            column.dates(order)
        except InputError as error:
            if error.option != "day_first":
                raise InputError(error.problem) from None


def _key(name: str) -> str:
    return hashlib.blake2s(name.encode(errors="surrogatepass"), digest_size=8).hexdigest()


def _entry(db: Database) -> dict[str, Any]:
    return db.get(ENTRY) if db.has(ENTRY) else {"given": {}, "rows": None, "found": {}}


def _names(db: Database) -> list[str]:
    names = layout.read(db).columns
    return names if table.matching(LANGUAGE, names) else [*names, LANGUAGE]


def _typed(
    db: Database, name: str, day_first: bool | None, kind: Kind | None = None
) -> TypedColumn:
    """The order is this call's, or else the user's, or else left to the cells."""
    check_order(day_first)
    column, given = _column(db, name), _entry(db)["given"].get(_key(name), {})
    kind = kind or _types(db, [name])[name].kind
    if kind == "date" and day_first is None and "day_first" in given:
        day_first = order = bool(given["day_first"])
        other = _kept(db, ("other order", name, order), lambda: in_other_order(column.cells, order))
        if len(other) > given["against"]:
            orders = ["month first", "day first"]
            raise InputError(
                f"The column {name!r} was set to {orders[day_first]}, but rows added since are "
                f"{orders[not day_first]}, such as {other[-1]!r}. Add them with the dates in one "
                "order, or set the order again to leave those dates out."
            )
    return TypedColumn(column, kind, day_first)


def _types(db: Database, names: Sequence[str]) -> dict[str, ColumnType]:
    every, settled = _entry(db)["given"], {}
    for name, found in _found(db, names).items():
        given = every.get(_key(name), {})
        kind, order = given.get("kind", found.kind), given.get("day_first", found.day_first)
        settled[name] = ColumnType(kind, order if kind == "date" else None)
    return settled


def _known(db: Database) -> dict[str, _Found]:
    """What has been found in the rows as they are now, by this process or by another."""

    def stored() -> dict[str, _Found]:
        entry = _entry(db)
        with db.decoding():
            found = entry["found"] if entry["rows"] == db.get("documents_stamp") else {}
            return {key: _Found(*each) for key, each in found.items()}

    return _kept(db, "found", stored)


def _found(db: Database, names: Sequence[str]) -> dict[str, _Found]:
    known, shape = _known(db), layout.read(db)
    lacking = [name for name in names if _key(name) not in known]
    whole = layout.table(db).columns if len(lacking) > FEW_COLUMNS else {}
    for name in lacking:
        if name in shape.text_columns or name == shape.id_column:
            found = _Found("text" if name in shape.text_columns else "id", None, None)
        elif name not in shape.columns:  # the language
            found = _Found("category", None, 2)
        else:
            column = _read(shape, name, whole.__getitem__) if whole else _column(db, name)
            own = column.find_type(name in _may_hold_dates(db))
            found = _Found(own.kind, own.day_first, _rank(column, own.kind))
        known[_key(name)] = found
    if lacking:
        db.cache(db.get("documents_stamp"), _store, dict(known))
    return {name: known[_key(name)] for name in names}


def _store(db: Database, found: dict[str, _Found]) -> None:
    db.set(**{ENTRY: _entry(db) | {"rows": db.get("documents_stamp"), "found": found}})


def _rank(column: Column, kind: Kind) -> int | None:
    """The best have a few values, in most rows, that are not cut into ranges."""
    if kind not in ("category", "choices", "number"):
        return None
    counts = column.values(kind).filled_counts
    if not 2 <= len(counts) <= counts.sum() / 2:
        return None
    cut = kind == "number" and len(column.written) > MOST_KEPT + 1
    return int(cut or len(counts) > MOST_GROUPS or 2 * counts.sum() < len(column.codes))


def _may_hold_dates(db: Database) -> set[str]:
    """A sample rules out most columns, so that finding the dates need not read them all."""

    def find() -> set[str]:
        positions = documents.all_texts(db)[0]
        sample = documents.at(db, positions[:: len(positions) // (2 * SAMPLE) + 1])
        cells = {n: [each.columns.get(n) for each in sample] for n in layout.read(db).columns}
        return {n for n, own in cells.items() if holds_dates(own, n) or not any(spellings(own))}

    return _kept(db, "may hold dates", find)


def _repeats(shape: layout.Layout, name: str) -> list[str]:
    """The later columns with this one's heading, as a file has them or as pandas renames them."""
    renamed = re.compile(rf"{re.escape(name)}\.[1-9]\d*")
    later = (other for other in shape.columns if other != name)
    return [
        other for other in later if shape.headers.get(other) == name or renamed.fullmatch(other)
    ]


def _read(shape: layout.Layout, name: str, cells: Callable[[str], list[Value]]) -> Column:
    return Column(name, cells(name), list(map(cells, _repeats(shape, name))))


def _column(db: Database, name: str) -> Column:
    def read() -> Column:
        if name in (shape := layout.read(db)).columns:
            return _read(shape, name, lambda each: documents.cells(db, each))
        texts = [each.text for each in documents.at(db, documents.all_texts(db)[0])]
        return Column(name, languages(texts, spaces.settings(db)))

    return _kept(db, ("column", name), read)
