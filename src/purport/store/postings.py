"""Inverted lists: for each key, the texts that hold it.

A list is a few segments, each sorted by key and cut into blocks. New texts make a new segment,
and small segments are merged, so neither adding nor looking up reads much.
"""

from dataclasses import dataclass

import numpy as np

from purport._runtime.arrays import Ints, Keys, bounds_of, ranges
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
        parts.insert(0, _entries(db, name, segment))
        _drop(db, segment)
        size += postings
    _write(db, name, joined(parts))


def delete(db: Database, numbers: Ints) -> None:
    """Drop these texts' postings, and the keys that only they held. Other blocks are left alone."""
    for segment, name, packed in db.run("SELECT segment, list, firsts FROM segments").fetchall():
        with db.decoding():
            firsts = np.frombuffer(packed, "<u8")
        entries = _entries(db, name, segment)
        gone = np.isin(entries.postings["text"], numbers)
        if not gone.any():
            continue
        touched = np.unique(np.searchsorted(firsts, entries.keys[gone], "right") - 1)
        keys, postings = entries.keys[~gone], entries.postings[~gone]
        bounds = np.append(np.searchsorted(keys, firsts), [len(keys)])
        if not np.diff(bounds).all():
            _drop(db, segment)
            _write(db, name, Entries(keys, postings), segment)
            continue
        _write_blocks(db, segment, Entries(keys, postings), bounds, touched)
        sql = "UPDATE segments SET postings = ?, firsts = ? WHERE segment = ?"
        db.run(sql, len(keys), keys[bounds[:-1]].tobytes(), segment)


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


def _entries(db: Database, name: str, segment: int) -> Entries:
    slots = db.column("SELECT slot FROM blocks WHERE slot BETWEEN ? AND ?", *_slots(segment))
    keys, counts, postings = _blocks(db, name, slots)
    return Entries(np.repeat(keys, counts), postings)


def _drop(db: Database, segment: int) -> None:
    db.run("DELETE FROM blocks WHERE slot BETWEEN ? AND ?", *_slots(segment))
    db.run("DELETE FROM segments WHERE segment = ?", segment)


def _write(db: Database, name: str, entries: Entries, segment: int | None = None) -> None:
    if not len(entries.keys):
        return
    order = np.argsort(entries.keys, kind="stable")
    keys, postings = entries.keys[order].astype("<u8"), entries.postings[order]
    bounds = np.flatnonzero(np.concatenate([[True], keys[1:] != keys[:-1], [True]]))
    # A long list has a block to itself, so that it is read only when it is asked for.
    opens = np.diff(bounds[:-1] // BLOCK_POSTINGS, prepend=-1) > 0
    starts = bounds[:-1][opens | (np.diff(bounds) >= BLOCK_POSTINGS)]
    sql = "INSERT INTO segments VALUES (?, ?, ?, ?)"
    made = db.run(sql, segment, name, len(postings), keys[starts].tobytes()).lastrowid or 0
    bounds = np.append(starts, [len(keys)])
    _write_blocks(db, made, Entries(keys, postings), bounds, np.arange(len(starts)))


def _write_blocks(db: Database, segment: int, entries: Entries, bounds: Ints, chosen: Ints) -> None:
    """Some of the blocks of a segment, given its sorted entries and the bounds of every block."""
    opens = np.flatnonzero(np.concatenate([[True], entries.keys[1:] != entries.keys[:-1], [True]]))
    keys, counts = entries.keys[opens[:-1]], np.diff(opens).astype("<u4")
    first = np.searchsorted(opens, bounds).tolist()
    db.each(
        "INSERT OR REPLACE INTO blocks VALUES (?, ?, ?, ?)",
        (
            (
                _slots(segment)[0] + at,
                keys[first[at] : first[at + 1]].tobytes(),
                counts[first[at] : first[at + 1]].tobytes(),
                entries.postings[bounds[at] : bounds[at + 1]].tobytes(),
            )
            for at in chosen.tolist()
        ),
    )
