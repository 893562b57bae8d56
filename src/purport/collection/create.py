"""The two ways to get a collection."""

import os
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

from purport._runtime.parallel import alongside
from purport._runtime.progress import Progress, silent
from purport.collection.collection import Collection
from purport.collection.layout import first_rows
from purport.collection.rows import Texts, rows_of
from purport.settings import DEFAULT_ENCODER, Settings
from purport.store.database import Database
from purport.store.documents import Id


def cluster(
    texts: Texts,
    k: int | None = None,
    ids: Iterable[Id] | None = None,
    method: str = "meaning",
    algorithm: str | None = None,
    encoder: str | os.PathLike[str] | None = DEFAULT_ENCODER,
    seed: int = 0,
    *,
    table: Any = None,
    stop_words: Iterable[str] | os.PathLike[str] | None = None,
    match: str = "partial",
    top_terms: float | None = None,
    threshold: float | None = None,
    workers: int | None = None,
    scheduler: Any = None,
    progress: Progress = silent,
) -> Collection:
    """Group texts by what they mean, and name the groups.

    `texts` is any iterable of strings, or what `purport.files.read` gave. `table` holds the
    documents' other columns: a data frame, or a mapping from names to columns.
    """
    settings = Settings.of(
        method=method,
        algorithm=algorithm,
        encoder=encoder,
        seed=seed,
        stop_words=stop_words,
        match=match,
        top_terms=top_terms,
        threshold=threshold,
    )
    with warming_up(settings.method, settings.encoder):
        from purport.collection.build import Fresh
        from purport.pipeline.run import group

    rows, layout = first_rows(rows_of(texts, ids, table))
    grouping = group(rows.texts, k, settings, progress, workers=workers, scheduler=scheduler)
    return Collection(Fresh(grouping, rows, layout))


def warming_up(method: str, encoder: str | None) -> AbstractContextManager[object]:
    """Load the bundled encoder during the block. An error comes again when it is used."""
    from purport.encoder import load

    if (method, encoder) != ("meaning", DEFAULT_ENCODER):
        return nullcontext()
    return alongside(lambda: load(DEFAULT_ENCODER))


def open(path: str | os.PathLike[str]) -> Collection:
    """A saved collection. Each change to it is written to its file at once."""
    return Collection(Database.open(Path(path)))
