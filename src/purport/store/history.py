"""The edits that can be undone, and those that have been and can be redone.

Each holds the state on its other side: before it while it stands, and after it once undone.
"""

import json
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from typing import Any

import numpy as np

from purport._runtime.arrays import Keys
from purport.store import clusters, spaces, texts
from purport.store.database import Database, stamp
from purport.store.tree import Node

_ROWS = {
    "documents": "position, id, numeric, text, text_column, fields, frame_index, whole, whole_key",
    "passages": "position, start, end, text",
}


@dataclass(frozen=True)
class Edit:
    """One change that `undo` can take back.

    Attributes
    ----------
    kind : str
        "add", "rename", "merge", "split", "move", "new", "recluster" or "column".
    summary : str
        What was done, in words.
    number : int
        Names the edit to `undo` and `redo`. No other edit of the collection ever has it.
    """

    kind: str
    summary: str
    number: int


@dataclass(frozen=True)
class State:
    """The part of a collection that one edit changes."""

    nodes: list[Node]
    places: np.ndarray
    meta: dict[str, Any]
    first_position: int | None = None
    """For an addition, that of its first document."""
    masked: Sequence[str] | None = None
    """The names that `across` masks, to which an addition may add. Format 2 lacks them."""
    undivided: bool = False
    """Whether it is from a format that had no subclusters."""


def state(
    db: Database, places: np.ndarray | None = None, *entries: str, first_position: int | None = None
) -> State:
    """The clusters as they are now, with these places of texts and these entries of `meta`."""
    meta = {name: db.get(name) for name in entries}
    places = np.zeros(0, texts.PLACE) if places is None else places
    masked = None if first_position is None else spaces.settings(db).masked
    return State(list(clusters.read(db).values()), places, meta, first_position, masked)


def record(db: Database, kind: str, summary: str, before: State) -> None:
    """Note a finished edit. What was undone before it can no longer be redone."""
    _drop(db, "undone")
    write(db, Edit(kind, summary, db.take("next_edit", 1)), False, before)


def write(db: Database, edit: Edit, undone: bool, other: State) -> None:
    nodes = [astuple(node) for node in other.nodes]
    addition = {"first_position": other.first_position, "masked": other.masked}
    plain = {"clusters": nodes, "meta": other.meta, "undivided": other.undivided, **addition}
    row = (edit.number, edit.kind, edit.summary, undone, json.dumps(plain), other.places.tobytes())
    db.run("INSERT OR REPLACE INTO edits VALUES (?, ?, ?, ?, ?, ?)", *row)


def listing(db: Database, undone: bool) -> list[Edit]:
    """The edits that stand, or those undone. The last is the next to be undone, or redone."""
    sql = "SELECT kind, summary, number FROM edits WHERE undone = ? ORDER BY number"
    return [Edit(*row) for row in db.run(sql, undone)][:: -1 if undone else 1]


def other_side(db: Database, edit: Edit) -> State:
    row = db.run("SELECT state, places FROM edits WHERE number = ?", edit.number).fetchone()
    with db.decoding():
        plain, places = json.loads(row[0]), np.frombuffer(row[1], texts.PLACE)
        nodes = [clusters.node_of(*each) for each in plain["clusters"]]
        return State(
            nodes,
            places,
            plain["meta"],
            *map(plain.__getitem__, ("first_position", "masked", "undivided")),
        )


def forget(db: Database) -> None:
    """Make every edit final."""
    _drop(db, "1")


def _drop(db: Database, condition: str) -> None:
    db.run(f"DELETE FROM edits WHERE {condition}")
    db.script("DELETE FROM undone_texts; DELETE FROM undone_passages")
    if db.run("DELETE FROM undone_documents").rowcount:
        db.set(unscrubbed=stamp())


def set_aside_documents(db: Database, edit: Edit, first_position: int) -> None:
    """Keep a copy of the documents from this position on, for `redo`."""
    for table in _ROWS:
        sql = f"INSERT INTO undone_{table} SELECT ?, * FROM {table} WHERE position >= ?"
        db.run(sql, edit.number, first_position)


def set_aside_texts(db: Database, edit: Edit, places: np.ndarray) -> None:
    sql = """INSERT INTO undone_texts SELECT ?, number, key, content
             FROM texts JOIN contents USING (number) WHERE number = ?"""
    db.each(sql, ((edit.number, number) for number in places["number"].tolist()))


def bring_back(db: Database, edit: Edit) -> tuple[Keys, list[str]]:
    """Restore an addition's documents, and give up the keys and contents of its texts, in order."""
    for table, columns in _ROWS.items():
        sql = f"INSERT INTO {table} SELECT {columns} FROM undone_{table} WHERE edit = ?"
        db.run(sql, edit.number)
    db.set(documents_stamp=stamp())
    sql = "SELECT key, content FROM undone_texts WHERE edit = ? ORDER BY number"
    rows = db.run(sql, edit.number).fetchall()
    for table in (*_ROWS, "texts"):
        db.run(f"DELETE FROM undone_{table} WHERE edit = ?", edit.number)
    keys = np.array([key for key, _ in rows], np.int64).view(np.uint64)
    return keys, [content for _, content in rows]
