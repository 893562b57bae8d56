"""`across` after the first clustering: later rows may bring the names of other firms."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from purport._runtime.arrays import Ints
from purport.collection import browse, layout
from purport.collection.rows import Rows
from purport.pipeline import across
from purport.settings import Settings
from purport.store import documents, spaces
from purport.store.database import Database

# The stored documents that new rows are contrasted with.
CONTRAST = 2000


def new_names(db: Database, rows: Rows) -> list[str]:
    """The phrases that tell these rows' values, and that are not yet masked."""
    settings = spaces.settings(db)
    if settings.across is None or settings.across not in rows.table.columns:
        return []
    positions = documents.all_texts(db)[0]
    old = documents.at(db, positions[:: 1 + len(positions) // CONTRAST])
    cells = [*(each.columns.get(settings.across) for each in old)]
    cells += rows.table.columns[settings.across]
    found = across.names([*(each.text for each in old), *rows.texts], cells)
    return [name for name in found if name not in settings.masked]


def masking(settings: Settings, names: Iterable[str]) -> Settings:
    return replace(settings, masked=tuple(sorted({*settings.masked, *names})))


def stored_values(db: Database, column: str, numbers: Ints) -> Ints:
    """The number of each of these texts' value in the column, or -1."""
    members = browse.members(db)
    values = across.numbered(layout.table(db).columns[column])[1]
    own = members[members["number"] >= 0]
    return np.asarray(across.by_text(own["number"], values[own["row"]])[numbers])
