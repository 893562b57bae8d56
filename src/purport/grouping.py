"""The main job, from texts to named clusters."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np

from purport import encoder
from purport.arrays import Floats, Ints
from purport.clustering.algorithms import ALGORITHMS
from purport.clustering.centres import fits, sums_of
from purport.concepts.analysis import analyse
from purport.concepts.distinct import Distinct, distinct
from purport.errors import InputError, unknown
from purport.naming import Description, describe
from purport.parallel import one_blas_thread
from purport.progress import Progress, silent
from purport.settings import Settings
from purport.vectors.embedding import Embedding, Space
from purport.vectors.methods import METHODS
from purport.work import Work


@dataclass(frozen=True)
class Grouping:
    """A clustered corpus. The arrays have a row for each of its distinct texts."""

    settings: Settings
    distinct: Distinct
    space: Space
    vectors: Floats
    """`snapped` rows. Those of a large corpus are float16, and may lie on disk."""
    labels: Ints
    """Clusters are numbered from 0, the largest first."""
    scores: Floats
    descriptions: list[Description]
    batches: Iterable[Embedding]

    def embeddings(self) -> Iterator[Embedding]:
        """An embedding for each consecutive batch of the distinct texts, from memory or disk."""
        return iter(self.batches)

    @property
    def embedding(self) -> Embedding:
        """The first batch."""
        return next(self.embeddings())


def group(
    texts: Iterable[str | None],
    k: int | None,
    settings: Settings,
    progress: Progress = silent,
    workers: int | None = None,
    scheduler: Any = None,
) -> Grouping:
    """Cluster and name the texts. `scheduler` is the address of a Dask cluster, or its `Client`."""
    corpus = distinct(texts)
    _check(corpus, k, settings)
    with one_blas_thread():
        progress("Reading sentences", 0, 1)
        analysis = analyse(corpus.texts, settings.stop_words)
        space, embedding = METHODS[settings.method](analysis, settings, Work(progress))
        progress("Clustering", 0, 1)
        labels = _largest_first(ALGORITHMS[settings.algorithm](embedding, k, settings), corpus)
        scores = fits(embedding.vectors, labels, sums_of(embedding.vectors, labels))
        progress("Naming", 0, 1)
        descriptions = describe(embedding.analysis, labels, embedding.boilerplate)
    return Grouping(
        settings, corpus, space, embedding.vectors, labels, scores, descriptions, [embedding]
    )


def _check(corpus: Distinct, k: int | None, settings: Settings) -> None:
    """Refuse what cannot work, before the long steps."""
    if settings.method not in METHODS:
        raise unknown("method", settings.method, METHODS)
    if settings.algorithm not in ALGORITHMS:
        raise unknown("algorithm", settings.algorithm, ALGORITHMS)
    if not isinstance(settings.seed, Integral) or settings.seed < 0:
        raise InputError(f"The seed must be a whole number from 0 up, not {settings.seed!r}.")
    if not corpus.texts:
        raise InputError(
            "There is no text to cluster: every document is empty or missing. "
            "Give at least one with text."
        )
    if k is not None and (isinstance(k, bool) or not isinstance(k, Integral) or k < 1):
        raise InputError(
            f"k must be a whole number from 1 up, not {k!r}. Leave it out to have it chosen."
        )
    if k is not None and k > len(corpus.texts):
        raise InputError(
            f"k is {k}, but the number of distinct texts is {len(corpus.texts):,}. "
            "Ask for at most that many clusters, or leave k out to have it chosen."
        )
    if settings.method == "meaning" and settings.encoder is not None:
        encoder.load(settings.encoder)


def _largest_first(labels: Ints, corpus: Distinct) -> Ints:
    sizes = np.bincount(labels[corpus.row[corpus.row >= 0]])
    first = np.unique(labels, return_index=True)[1]
    return np.argsort(np.lexsort([first, -sizes]))[labels]
