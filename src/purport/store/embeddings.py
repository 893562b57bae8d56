"""The user's own embeddings, by their texts' keys. They cannot be derived, so a rebuild keeps them.

Those of an addition that was undone stay too, for `redo`.
"""

from collections.abc import Sequence

import numpy as np

from purport._runtime.arrays import Floats, Keys
from purport.concepts.content_words import keys_of
from purport.store.database import Database, listed


def write(db: Database, keys: Keys, rows: Floats) -> None:
    data = (row.astype("<f2").tobytes() for row in rows)
    pairs = zip(keys.view(np.int64).tolist(), data, strict=True)
    db.each("INSERT OR REPLACE INTO embeddings VALUES (?, ?)", pairs)
    db.set(embedding_dimensions=rows.shape[1])


def read(db: Database, contents: Sequence[str]) -> Floats:
    """Each text's row, or zeros if it has none."""
    rows = np.zeros((len(contents), dimensions(db)), np.float16)
    sql = """SELECT wanted.key, vector FROM json_each(?) AS wanted
             CROSS JOIN embeddings ON embeddings.key = wanted.value"""
    with db.decoding():
        for at, data in db.run(sql, listed(keys_of(contents).view(np.int64))):
            rows[at] = np.frombuffer(data, "<f2")
    return rows


def dimensions(db: Database) -> int:
    return int(db.get("embedding_dimensions"))


def drop_unused(db: Database) -> None:
    db.run("DELETE FROM embeddings WHERE key NOT IN (SELECT key FROM texts)")


def clear(db: Database) -> None:
    db.run("DELETE FROM embeddings")
