"""The passages of documents, where those and not whole documents are what is clustered.

A document's `text` is then that of its main passage, and `whole` holds all of it.
"""

from collections.abc import Iterable

import numpy as np

from purport._runtime.arrays import Floats, Ints
from purport.store.database import Database, listed

MEMBER = np.dtype(
    [*((name, "i8") for name in ("row", "number", "cluster", "start", "end")), ("score", "f4")]
)
_MEMBERS = """SELECT position, text, cluster, start, end, score
              FROM passages JOIN texts ON number = text"""


def exist(db: Database) -> bool:
    return bool(db.value("SELECT 1 FROM passages LIMIT 1"))


def holders(db: Database) -> str:
    """The table that has a `position` and a `text` for each use of a clustered text."""
    return "passages" if exist(db) else "documents"


def insert(db: Database, rows: Iterable[tuple[int, int, int, int]]) -> None:
    """Each row is a document's position, a start and end in it, and a text's number."""
    db.each("INSERT INTO passages VALUES (?, ?, ?, ?)", rows)


def delete(db: Database, positions: Ints) -> None:
    sql = "DELETE FROM passages WHERE position IN (SELECT value FROM json_each(?))"
    db.run(sql, listed(positions))


def read(db: Database, positions: Ints | None = None) -> np.ndarray:
    """The passages of these documents, or of all, in order. Their `row` is the position."""
    if positions is None:
        return np.fromiter(db.run(f"{_MEMBERS} ORDER BY position, start"), MEMBER)
    sql = f"{_MEMBERS} WHERE position IN (SELECT value FROM json_each(?)) ORDER BY position, start"
    return np.fromiter(db.run(sql, listed(positions)), MEMBER)


def main_ones(document: Ints, cluster: Ints, length: Ints, score: Floats) -> Ints:
    """For each document in turn, its best passage in the cluster that has most of its text."""
    pair = np.unique(np.column_stack([document, cluster]), axis=0, return_inverse=True)[1].ravel()
    order = np.lexsort([-score, -np.bincount(pair, length)[pair], document])
    return order[np.unique(document[order], return_index=True)[1]]


def choose_main(db: Database, numbers: Ints) -> None:
    """Choose again the main passage of each document that holds one of these texts."""
    if not exist(db):
        return
    sql = "SELECT DISTINCT position FROM json_each(?) CROSS JOIN passages ON text = value"
    own = read(db, np.array(db.column(sql, listed(numbers)), np.int64))
    main = own[main_ones(own["row"], own["cluster"], own["end"] - own["start"], own["score"])]
    db.each("UPDATE documents SET text = ? WHERE position = ?", main[["number", "row"]].tolist())
