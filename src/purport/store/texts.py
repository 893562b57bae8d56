"""A collection's distinct texts. The copies of a text share its number, vector and cluster."""

from collections.abc import Iterator, Sequence

import numpy as np

from purport._runtime.arrays import Floats, Ints, Keys
from purport.store.database import Database, listed

PLACE = np.dtype([("number", "<i8"), ("cluster", "<i8"), ("score", "<f4")])


def insert(
    db: Database,
    numbers: Ints,
    keys: Keys,
    contents: Sequence[str],
    places: np.ndarray,
    cells: Ints,
) -> None:
    columns = (numbers, keys.view(np.int64), places["cluster"], places["score"], cells)
    rows = zip(*(column.tolist() for column in columns), strict=True)
    db.each("INSERT INTO texts VALUES (?, ?, ?, ?, ?)", rows)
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


def scan(db: Database) -> Iterator[tuple[int, str]]:
    """Every text with its number, one at a time."""
    return db.run("SELECT number, content FROM contents")


def placed(numbers: Ints, clusters: Ints | int, scores: Floats | float) -> np.ndarray:
    """Records of the type `PLACE`."""
    found = np.empty(len(numbers), PLACE)
    found["number"], found["cluster"], found["score"] = numbers, clusters, scores
    return found


def places(db: Database, numbers: Ints) -> np.ndarray:
    """Where these texts are, in this order."""
    sql = "SELECT number, cluster, score FROM json_each(?) CROSS JOIN texts ON number = value"
    return np.fromiter(db.run(sql, listed(numbers)), PLACE)


def set_places(db: Database, new: np.ndarray) -> None:
    db.each("UPDATE texts SET cluster = ?2, score = ?3 WHERE number = ?1", new.tolist())


def members(db: Database, clusters: Sequence[int], most: int = -1) -> Ints:
    """The texts of these clusters, each cluster's most typical first."""
    sql = "SELECT number FROM texts WHERE cluster = ? ORDER BY score DESC, number LIMIT ?"
    return np.array([n for each in clusters for n in db.column(sql, each, most)], np.int64)


def sample(db: Database, clusters: Sequence[int] | None, most: int = -1) -> Ints:
    """Texts of these clusters, or of all, in order of key: any leading part is a fair sample."""
    if clusters is None:
        found = db.column("SELECT number FROM texts ORDER BY key LIMIT ?", most)
    else:
        sql = """SELECT number FROM texts WHERE cluster IN (SELECT value FROM json_each(?))
                 ORDER BY key LIMIT ?"""
        found = db.column(sql, listed(list(clusters)), most)
    return np.array(found, np.int64)


def in_fitting_order(db: Database, clusters: Sequence[int]) -> Ints:
    """The texts of these clusters as `Distinct` orders them: by key, read without a sign."""
    sql = """SELECT number FROM texts WHERE cluster IN (SELECT value FROM json_each(?))
             ORDER BY key < 0, key"""
    return np.array(db.column(sql, listed(list(clusters))), np.int64)


def all_labels(db: Database) -> Ints:
    """Each text's cluster, by its number; -1 for a number that names none."""
    rows = np.fromiter(db.run("SELECT number, cluster, score FROM texts"), PLACE)
    labels = np.full(db.get("next_text"), -1)
    labels[rows["number"]] = rows["cluster"]
    return labels
