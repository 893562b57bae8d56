"""A collection's distinct texts. The copies of a text share its number, vector and cluster."""

import sqlite3
from collections.abc import Sequence

import numpy as np

from purport._runtime.arrays import Floats, Ints, Keys
from purport.store.database import Database, listed

# Where a text is. If the user moved it, `anchor` is the text that it was put beside, or else -1.
# If the user merged its cluster, `merged` is the number of that edit; in a seed's cluster it is
# negative, and otherwise 0. If its cluster has no subclusters, `subcluster` is -1.
PLACE = np.dtype(
    [
        ("number", "<i8"), ("cluster", "<i8"), ("score", "<f4"), ("anchor", "<i8"),
        ("merged", "<i8"), ("subcluster", "<i8"), ("subscore", "<f4"),
    ]
)  # fmt: skip
# The texts of some clusters or subclusters, given as a JSON list. They share one series of ids.
IN_ANY = """(cluster IN (SELECT value FROM json_each(?1))
             OR subcluster >= 0 AND subcluster IN (SELECT value FROM json_each(?1)))"""
_PLACE = ", ".join(PLACE.names or ())


def insert(
    db: Database,
    keys: Keys,
    contents: Sequence[str],
    places: np.ndarray,
    cells: Ints,
) -> None:
    rows = zip(places.tolist(), keys.view(np.int64).tolist(), cells.tolist(), strict=True)
    sql = f"INSERT INTO texts ({_PLACE}, key, cell) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"
    db.each(sql, ((*place, key, cell) for place, key, cell in rows))
    numbers = places["number"]
    db.each("INSERT INTO contents VALUES (?, ?)", zip(numbers.tolist(), contents, strict=True))
    db.take("texts", len(numbers))


def delete(db: Database, numbers: Ints) -> None:
    for table in ("texts", "contents"):
        sql = f"DELETE FROM {table} WHERE number IN (SELECT value FROM json_each(?))"
        db.run(sql, listed(numbers))
    db.take("texts", -len(numbers))


def find(db: Database, keys: Keys) -> Ints:
    """The number of the text with each key, or -1."""
    sql = """SELECT coalesce((SELECT number FROM texts WHERE texts.key = wanted.value), -1)
             FROM json_each(?) AS wanted"""
    return np.array(db.column(sql, listed(keys.view(np.int64))), np.int64)


def contents(db: Database, numbers: Ints) -> list[str]:
    sql = "SELECT content FROM json_each(?) CROSS JOIN contents ON number = value"
    return db.column(sql, listed(numbers))


def scan(db: Database) -> sqlite3.Cursor:
    """Every text with its number, one at a time."""
    return db.run("SELECT number, content FROM contents")


def placed(numbers: Ints, clusters: Ints | int, scores: Floats | float) -> np.ndarray:
    """Records of the type `PLACE`."""
    found = np.zeros(len(numbers), PLACE)
    found["anchor"] = found["subcluster"] = -1
    found["number"], found["cluster"], found["score"] = numbers, clusters, scores
    return found


def places(db: Database, numbers: Ints) -> np.ndarray:
    """Where these texts are, in this order."""
    sql = f"SELECT {_PLACE} FROM json_each(?) CROSS JOIN texts ON number = value"
    return np.fromiter(db.run(sql, listed(numbers)), PLACE)


def set_places(db: Database, new: np.ndarray) -> None:
    sql = """UPDATE texts SET cluster = ?, score = ?, anchor = ?, merged = ?, subcluster = ?,
             subscore = ? WHERE number = ?"""
    db.each(sql, ((*rest, number) for number, *rest in new.tolist()))


def members(db: Database, ids: Sequence[int], most: int = -1) -> Ints:
    """The texts of these clusters or subclusters, the most typical of each first."""
    return np.array([number for id in ids for number in _typical(db, id, "1", most)], np.int64)


def most_typical_unmoved(db: Database, id: int) -> int | None:
    return next(iter(_typical(db, id, "anchor < 0", 1)), None)


def _typical(db: Database, id: int, condition: str, most: int) -> list[int]:
    sql = f"SELECT number FROM texts WHERE {condition} AND {{}} DESC, number LIMIT ?"
    return db.column(sql.format("cluster = ? ORDER BY score"), id, most) or db.column(
        sql.format("subcluster >= 0 AND subcluster = ? ORDER BY subscore"), id, most
    )


def sample(db: Database, ids: Sequence[int] | None, most: int = -1) -> Ints:
    """Texts of these nodes, or of all, in order of key: any leading part is a fair sample."""
    if ids is None:
        found = db.column("SELECT number FROM texts ORDER BY key LIMIT ?", most)
    else:
        sql = f"SELECT number FROM texts WHERE {IN_ANY} ORDER BY key LIMIT ?2"
        found = db.column(sql, listed(list(ids)), most)
    return np.array(found, np.int64)


def seeded(places: np.ndarray, labels: Ints) -> Ints:
    """The labels most of whose places are a seed's."""
    return np.flatnonzero(2 * np.bincount(labels, places["merged"] < 0) > np.bincount(labels))


def in_fitting_order(db: Database, ids: Sequence[int]) -> Ints:
    """The texts of these nodes as `Distinct` orders them: by key, read without a sign."""
    sql = f"SELECT number FROM texts WHERE {IN_ANY} ORDER BY key < 0, key"
    return np.array(db.column(sql, listed(list(ids))), np.int64)


def all_places(db: Database) -> np.ndarray:
    """Each text's place, by its number. A number that names none is in cluster -1."""
    rows = np.fromiter(db.run(f"SELECT {_PLACE} FROM texts"), PLACE)
    found = placed(np.arange(db.get("next_text")), -1, 0)
    found[rows["number"]] = rows
    return found


def all_labels(db: Database) -> Ints:
    """The clusters of `all_places`, which are quicker to read alone."""
    rows = np.fromiter(db.run("SELECT number, cluster FROM texts"), "i8, i8")
    labels = np.full(db.get("next_text"), -1)
    labels[rows["f0"]] = rows["f1"]
    return labels
