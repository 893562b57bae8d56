"""A collection's documents: the rows as they came, each with its id and its text's number."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np

from purport._runtime.arrays import Ints
from purport.errors import InputError
from purport.files import Value, row_from_json, row_to_json
from purport.store import passages, texts
from purport.store.database import Database, listed, stamp

Id = int | str
# Rows parsed as one JSON array: a call for each row would take five times as long.
PARSED_ROWS = 4096


@dataclass(frozen=True)
class Document:
    """One row of a collection, with its cluster and score, which are None if it has no text."""

    id: Id
    text: str | None
    """Whole, with composed accents and plain line ends. Offsets count its characters."""
    cluster: int | None
    """If it has several, the one with most of its text."""
    score: float | None
    columns: dict[str, Value]
    """The row as it came, the column of text included."""
    moved: bool = False
    """Whether the user moved it to its cluster."""


class Stored(NamedTuple):
    """A document as it is written."""

    position: int
    id: Id
    number: int
    """That of its text, or of its main passage, or -1."""
    text: str | None
    columns: dict[str, Value]
    frame_index: Value
    whole_key: int | None
    """If it is cut into passages, what stands for its whole text."""


_ID = "CASE WHEN documents.numeric THEN CAST(documents.id AS INTEGER) ELSE documents.id END"
_DOCUMENT = f"{_ID}, coalesce(whole, content), cluster, score, text_column, fields, anchor >= 0"
_JOINS = "LEFT JOIN texts ON texts.number = text LEFT JOIN contents ON contents.number = text"
# Equal for documents with equal texts: the text's number, or the whole's key, or -1 for none.
_IDENTITY = "coalesce(whole_key, text, -1)"
_LISTED = "(SELECT value FROM json_each(?))"


def _in_clusters(db: Database) -> str:
    return f"texts CROSS JOIN {passages.holders(db)} ON text = number WHERE {texts.IN_ANY}"


def insert(db: Database, rows: Iterable[Stored], text_columns: Sequence[str]) -> None:
    """A row takes the place of any at its position, which keeps its id and its frame index."""

    def stored(row: Stored) -> tuple[object, ...]:
        # The text is kept apart, so a column that is just the same is not stored again.
        columns, text = row.columns, row.text
        same = next((name for name in text_columns if text and columns.get(name) == text), None)
        return (
            row.position,
            str(row.id),
            isinstance(row.id, int),
            None if row.number < 0 else row.number,
            same,
            row_to_json({name: columns[name] for name in columns if name != same}),
            None if row.frame_index is None else row_to_json({"index": row.frame_index}),
            None if row.whole_key is None else text,
            row.whole_key,
        )

    changing = ("text", "text_column", "fields", "whole", "whole_key")
    sql = f"""INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (position)
              DO UPDATE SET {", ".join(f"{name} = excluded.{name}" for name in changing)}"""
    db.each(sql, map(stored, rows))
    db.set(documents_stamp=stamp())


def delete(db: Database, positions: Ints) -> None:
    db.run(f"DELETE FROM documents WHERE position IN {_LISTED}", listed(positions))
    passages.delete(db, positions)
    db.set(documents_stamp=stamp())


def texts_of(db: Database, positions: Ints) -> Ints:
    """The number of each clustered text of these documents, as often as they hold it."""
    sql = f"SELECT text FROM {passages.holders(db)} WHERE position IN {_LISTED} AND text NOT NULL"
    return np.array(db.column(sql, listed(positions)), np.int64)


def look_up(db: Database, ids: Sequence[Id], what: str = _IDENTITY) -> tuple[Ints, Ints]:
    """Each id's position, and what stands for its whole text. Either is -1 where it has none."""
    sql = f"SELECT position, {what} FROM documents WHERE id = ?"
    rows = [db.run(sql, str(id)).fetchone() or (-1, -1) for id in ids]
    positions, numbers = np.array(rows, np.int64).reshape(-1, 2).T
    return positions, numbers


def exists(db: Database, id: Id) -> bool:
    return bool(db.value("SELECT 1 FROM documents WHERE id = ?", str(id)))


def require(db: Database, ids: Sequence[Id]) -> tuple[Ints, Ints]:
    """The position of each id, which must be there, and its main text's number or -1."""
    positions, numbers = look_up(db, ids, "coalesce(text, -1)")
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
    if len(clusters) == 1 and not passages.exist(db):  # then the index gives the order
        sql = """SELECT position FROM texts CROSS JOIN documents ON text = number WHERE cluster = ?
                 ORDER BY score DESC, number, position LIMIT ? OFFSET ?"""
        return db.column(sql, clusters[0], count, start)
    sql = f"""SELECT position, max(score) AS best FROM {_in_clusters(db)}
              GROUP BY position ORDER BY best DESC, number, position LIMIT ?2 OFFSET ?3"""
    return db.column(sql, listed(clusters), count, start)


def count_in(db: Database, clusters: Sequence[int]) -> int:
    return db.value(f"SELECT count(DISTINCT position) FROM {_in_clusters(db)}", listed(clusters))


def holding(db: Database, identity: int) -> list[int]:
    """The positions of the documents with this whole text, or with -1 of those that have none."""
    which = "whole_key =" if identity >= 0 and passages.exist(db) else "text IS"
    sql = f"SELECT position FROM documents WHERE {which} ? ORDER BY position"
    return db.column(sql, None if identity < 0 else identity)


def ids_of(db: Database, numbers: Ints, most: int | None = None) -> list[tuple[int, Id]]:
    """The documents that hold these texts, in this order and once each: a number and an id."""
    sql = f"""SELECT holder.text, {_ID} FROM json_each(?)
              CROSS JOIN {passages.holders(db)} AS holder ON holder.text = value
              CROSS JOIN documents ON documents.position = holder.position"""
    found: dict[Id, int] = {}
    with closing(db.run(sql, listed(numbers))) as rows:
        for number, id in rows:
            if len(found) == most:
                break
            found.setdefault(id, number)
    return [(number, id) for id, number in found.items()]


def copies(db: Database, numbers: Ints) -> Ints:
    """How many times documents hold each text."""
    count = f"SELECT count(*) FROM {passages.holders(db)} WHERE text = value"
    return np.array(db.column(f"SELECT ({count}) FROM json_each(?)", listed(numbers)), np.int64)


def unused(db: Database, columns: Iterable[str]) -> set[str]:
    """Those of these columns that no document came with, even as an empty cell."""
    left = set(columns)
    for row in rows(db):
        left.difference_update(row)
        if not left:
            break
    return left


def with_text(db: Database) -> int:
    return total(db) - db.value("SELECT count(*) FROM documents WHERE text IS NULL")


def total(db: Database) -> int:
    return db.value("SELECT count(*) FROM documents")


def next_position(db: Database) -> int:
    return db.value("SELECT coalesce(max(position), 0) + 1 FROM documents")


def all_texts(db: Database, first: int = 0) -> tuple[Ints, Ints]:
    """The position of each document from the `first` on, and what stands for its whole text."""
    sql = f"SELECT position, {_IDENTITY} FROM documents WHERE position >= ? ORDER BY 1"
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


def rows(db: Database, wanted: str | None = None) -> Iterator[dict[str, Value]]:
    """Each document's columns, in order. If just one is `wanted`, the others may be missing."""
    sql = """SELECT fields, text_column, CASE WHEN text_column = coalesce(?, text_column)
             THEN coalesce(whole, (SELECT content FROM contents WHERE contents.number = text)) END
             FROM documents ORDER BY position"""
    found = db.run(sql, wanted)
    with closing(found):
        while part := found.fetchmany(PARSED_ROWS):
            with db.decoding():
                parsed = row_from_json(f'{{"rows":[{",".join(row[0] for row in part)}]}}')["rows"]
                for columns, (_, name, text) in zip(parsed, part, strict=True):
                    if text is not None:
                        columns[name] = text
            yield from parsed


def cells(db: Database, column: str) -> list[Value]:
    """One column of all the documents, in their order."""
    # SQLite picks it out in half the time, but its versions differ on names that JSON escapes.
    if row_to_json({column: 0}) != f'{{"{column}":0}}' or db.value(
        "SELECT 1 FROM documents WHERE text_column = ? LIMIT 1", column
    ):
        return [row.get(column) for row in rows(db, column)]
    # Given two paths, it returns an array of their JSON as it is written.
    sql = "SELECT json_extract(fields, ?, '$[0]') FROM documents ORDER BY position"
    found = ",".join(db.column(sql, f'$."{column}"'))
    with db.decoding():
        return [pair[0] for pair in row_from_json(f'{{"pairs":[{found}]}}')["pairs"]]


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
