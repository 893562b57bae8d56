"""The columns of a collection's table, and documents written under them."""

from dataclasses import asdict, dataclass, replace

import numpy as np

from purport._runtime.arrays import Ints
from purport.collection.frames import Levels, cell, levels_of
from purport.collection.rows import Rows, ids_in, with_first
from purport.collection.units import Units
from purport.corpus.distinct import Distinct
from purport.files import Table
from purport.files.table import Headers, fold, free_name, matching
from purport.store import documents, passages, spaces
from purport.store.database import Database
from purport.store.documents import Id, Stored

# The column that `export --ids` adds.
EXPORTED_IDS = "document_id"


@dataclass(frozen=True)
class Layout:
    columns: list[str]
    headers: Headers
    text_columns: list[str]
    id_column: str | None
    index: Levels | None = None
    """Of the pandas index that the first documents came with."""
    unit: str = "document"


def first_rows(rows: Rows, unit: str) -> tuple[Rows, Layout]:
    """The first documents of a collection, each with an id and with its text in a column.

    Serial ids count a file's rows from 1, as people do, and a list's texts from 0, as Python does.
    A data frame's rows go by their labels, so that `frame.loc[id]` finds each.
    """
    rows, id_column = rows.with_text("text").without_default_index(), rows.id_column()
    first = int(rows.from_file)
    ids: list[Id] = rows.ids or ids_in(rows.index) or list(range(first, first + len(rows.texts)))
    table = rows.table
    if id_column is None and not rows.from_file:
        id_column = free_name("id", set(map(fold, table.columns)))
        table = with_first(table, id_column, ids)
    index = None if rows.index is None else levels_of(rows.index)
    layout = Layout(
        list(table.columns), table.headers, list(rows.text_columns), id_column, index, unit
    )
    return replace(rows, ids=ids, table=table, given_ids=rows.ids is not None), layout


def read(db: Database) -> Layout:
    with db.decoding():
        return Layout(**db.get("layout"))


def conformed(rows: Rows, layout: Layout) -> Rows:
    """Later documents, with their columns spelled as the collection's."""
    names: dict[str, str] = {}
    for name in rows.table.columns:
        known = next(iter(matching(name, layout.columns)), name)
        names[name] = name if known in rows.table.columns or known in names.values() else known
    table = Table(
        {names[name]: values for name, values in rows.table.columns.items()},
        {names[name]: header for name, header in rows.table.headers.items()},
    )
    rows = replace(rows, table=table, text_columns=tuple(map(names.__getitem__, rows.text_columns)))
    if layout.index is None:  # Then the count goes on from the last row.
        rows = rows.without_default_index()
    return rows.with_text(layout.text_columns[0])


def write(
    db: Database, layout: Layout, rows: Rows, units: Units, members: np.ndarray, positions: Ints
) -> None:
    """Keep the rows, which have ids, at these positions, or not at all where one is -1.

    A row that replaces a document leaves it its cells in the columns that the row lacks.
    """
    ids, table, wholes = rows.ids or [], rows.table, units.whole_texts()
    columns = list(dict.fromkeys([*layout.columns, *table.columns]))
    headers = {name: was for name, was in table.headers.items() if name not in layout.columns}
    db.set(layout=asdict(replace(layout, columns=columns, headers=layout.headers | headers)))
    there = positions[(positions >= 0) & (positions < documents.next_position(db))]
    earlier = dict(zip(there.tolist(), documents.at(db, there), strict=True))
    keys = [None] * len(ids) if units.wholes is None else whole_keys(wholes).tolist()
    stored = map(
        Stored,
        positions.tolist(),
        ids,
        units.main(members)["number"].tolist(),
        (None if at < 0 else wholes.texts[at] for at in wholes.row.tolist()),
        (
            earlier[at].columns | row if at in earlier else row
            for at, row in zip(positions.tolist(), table.rows(), strict=True)
        ),
        [None] * len(ids) if rows.index is None else map(cell, rows.index),
        (None if key == -1 else key for key in keys),
    )
    documents.insert(db, (each for each in stored if each.position >= 0), rows.text_columns)
    if units.wholes is not None:
        passages.delete(db, there)
        own = members[positions[members["row"]] >= 0]
        cells = [positions[own["row"]], own["start"], own["end"], own["number"]]
        passages.insert(db, np.column_stack(cells).tolist())


def drop_unused_columns(db: Database) -> None:
    """Drop the columns that only removed rows had, but for those that the collection relies on."""
    shape = read(db)
    needed = {*shape.text_columns, shape.id_column, spaces.settings(db).across}
    unused = documents.unused(db, (name for name in shape.columns if name not in needed))
    kept = [name for name in shape.columns if name not in unused]
    headers = {name: header for name, header in shape.headers.items() if name in kept}
    db.set(layout=asdict(replace(shape, columns=kept, headers=headers)))


def whole_keys(wholes: Distinct) -> Ints:
    """What stands for each document's whole text, where it is cut up: -1 if it has none."""
    return wholes.spread((wholes.keys >> np.uint64(1)).astype(np.int64), -1)


def table(db: Database) -> Table:
    """Every document's columns, as they came."""
    layout = read(db)
    columns: dict[str, list] = {name: [] for name in layout.columns}
    for row in documents.rows(db):
        for name, values in columns.items():
            values.append(row.get(name))
    return Table(columns, layout.headers)
