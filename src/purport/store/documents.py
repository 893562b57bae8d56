"""A collection's documents: the rows as they came, each with its id and its text's number."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from purport._runtime.arrays import Ints
from purport.errors import InputError
from purport.files import Value, row_from_json, row_to_json
from purport.store.database import Database, listed

Id = int | str
# Rows parsed as one JSON array: a call for each row would take five times as long.
PARSED_ROWS = 4096


@dataclass(frozen=True)
class Document:
    """One row of a collection, with its cluster and score, which are None if it has no text."""

    id: Id
    text: str | None
    """With composed accents and plain line ends. Offsets count its characters."""
    cluster: int | None
    score: float | None
    columns: dict[str, Value]
    """The row as it came, the column of text included."""
    moved: bool = False
    """Whether the user moved it to its cluster."""


_ID = "CASE WHEN numeric THEN CAST(documents.id AS INTEGER) ELSE documents.id END"
_DOCUMENT = f"{_ID}, content, cluster, score, text_column, fields, anchor >= 0"
_JOINS = "LEFT JOIN texts ON texts.number = text LEFT JOIN contents ON contents.number = text"
_IN_CLUSTERS = """texts CROSS JOIN documents ON text = number
                  WHERE cluster IN (SELECT value FROM json_each(?))"""


def insert(
    db: Database,
    rows: Iterable[tuple[int | None, Id, int, str | None, dict[str, Value], Value]],
    text_columns: Sequence[str],
) -> None:
    """Each row is a position or None, an id, a text's number or -1, it, columns and an index."""

    def stored() -> Iterator[tuple[object, ...]]:
        for position, id, number, text, columns, index in rows:
            # The text is in `contents`, so a column that is just the same is not stored again.
            same = next((name for name in text_columns if text and columns.get(name) == text), None)
            fields = row_to_json({name: columns[name] for name in columns if name != same})
            yield (
                position,
                str(id),
                isinstance(id, int),
                None if number < 0 else number,
                same,
                fields,
                None if index is None else row_to_json({"index": index}),
            )

    sql = """INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (position) DO UPDATE SET
             text = excluded.text, text_column = excluded.text_column, fields = excluded.fields"""
    db.each(sql, stored())


def delete(db: Database, positions: Ints) -> None:
    sql = "DELETE FROM documents WHERE position IN (SELECT value FROM json_each(?))"
    db.run(sql, listed(positions))


def look_up(db: Database, ids: Sequence[Id]) -> tuple[Ints, Ints]:
    """Each id's position and text, or -1 where it has none."""
    sql = "SELECT position, coalesce(text, -1) FROM documents WHERE id = ?"
    rows = [db.run(sql, str(id)).fetchone() or (-1, -1) for id in ids]
    positions, numbers = np.array(rows, np.int64).reshape(-1, 2).T
    return positions, numbers


def require(db: Database, ids: Sequence[Id]) -> tuple[Ints, Ints]:
    """`look_up` of ids that must be there."""
    positions, numbers = look_up(db, ids)
    if (positions < 0).any():
        known = ", ".join(map(repr, db.column(f"SELECT {_ID} FROM documents LIMIT 3")))
        raise InputError(
            f"There is no document with the id {ids[int(positions.argmin())]!r}.",
            f"The ids start {known}; `show` lists a cluster's." if known else "It is empty.",
            "id",
        )
    return positions, numbers


def at(db: Database, positions: Ints | list[int]) -> list[Document]:
    sql = f"SELECT {_DOCUMENT} FROM json_each(?) CROSS JOIN documents ON position = value {_JOINS}"
    return [_document(db, *row) for row in db.run(sql, listed(positions)).fetchall()]


def get(db: Database, id: Id) -> Document:
    return at(db, require(db, [id])[0])[0]


def page(db: Database, clusters: Sequence[int] | None, start: int, count: int) -> list[int]:
    """Positions of some documents: of these clusters, typical first, or else of all, in order."""
    if clusters is None:
        return db.column("SELECT position FROM documents ORDER BY 1 LIMIT ? OFFSET ?", count, start)
    order = "ORDER BY score DESC, number, position LIMIT ? OFFSET ?"
    if len(clusters) == 1:  # then the index gives the order
        sql = "SELECT position FROM texts CROSS JOIN documents ON text = number WHERE cluster = ?"
        return db.column(f"{sql} {order}", clusters[0], count, start)
    return db.column(f"SELECT position FROM {_IN_CLUSTERS} {order}", listed(clusters), count, start)


def holding(db: Database, number: int) -> list[int]:
    """The positions of the copies of a text, or with -1 of the documents that have none."""
    sql = "SELECT position FROM documents WHERE text IS ? ORDER BY position"
    return db.column(sql, None if number < 0 else number)


def ids_of(db: Database, numbers: Ints, most: int = -1) -> list[tuple[int, Id]]:
    """The documents that hold these texts, in this order, as a text's number and an id."""
    sql = f"SELECT text, {_ID} FROM json_each(?) CROSS JOIN documents ON text = value LIMIT ?"
    return db.run(sql, listed(numbers), most).fetchall()


def copies(db: Database, numbers: Ints) -> Ints:
    """How many documents hold each text."""
    sql = "SELECT (SELECT count(*) FROM documents WHERE text = value) FROM json_each(?)"
    return np.array(db.column(sql, listed(numbers)), np.int64)


def total(db: Database) -> int:
    return db.value("SELECT count(*) FROM documents")


def next_position(db: Database) -> int:
    return db.value("SELECT coalesce(max(position), 0) + 1 FROM documents")


def all_texts(db: Database, first: int = 0) -> tuple[Ints, Ints]:
    """The position of each document from the `first` on, and its text's number or -1."""
    sql = "SELECT position, coalesce(text, -1) FROM documents WHERE position >= ? ORDER BY 1"
    found = np.fromiter(db.run(sql, first), "i8, i8")
    return found["f0"], found["f1"]


def frame_index(db: Database) -> list[Value]:
    """Each document's label in the data frame that it came from, or else its place from 0."""
    rows = db.run("SELECT position, frame_index FROM documents ORDER BY position").fetchall()
    with db.decoding():
        return [row_from_json(label)["index"] if label else at - 1 for at, label in rows]


def all_ids(db: Database) -> list[Id]:
    return db.column(f"SELECT {_ID} FROM documents ORDER BY position")


def all_places(db: Database) -> np.ndarray:
    """For each document, its text's `number`, `cluster` and `score`, or -1 for each."""
    sql = """SELECT coalesce(text, -1), coalesce(cluster, -1), coalesce(score, -1)
             FROM documents LEFT JOIN texts ON number = text ORDER BY position"""
    return np.fromiter(db.run(sql), [("number", "i8"), ("cluster", "i8"), ("score", "f4")])


def rows(
    db: Database, clusters: Sequence[int] | None = None, wanted: str | None = None
) -> Iterator[dict[str, Value]]:
    """The columns of the documents of these clusters, or of all in the order in which they came.

    If just one column is `wanted`, the others may be missing.
    """
    sql = """SELECT fields, text_column, CASE WHEN text_column = coalesce(?, text_column)
             THEN (SELECT content FROM contents WHERE contents.number = text) END FROM """
    if clusters is None:
        found = db.run(sql + "documents ORDER BY position", wanted)
    else:
        found = db.run(sql + _IN_CLUSTERS, wanted, listed(clusters))
    while part := found.fetchmany(PARSED_ROWS):
        with db.decoding():
            parsed = row_from_json(f'{{"rows":[{",".join(row[0] for row in part)}]}}')["rows"]
            for columns, (_, name, text) in zip(parsed, part, strict=True):
                if text is not None:
                    columns[name] = text
        yield from parsed


def _document(
    db: Database,
    id: Id,
    text: str | None,
    cluster: int | None,
    score: float | None,
    text_column: str | None,
    fields: str,
    moved: int | None,
) -> Document:
    with db.decoding():
        columns = row_from_json(fields)
    shared = [] if text_column is None else [(text_column, text)]
    return Document(id, text, cluster, score, dict(chain(shared, columns.items())), bool(moved))
