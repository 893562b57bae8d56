"""A collection's documents that say the same thing in the same words, or nearly."""

from functools import partial
from typing import Any

import numpy as np

from purport._runtime.arrays import Ints
from purport._runtime.progress import Progress
from purport.collection.results import Quoting
from purport.collection.view import Viewing, all_ids, prepared
from purport.corpus.near_copies import near_copies
from purport.files import Table
from purport.files.tabular import table_of
from purport.store import documents
from purport.store.documents import Id

ENTRY = "duplicates"


class Duplicates(Quoting[tuple[Id, ...]]):
    """What `duplicates` gives."""

    key = "duplicates"

    def to_table(self) -> Table:
        """Give a row for each document, with its text, as a `files.Table`."""
        texts = self._texts(id for group in self for id in group)
        return table_of(
            ("group", "size", "id", "first", "text"),
            (
                (number, len(group), id, id == group[0], texts[id])
                for number, group in enumerate(self, 1)
                for id in group
            ),
        )


def duplicates(viewing: Viewing, progress: Progress) -> Duplicates:
    """They are sought among all the documents, and a view has its own part of each group."""
    with prepared(viewing, partial(_groups, viewing, progress)) as view:
        ids, chosen = all_ids(view.db), set(view.rows.tolist())
        parts = (tuple(ids[r] for r in rows if r in chosen) for rows in _groups(viewing, progress))
        groups = sorted((part for part in parts if part[1:]), key=len, reverse=True)
        return Duplicates(groups, db=view.db, stamp=view.db.get("documents_stamp"))


def _groups(viewing: Viewing, progress: Progress) -> list[list[int]]:
    """The rows of each. They are kept in the file for as long as the documents stay."""
    with viewing() as view:
        db, stamp = view.db, view.db.get("documents_stamp")
        kept: dict[str, Any] = db.of_documents(ENTRY, dict)
        if not kept and db.has(ENTRY) and (stored := db.get(ENTRY))["rows"] == stamp:
            kept |= stored
        if kept:
            return kept["groups"]
        positions, held = documents.all_texts(db)
    rows = np.flatnonzero(held != -1)
    _, first, text = np.unique(held[rows], return_index=True, return_inverse=True)
    holders = positions[rows[first]]

    def read(places: Ints) -> list[str]:
        with db.reading(stamp):
            return [each.text or "" for each in documents.at(db, holders[places])]

    group = near_copies(read, len(holders), progress)[text]
    repeated = np.bincount(group)[group] > 1
    found: dict[int, list[int]] = {}
    for row, leader in zip(rows[repeated].tolist(), group[repeated].tolist(), strict=True):
        found.setdefault(leader, []).append(row)
    kept |= {"rows": stamp, "groups": sorted(found.values(), key=len, reverse=True)}
    db.cache(stamp, lambda own: own.set(**{ENTRY: kept}))
    return kept["groups"]
