"""A collection's documents that say the same thing in the same words, or nearly."""

import numpy as np

from purport._runtime.arrays import Ints
from purport._runtime.progress import Progress
from purport.collection.results import Duplicates
from purport.collection.view import View, all_ids
from purport.store import documents
from purport.store.documents import Id
from purport.trends.near_copies import near_copies


def duplicates(view: View, progress: Progress) -> Duplicates:
    """They are sought among all the documents, and a view has its own part of each group."""
    db = view.db

    def find() -> list[tuple[Id, ...]]:
        (positions, held), ids = documents.all_texts(db), all_ids(db)
        rows = np.flatnonzero(held != -1)
        _, first, text = np.unique(held[rows], return_index=True, return_inverse=True)
        holders = positions[rows[first]]

        def read(places: Ints) -> list[str]:
            return [each.text or "" for each in documents.at(db, holders[places])]

        group = near_copies(read, len(holders), progress)[text]
        repeated = np.bincount(group)[group] > 1
        found: dict[int, list[Id]] = {}
        for row, leader in zip(rows[repeated].tolist(), group[repeated].tolist(), strict=True):
            found.setdefault(leader, []).append(ids[row])
        return sorted(map(tuple, found.values()), key=len, reverse=True)

    groups = db.of_documents("duplicates", find)
    if not view.is_whole:
        chosen = set(view.ids)
        parts = (tuple(id for id in group if id in chosen) for group in groups)
        groups = sorted((part for part in parts if part[1:]), key=len, reverse=True)
    return Duplicates(groups, db=db, stamp=db.get("documents_stamp"))
