"""Inverted lists: for each key, the texts that hold it.

A list is a few segments, each sorted by key and cut into blocks. New texts make a new segment,
and small segments are merged, so neither adding nor looking up reads much.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from purport.arrays import Ints, Keys, bounds_of, ranges
from purport.store.database import Database, listed

# A posting of each list. `text` is a text's number.
POSTING = {
    "words": np.dtype([("text", "<u4"), ("count", "<u4")]),
    "concepts": np.dtype([("text", "<u4"), ("tf", "<f4"), ("ctf", "<f2"), ("weight", "<f2")]),
}
# Postings in a block, unless one key has more: a page or two.
BLOCK_POSTINGS = 1024
# Postings sorted at a time when a collection is built: about 400 MB of memory.
SEGMENT_POSTINGS = 8_000_000
# Adding merges segments only up to this size, which bounds the work of one addition.
MERGED_POSTINGS = 500_000
_SHIFT = 32


@dataclass(frozen=True)
class Entries:
    """Postings, with the key of each."""

    keys: Keys
    postings: np.ndarray


def joined(parts: list[Entries]) -> Entries:
    keys = np.concatenate([part.keys for part in parts])
    return Entries(keys, np.concatenate([part.postings for part in parts]))


def append(db: Database, name: str, entries: Entries) -> None:
    """Add the postings of texts that the list does not hold yet."""
    parts, size = [entries], len(entries.keys)
    sql = "SELECT segment, postings FROM segments WHERE list = ? ORDER BY segment DESC"
    for segment, postings in db.run(sql, name).fetchall():
        if postings > 2 * size or postings + size > MERGED_POSTINGS:
            break
        parts.insert(0, _pop(db, name, segment))
        size += postings
    _write(db, name, joined(parts))


def delete(db: Database, numbers: Ints) -> None:
    """Drop these texts' postings, and the keys that only they held."""
    sql = "SELECT segment, list FROM segments ORDER BY segment"
    for segment, name in db.run(sql).fetchall():
        sql = "SELECT slot FROM blocks WHERE slot BETWEEN ? AND ?"
        slots = db.column(sql, *_slots(segment))
        entries = _entries(db, name, slots)
        kept = ~np.isin(entries.postings["text"], numbers)
        if not kept.all():
            _drop(db, segment)
            _write(db, name, Entries(entries.keys[kept], entries.postings[kept]), segment)


def clear(db: Database) -> None:
    for table in ("blocks", "segments", "lengths"):
        db.run(f"DELETE FROM {table}")


def df(db: Database, name: str, keys: Keys) -> Ints:
    """How many texts hold each of the sorted keys."""
    held, counts, _ = _blocks(db, name, _holding(db, name, keys), postings=False)
    found = np.isin(held, keys)
    return np.bincount(np.searchsorted(keys, held[found]), counts[found], len(keys)).astype(int)


def find(db: Database, name: str, keys: Keys) -> tuple[Ints, np.ndarray]:
    """The postings of the sorted keys, key by key, and the bounds of each key's."""
    held, counts, postings = _blocks(db, name, _holding(db, name, keys))
    found = np.flatnonzero(np.isin(held, keys))
    found = found[np.argsort(held[found], kind="stable")]
    totals = np.bincount(np.searchsorted(keys, held[found]), counts[found], len(keys))
    bounds = bounds_of(counts)
    return bounds_of(totals.astype(int)), postings[ranges(bounds[found], bounds[found + 1])]


def _slots(segment: int) -> tuple[int, int]:
    return segment << _SHIFT, ((segment + 1) << _SHIFT) - 1


def _holding(db: Database, name: str, keys: Keys) -> list[int]:
    """The blocks in which these keys would stand."""
    slots = []
    sql = "SELECT segment, firsts FROM segments WHERE list = ? ORDER BY segment"
    for segment, firsts in db.run(sql, name).fetchall():
        with db.decoding():
            places = np.unique(np.searchsorted(np.frombuffer(firsts, "<u8"), keys, "right") - 1)
        slots += (places[places >= 0] + (segment << _SHIFT)).tolist()
    return slots


def _blocks(
    db: Database, name: str, slots: list[int], postings: bool = True
) -> tuple[Keys, Ints, np.ndarray]:
    sql = f"""SELECT keys, df, {"postings" if postings else "x''"}
              FROM json_each(?) CROSS JOIN blocks ON slot = value"""
    rows = db.run(sql, listed(slots)).fetchall()
    with db.decoding():
        parts = [b"".join(row[at] for row in rows) for at in range(3)]
        keys, counts = np.frombuffer(parts[0], "<u8"), np.frombuffer(parts[1], "<u4")
        found = np.frombuffer(parts[2], POSTING[name])
        if len(keys) != len(counts) or (postings and counts.sum() != len(found)):
            raise ValueError("a block's parts disagree")
    return keys, counts.astype(np.int64), found


def _entries(db: Database, name: str, slots: list[int]) -> Entries:
    keys, counts, postings = _blocks(db, name, slots)
    return Entries(np.repeat(keys, counts), postings)


def _pop(db: Database, name: str, segment: int) -> Entries:
    slots = db.column("SELECT slot FROM blocks WHERE slot BETWEEN ? AND ?", *_slots(segment))
    entries = _entries(db, name, slots)
    _drop(db, segment)
    return entries


def _drop(db: Database, segment: int) -> None:
    db.run("DELETE FROM blocks WHERE slot BETWEEN ? AND ?", *_slots(segment))
    db.run("DELETE FROM segments WHERE segment = ?", segment)


def _write(db: Database, name: str, entries: Entries, segment: int | None = None) -> None:
    if not len(entries.keys):
        return
    order = np.argsort(entries.keys, kind="stable")
    keys, postings = entries.keys[order], entries.postings[order]
    bounds = np.flatnonzero(np.concatenate([[True], keys[1:] != keys[:-1], [True]]))
    keys, counts = keys[bounds[:-1]].astype("<u8"), np.diff(bounds).astype("<u4")
    # A long list has a block to itself, so that it is read only when it is asked for.
    opens = (np.diff(bounds[:-1] // BLOCK_POSTINGS, prepend=-1) > 0) | (counts >= BLOCK_POSTINGS)
    firsts = np.flatnonzero(opens)
    sql = "INSERT INTO segments VALUES (?, ?, ?, ?)"
    made = db.run(sql, segment, name, len(postings), keys[firsts].tobytes()).lastrowid or 0
    spans = enumerate(pairwise([*firsts.tolist(), len(keys)]), made << _SHIFT)
    db.each(
        "INSERT INTO blocks VALUES (?, ?, ?, ?)",
        (
            (
                slot,
                keys[a:b].tobytes(),
                counts[a:b].tobytes(),
                postings[bounds[a] : bounds[b]].tobytes(),
            )
            for slot, (a, b) in spans
        ),
    )
