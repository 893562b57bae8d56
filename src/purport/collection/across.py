"""`across` after the first clustering: the masked names come and go with the rows."""

from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import takewhile

import numpy as np

from purport._runtime.arrays import Ints
from purport.collection import layout, view
from purport.collection.rows import Rows
from purport.pipeline import across
from purport.settings import Settings
from purport.store import documents, spaces, texts
from purport.store.database import Database
from purport.text import unwrap
from purport.vocabulary.phrases import words_in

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


def set_names(db: Database, names: Iterable[str]) -> None:
    settings = spaces.settings(db)
    if (masked := tuple(sorted(set(names)))) != settings.masked:
        spaces.set_settings(db, replace(settings, masked=masked))


def in_texts(db: Database, names: Sequence[str]) -> tuple[str, ...]:
    """The names that some stored text spells out. Any other would be a trace of a removed one."""
    sought: dict[str, set[str]] = {}
    for name in names:
        sought.setdefault(name.partition(" ")[0], set()).add(name)
    with closing(texts.scan(db)) as scan:
        for _, content in takewhile(lambda _: sought, scan):
            spaced = f" {' '.join(words_in(unwrap(content))).lower()} "
            for first in sought.keys() & spaced.split():
                sought[first] = {name for name in sought[first] if f" {name} " not in spaced}
                if not sought[first]:
                    del sought[first]
    absent = set().union(*sought.values())
    return tuple(name for name in names if name not in absent)


def stored_values(db: Database, column: str, numbers: Ints) -> Ints:
    """The number of each of these texts' value in the column, or -1."""
    members = view.members(db)
    values = across.numbered(layout.table(db).columns[column])[1]
    own = members[members["number"] >= 0]
    return np.asarray(across.by_text(own["number"], values[own["row"]])[numbers])
