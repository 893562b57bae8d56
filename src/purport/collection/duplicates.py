"""A collection's documents that say the same thing in the same words, or nearly."""

import numpy as np

from purport._runtime.arrays import Ints
from purport._runtime.progress import Progress
from purport.collection import browse
from purport.store import documents
from purport.store.database import Database
from purport.store.documents import Id
from purport.trends.near_copies import near_copies


def duplicates(db: Database, progress: Progress) -> list[tuple[Id, ...]]:
    def find() -> list[tuple[Id, ...]]:
        (positions, held), ids = documents.all_texts(db), browse.ids(db)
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

    with db.reading():
        return list(db.current("duplicates", find))
