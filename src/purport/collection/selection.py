"""Some of a collection's rows, which can be read as the whole can."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from purport import collection as parts
from purport._runtime.progress import Progress
from purport.clustering.detail import check_detail
from purport.collection import save
from purport.collection.reading import Reading, Where, Within
from purport.collection.rows import listed_ids
from purport.collection.view import Scope, View, all_ids, narrowed, prepared, rows_of_ids
from purport.errors import InputError, unknown
from purport.store import documents
from purport.store.documents import Id

if TYPE_CHECKING:
    from purport.collection.collection import Collection

Limits = tuple[str | None, Any, Any, bool | None]
"""The column of dates, the first and the last date, and whether days come first."""


class Selection(Reading, list[Id]):
    """A list of the ids of the chosen documents that have text. `Collection.select` gives one.

    It has every reading method of a collection, and counts within its own rows, those with no text
    included. Clusters keep their ids and names. It follows later edits, but gains no later rows.
    """

    def __init__(self, collection: "Collection", scope: Scope) -> None:
        self._whole, self._scope = collection, scope
        with self._view() as view:
            super().__init__(view.ids[row] for row in view.rows_with_text.tolist())

    @property
    def _collection(self) -> "Collection":
        return self._whole

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)

    def save(self, path: str | os.PathLike[str], force: bool = False) -> None:
        """Write a collection of these rows alone, which holds no trace of the others.

        Parameters
        ----------
        path : str or path
        force : bool
            Overwrite any file.
        """
        whole = self._whole._store(indexed=True)
        if whole.path is not None and Path(path).exists() and whole.path.samefile(path):
            raise InputError(f"{path} is the whole collection. Choose another name.")
        save.check_target(Path(path), force)
        with whole.reading():
            db = whole.private_copy()
        db.path = None
        with db.reading():
            others = set(all_ids(db)) - set(View(db, self._scope).ids)
        parts.remove.remove(db, list(others), renaming=False)
        if self._scope.detail is not None:
            db.set(detail=self._scope.detail)
        save.save(db, Path(path), force, set())


def select(
    source: Reading,
    where: Where,
    limits: Limits,
    tone: str | None,
    detail: str | None,
    progress: Progress,
) -> Selection:
    check_detail(detail)
    if tone is not None and tone not in parts.tones.TONES:
        raise unknown("tone", tone, parts.tones.TONES)
    with source._view() as view:
        scope = view.scope
        if where or any(each is not None for each in limits[1:3]):
            scope = _matching(view, where, limits)
    chosen = Selection(source._collection, replace(scope, detail=detail or scope.detail))
    if tone is None:
        return chosen
    prepare = partial(parts.tones.prepare, chosen._view, progress)
    with prepared(chosen._view, prepare) as view:
        prepare()
        rows = view.rows[parts.tones.of_documents(view) == parts.tones.TONES.index(tone)]
        return Selection(source._collection, narrowed(view, rows, [f"the tone is {tone}"]))


def within(view: View, chosen: Within) -> Scope:
    """The view's rows that meet some conditions, or are in a selection or among some ids."""
    if isinstance(chosen, Selection):
        ids = chosen._scope.ids
        return view.scope if ids is None else narrowed(view, rows_of_ids(view.db, ids))
    several = isinstance(chosen, Iterable) and not isinstance(chosen, str | Mapping)
    items: list[Any] = list(chosen) if several else [chosen]  # type: ignore[arg-type]

    def is_condition(item: object) -> bool:
        signed = isinstance(item, str) and not set(item).isdisjoint("=<>")
        return isinstance(item, Mapping) or (signed and not documents.exists(view.db, str(item)))

    if items and all(map(is_condition, items)):
        return _matching(view, items, (None, None, None, None))
    return narrowed(view, rows_of_ids(view.db, listed_ids(items)))


def _matching(view: View, where: Where, limits: Limits) -> Scope:
    chosen, conditions = parts.columns.matching(view.db, where, *limits)
    return narrowed(view, np.flatnonzero(chosen), conditions)
