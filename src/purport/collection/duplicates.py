"""A collection's documents that say the same thing in the same words, or nearly."""

from functools import partial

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
        groups = _groups(viewing, progress)
        if not view.is_whole:
            chosen = set(view.ids)
            parts = (tuple(id for id in group if id in chosen) for group in groups)
            groups = sorted((part for part in parts if part[1:]), key=len, reverse=True)
        return Duplicates(groups, db=view.db, stamp=view.db.get("documents_stamp"))


def _groups(viewing: Viewing, progress: Progress) -> list[tuple[Id, ...]]:
    with viewing() as view:
        db, stamp = view.db, view.db.get("documents_stamp")
        kept: list[list[tuple[Id, ...]]] = db.of_documents("duplicates", list)
        if kept:
            return kept[0]
        (positions, held), ids = documents.all_texts(db), all_ids(db)
    rows = np.flatnonzero(held != -1)
    _, first, text = np.unique(held[rows], return_index=True, return_inverse=True)
    holders = positions[rows[first]]

    def read(places: Ints) -> list[str]:
        with db.reading(stamp):
            return [each.text or "" for each in documents.at(db, holders[places])]

    group = near_copies(read, len(holders), progress)[text]
    repeated = np.bincount(group)[group] > 1
    found: dict[int, list[Id]] = {}
    for row, leader in zip(rows[repeated].tolist(), group[repeated].tolist(), strict=True):
        found.setdefault(leader, []).append(ids[row])
    kept.append(sorted(map(tuple, found.values()), key=len, reverse=True))
    return kept[0]
