"""Make a collection from texts."""

import os
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from purport._runtime.parallel import alongside
from purport._runtime.progress import Progress, silent
from purport._runtime.work import Work
from purport.collection.collection import Collection
from purport.collection.layout import first_rows
from purport.collection.rows import Texts, rows_of
from purport.collection.units import Units
from purport.settings import DEFAULT_ENCODER, Settings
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
    unit: str = "document",
    table: Any = None,
    stop_words: Iterable[str] | os.PathLike[str] | None = None,
    language: str = "auto",
    match: str = "partial",
    top_terms: float | None = None,
    threshold: float | None = None,
    workers: int | None = None,
    scheduler: Any = None,
    progress: Progress = silent,
) -> Collection:
    """Group texts by what they mean, and name the groups.

    Every document with text gets a cluster, and the same documents give the same clusters.

    Parameters
    ----------
    texts : iterable of str, or what `purport.files.read` gave
        An empty or missing text keeps its row, and gets the label -1.
    k : int, optional
        The number of clusters. By default it is chosen.
    ids : iterable of int or str, optional
        A distinct id for each text. By default they count from 0.
    method : str
        How documents are compared: "meaning", or one of the published methods.
    algorithm : str, optional
        How they are grouped: "graph" (the default), "kmeans", "ward", "single-pass" or "knn".
    encoder : str, path or None
        The sentence model: a hub name, a folder, or None for no encoder. "auto" is "purport-small"
        for English, and otherwise "multilingual", which is downloaded once.
    seed : int
        The seed of the random steps.
    unit : {"document", "paragraph", "sentence"}
        What is clustered. With the last two, a document is in the cluster of each of its passages.
    table : data frame or mapping, optional
        The documents' other columns, which the collection keeps.
    stop_words : iterable of str, or path, optional
        More words to ignore, or a file of them.
    language : str
        The texts' language: "auto", a code such as "de", or several, as in "de,en".
    match : {"partial", "exact"}
        How the published methods match concepts.
    top_terms : float, optional
        The share of a document's terms that the `synonyms` and `hypernyms` methods keep.
    threshold : float, optional
        The least similarity to join a cluster, for "single-pass" and "knn".
    workers : int, optional
        Share the work among this many local Dask workers.
    scheduler : str or distributed.Client, optional
        Share the work on this Dask cluster.
    progress : callable, optional
        Called with `(stage, done, total)`. It may raise to stop the work.

    Returns
    -------
    Collection
        It is in no file until it is saved.

    Examples
    --------
    >>> c = cluster(["My parcel is late", "The parcel never came", "Reset my password"], k=2)
    >>> c.labels.tolist()
    [0, 0, 1]
    """
    settings = Settings.of(
        method=method,
        algorithm=algorithm,
        encoder=encoder,
        seed=seed,
        stop_words=stop_words,
        language=language,
        match=match,
        top_terms=top_terms,
        threshold=threshold,
    )
    with warming_up(settings.method, settings.encoder):
        from purport.collection.build import Fresh
        from purport.pipeline.run import group

    rows, layout = first_rows(rows_of(texts, ids, table), unit)
    units = Units.of(rows.texts, unit, Work(progress))
    grouping = group(units.texts, k, settings, progress, workers=workers, scheduler=scheduler)
    return Collection(Fresh(grouping, rows, layout, units))


def warming_up(method: str, encoder: str | None) -> AbstractContextManager[object]:
    """Load the bundled encoder during the block. An error comes again when it is used."""
    from purport.encoder import load

    if (method, encoder) != ("meaning", DEFAULT_ENCODER):
        return nullcontext()
    return alongside(lambda: load(DEFAULT_ENCODER))
