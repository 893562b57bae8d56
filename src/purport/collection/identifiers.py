"""The ids of documents that come later. One that Purport makes up never meets one of the user's."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, count
from typing import Any

from purport.collection.layout import Layout
from purport.collection.rows import Rows, check_distinct, ids_in, with_first
from purport.corpus.distinct import canonical
from purport.files import Value, cell_text
from purport.store import documents
from purport.store.database import Database
from purport.store.documents import Document, Id

# An id of more digits than this is no serial number.
SERIAL_DIGITS = 18


def start(db: Database, rows: Rows) -> None:
    """Take note of a collection's first ids."""
    db.set(given_ids=rows.given_ids)
    _reserve_serials(db, rows.ids or ())


def given(rows: Rows, layout: Layout) -> tuple[list[Id | None], str | None]:
    """Each row's own id, or None where it has none, and the column that holds them."""
    if rows.ids is not None:
        return list(rows.ids), rows.id_column()
    if layout.id_column is None or layout.id_column not in rows.table.columns:
        return [None] * len(rows.texts), None
    cells = [canonical(cell_text(each)) for each in rows.table.columns[layout.id_column]]
    check_distinct(filter(None, cells))
    return [each or None for each in cells], layout.id_column


def have_restarted(db: Database, layout: Layout, ids: Sequence[Id]) -> bool:
    """Whether one of these values of the id column has gone in twice, as different documents."""
    column = layout.id_column or ""
    positions = documents.look_up(db, [f"{id}#2" for id in ids])[0]
    later = documents.at(db, positions[positions >= 0])
    return any(f"{canonical(cell_text(each.columns.get(column)))}#2" == each.id for each in later)


def settled(
    db: Database, rows: Rows, layout: Layout, own: list[Id | None], known: dict[int, Document]
) -> Rows:
    """The rows with the ids of the `known` documents that they are, or else with free ones.

    An id that is taken gets "#2" after it. The id column gets a new row's `own` id, and a made-up
    one only if Purport made that column.
    """
    column, made_here = layout.id_column, not db.get("given_ids")
    ids: list[Any] = list(own)
    if made_here and own.count(None) == len(own):
        ids = list(ids_in(rows.index) or own)
    _reserve_serials(db, (id for id in ids if id is not None))
    lacking = [at for at, id in enumerate(ids) if id is None and at not in known]
    for at, number in zip(lacking, count(db.take("next_id", len(lacking))), strict=False):
        ids[at] = number if made_here else f"new-{number}"
    taken: set[str] = set()
    for at, id in enumerate(ids):
        tries = chain([id], (f"{id}#{number}" for number in count(2)))
        free = (each for each in tries if str(each) not in taken and not documents.exists(db, each))
        ids[at] = known[at].id if at in known else next(free)
        taken.add(str(ids[at]))
    table = rows.table
    if column is not None and column not in table.columns:
        cells: list[Value] = list(ids if made_here else own)
        for at, document in known.items():
            cells[at] = document.columns.get(column)
        table = with_first(table, column, cells)
    return replace(rows, ids=ids, table=table)


def _reserve_serials(db: Database, ids: Iterable[Id]) -> None:
    """Let no later serial number be one of these ids."""
    serials = (int(id) for id in map(str, ids) if id.isdecimal() and len(id) <= SERIAL_DIGITS)
    db.set(next_id=max(db.get("next_id"), max(serials, default=-1) + 1))
