"""Make a collection from texts."""

import os
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from purport._runtime.arrays import segment_ids
from purport._runtime.progress import Progress, reporting, silent
from purport._runtime.work import Work
from purport.collection.collection import Collection
from purport.collection.knowledge import Namer, named, seed_names, with_across
from purport.collection.layout import first_rows
from purport.collection.rows import Rows, Texts, rows_of
from purport.collection.units import Units
from purport.errors import InputError
from purport.settings import DEFAULT_ENCODER, Settings, encoder_name, own_encoder
from purport.store.documents import Id

if TYPE_CHECKING:
    from purport.collection.build import Fresh


def cluster(
    texts: Texts,
    k: int | None = None,
    ids: Iterable[Id] | None = None,
    method: str = "meaning",
    algorithm: str | None = None,
    encoder: Any = DEFAULT_ENCODER,
    seed: int = 0,
    *,
    text: str | Sequence[str] | None = None,
    detail: str | None = None,
    unit: str = "document",
    table: Any = None,
    stop_words: Iterable[str] | os.PathLike[str] | None = None,
    language: str = "auto",
    match: str = "partial",
    top_terms: float | None = None,
    threshold: float | None = None,
    vocabulary: Any = None,
    seeds: Iterable[str] | None = None,
    across: str | Iterable[Any] | None = None,
    embeddings: Any = None,
    namer: Namer | None = None,
    workers: int | None = None,
    scheduler: Any = None,
    keep: bool = False,
    progress: Progress | bool = False,
) -> Collection:
    """Group texts by what they mean, and name the groups.

    Every document with text gets a cluster, and the same documents give the same clusters.

    Parameters
    ----------
    texts : iterable of str, data frame, mapping of columns, or what `purport.files.read` gave
        An empty or missing text keeps its row, and gets the label -1. A frame's columns are kept.
    k : int, optional
        The number of clusters. By default it is chosen.
    ids : iterable of int or str, or str, optional
        A distinct id for each text, or the column that holds them. By default, the labels of a
        pandas index, or a count from 0.
    method : str
        How documents are compared: "meaning", or one of the published methods.
    algorithm : str, optional
        How they are grouped: "graph" (the default), "kmeans", "ward", "single-pass" or "knn".
    encoder : str, path, None, or an object with `encode(texts)`
        The sentence model: a hub name, a folder, or None for no encoder. "auto" is "purport-small"
        for English, and otherwise "multilingual", which is downloaded once.
    seed : int
        The seed of the random steps.
    text : str or sequence of str, optional
        A frame's columns of text, which join as paragraphs. By default, those that plainly hold it.
    detail : {"broad", "normal", "fine"}, optional
        In place of `k`, the depth of the tree that `labels` gives: themes, clusters or subclusters.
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
    vocabulary : path, dict or data frame, or a list of those, optional
        Your own terms, with their synonyms and parents: a table, an OBO, SKOS or OWL file, or a
        dict from each term to its synonyms, or to a dict with "synonyms" and "parents".
    seeds : iterable of str, optional
        Subjects that you expect. Each that the texts cover becomes a cluster of that name. The
        others are in `Collection.unmet_seeds`.
    across : str or iterable, optional
        A column, such as the company, whose values should not decide the clusters; or its values.
    embeddings : matrix, optional
        A row for each text, used in place of the encoder. Copies of a text get their rows' mean.
    namer : callable, optional
        Called with each `Cluster`. It returns a name, which counts as yours, or None.
    workers : int, optional
        Share the work among this many local Dask workers.
    scheduler : str or distributed.Client, optional
        Share the work on this Dask cluster.
    keep : bool
        Whether you will save, search or change the collection. Of a large corpus, what only those
        need is then read now, by the workers and with progress. The result is the same.
    progress : bool or callable, optional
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
    with reporting(progress) as progress:
        _, collection = clustered(
            rows_of(texts, ids, table, text),
            k,
            detail=detail,
            unit=unit,
            encoder=encoder,
            seeds=seeds,
            across=across,
            embeddings=embeddings,
            namer=namer,
            workers=workers,
            scheduler=scheduler,
            keep=keep,
            progress=progress,
            method=method,
            algorithm=algorithm,
            seed=seed,
            stop_words=stop_words,
            language=language,
            match=match,
            top_terms=top_terms,
            threshold=threshold,
            vocabulary=vocabulary,
        )
        return collection


def clustered(
    rows: Rows,
    k: int | None,
    *,
    encoder: Any,
    seeds: Any,
    across: Any,
    embeddings: Any,
    namer: Namer | None,
    detail: str | None = None,
    unit: str = "document",
    workers: int | None = None,
    scheduler: Any = None,
    keep: bool = False,
    progress: Progress = silent,
    **options: Any,
) -> tuple["Fresh", Collection]:
    """`cluster`, for the estimator too. The other `options` are those of `Settings.of`."""
    if namer is not None and not callable(namer):
        raise InputError("`namer` must be a function that takes a cluster and returns its name.")
    model = own_encoder(encoder)
    own = model is not None or embeddings is not None
    if own and model is None and encoder_name(encoder) not in (None, DEFAULT_ENCODER):
        from purport.encoder import load

        model = load(str(encoder_name(encoder)))  # It made the matrix, and is to encode new text.
    rows, column = with_across(rows, across)
    settings = Settings.of(
        encoder=None if own else encoder,
        supplied=own,
        seeds=seed_names(seeds),
        across=column,
        **options,
    )
    from purport.encoder.ahead import reading_ahead

    usual = (settings.method, settings.encoder) == ("meaning", DEFAULT_ENCODER)
    with reading_ahead(rows.texts) if usual else nullcontext():
        from purport.collection import supplied
        from purport.collection.build import Fresh
        from purport.pipeline.across import names, numbered
        from purport.pipeline.run import group

        rows, layout = first_rows(rows, unit)
        if embeddings is not None:
            supplied.check_unit(unit)
        units, values = Units.of(rows.texts, unit, Work(progress)), None
        if column is not None:
            cells = rows.table.columns[column]
            settings = replace(settings, masked=tuple(names(rows.texts, cells)))
            values = numbered(cells)[1][segment_ids(units.bounds)]
        given = {"embeddings": embeddings, "model": model, "values": values, "keep": keep}
        grouping = group(
            units.texts, k, settings, progress, workers, scheduler, detail=detail, **given
        )
    fresh = Fresh(grouping, rows, layout, units, model)
    if detail in (None, "normal"):
        return fresh, Collection(fresh if namer is None else named(fresh, namer))
    from purport.collection.first_level import start_at

    start_at((collection := Collection(fresh))._store(), namer)
    return fresh, collection
