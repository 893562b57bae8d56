"""Every row of a collection with its result, whether it is stored or has just been found."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from purport._runtime.arrays import Floats, Ints
from purport.collection import layout
from purport.collection.browse import Cluster, listing
from purport.collection.layout import Layout
from purport.collection.rows import with_first, with_memberships, with_results
from purport.collection.view import View
from purport.corpus.distinct import distinct
from purport.files import Table, Value
from purport.files.table import fold, free_name, matching
from purport.settings import Settings
from purport.store import documents, spaces
from purport.store.documents import Id

# The column that every collection has, unless its table has one of that name.
LANGUAGE = "language"


class Contents(Protocol):
    """A collection's result, whether it is stored or has just been found."""

    def __len__(self) -> int: ...
    @property
    def with_text(self) -> int: ...
    @property
    def settings(self) -> Settings: ...
    @property
    def texts(self) -> Sequence[str | None]: ...
    @property
    def members(self) -> np.ndarray: ...
    @property
    def labels(self) -> Ints: ...
    @property
    def scores(self) -> Floats: ...
    @property
    def ids(self) -> list[Id]: ...
    @property
    def clusters(self) -> list[Cluster]: ...
    @property
    def layout(self) -> Layout: ...
    @property
    def table(self) -> Table: ...
    @property
    def frame_index(self) -> list[Value]: ...


class Stored:
    """The `Contents` of a view."""

    def __init__(self, view: View) -> None:
        self.view, self.db = view, view.db

    def __len__(self) -> int:
        return documents.total(self.db) if self.view.is_whole else len(self.view.rows)

    @property
    def with_text(self) -> int:
        return documents.with_text(self.db) if self.view.is_whole else len(self.view.rows_with_text)

    settings = property(lambda self: spaces.settings(self.db))
    texts = property(lambda self: [d.text for d in documents.at(self.db, self.view.positions)])
    members = property(lambda self: self.view.members)
    labels = property(lambda self: self.view.places["cluster"])
    ids = property(lambda self: self.view.ids)
    clusters = property(lambda self: listing(self.view))
    layout = property(lambda self: layout.read(self.db))
    frame_index = property(lambda self: self.view.own(documents.frame_index(self.db)))

    @property
    def table(self) -> Table:
        every = layout.table(self.db)
        return every if self.view.is_whole else every.take(self.view.rows.tolist())

    @property
    def scores(self) -> Floats:
        found = self.view.places
        return np.where(found["number"] < 0, np.nan, found["score"].astype(float))


def results(contents: Contents, with_ids: bool, wide: bool = False) -> Table:
    table = contents.table
    if with_ids:
        name = free_name(layout.EXPORTED_IDS, set(map(fold, table.columns)))
        table = with_first(table, name, contents.ids)
    if "," in contents.settings.language and not matching(LANGUAGE, table.columns):
        table = table.with_columns({LANGUAGE: languages(contents.texts, contents.settings)})
    names = {each.id: each.name for each in contents.clusters}
    table = with_results(table, contents.labels, contents.scores, names)
    several = contents.layout.unit != "document"
    if not (several or wide):
        return table
    return with_memberships(table, contents.members, names, several, wide)


def languages(contents: Sequence[str | None], settings: Settings) -> list[Value]:
    """The code of each document's language, or None if it has no text."""
    from purport.language import text_codes

    corpus = distinct(contents)
    codes: list[Value] = [*text_codes(corpus.texts, settings.language.split(",")), None]
    return [codes[at] for at in corpus.row.tolist()]
