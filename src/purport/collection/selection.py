"""Choose some of a collection's rows, and save them as a collection of their own."""

from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from purport._runtime.progress import Progress
from purport.collection import columns, save, tones
from purport.collection.rows import listed_ids
from purport.collection.view import (
    Scope,
    View,
    Viewing,
    Where,
    Within,
    all_ids,
    narrowed,
    prepared,
    rows_of_ids,
)
from purport.errors import InputError, unknown
from purport.store import documents
from purport.store.database import Database


def matching(
    view: View,
    where: Where,
    date: str | None = None,
    since: Any = None,
    until: Any = None,
    day_first: bool | None = None,
) -> Scope:
    """The view's rows that meet every condition."""
    if not where and since is None and until is None:
        return view.scope
    chosen, conditions = columns.matching(view.db, where, date, since, until, day_first)
    return narrowed(view, np.flatnonzero(chosen), conditions)


def with_tone(viewing: Viewing, tone: str, progress: Progress) -> Scope:
    if tone not in tones.TONES:
        raise unknown("tone", tone, tones.TONES)
    prepare = partial(tones.prepare, viewing, progress)
    with prepared(viewing, prepare) as view:
        prepare()
        rows = view.rows[tones.of_documents(view) == tones.TONES.index(tone)]
        return narrowed(view, rows, [f"the tone is {tone}"])


def within(view: View, chosen: Within | Scope) -> Scope:
    """The view's rows that meet some conditions, or are in another scope or among some ids."""
    if isinstance(chosen, Scope):
        ids = chosen.ids
        return view.scope if ids is None else narrowed(view, rows_of_ids(view.db, ids))
    several = isinstance(chosen, Iterable) and not isinstance(chosen, str | Mapping)
    items: list[Any] = list(chosen) if several else [chosen]  # type: ignore[arg-type]

    def is_condition(item: object) -> bool:
        signed = isinstance(item, str) and not set(item).isdisjoint("=<>")
        return isinstance(item, Mapping) or (signed and not documents.exists(view.db, str(item)))

    if items and all(map(is_condition, items)):
        return matching(view, items)
    return narrowed(view, rows_of_ids(view.db, listed_ids(items)))


def save_part(whole: Database, scope: Scope, path: Path, force: bool) -> None:
    from purport.collection.remove import remove  # Not above: it imports the methods.

    if whole.path is not None and path.exists() and whole.path.samefile(path):
        raise InputError(f"{path} is the whole collection. Choose another name.")
    save.check_target(path, force)
    with whole.reading():
        db = whole.private_copy()
    db.path = None
    with db.reading():
        others = set(all_ids(db)) - set(View(db, scope).ids)
    remove(db, list(others), renaming=False)
    if scope.detail is not None:
        db.set(detail=scope.detail)
    save.save(db, path, force, set())
