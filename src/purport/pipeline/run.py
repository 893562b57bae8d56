"""The main job, from texts to named clusters."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from purport import encoder
from purport._runtime.arrays import Floats, Ints
from purport._runtime.parallel import one_blas_thread
from purport._runtime.progress import Progress, silent
from purport._runtime.work import JOB, Work
from purport.clustering import algorithms, sampled
from purport.concepts.distinct import Distinct, distinct
from purport.encoder.sources import BUNDLED
from purport.errors import InputError, LimitError, check_k, check_whole
from purport.naming import Description, describe
from purport.pipeline import batching
from purport.settings import Settings
from purport.vectors import methods
from purport.vectors.embedding import Embedding, Space

# A run past either of these takes long enough to be worth a checkpoint.
LONG_DOCUMENTS = 20_000
LONG_CHARACTERS = 20_000_000
# The published methods and algorithms hold every document's analysis at once: several GB here.
MOST_WHOLE_DOCUMENTS = 200_000
MOST_WHOLE_CHARACTERS = 100_000_000


@dataclass(frozen=True)
class Grouping:
    """A clustered corpus. The arrays have a row for each of its distinct texts."""

    settings: Settings
    distinct: Distinct
    space: Space
    vectors: Floats
    """quantised rows. Those of a large corpus are float16, and lie on disk."""
    labels: Ints
    """Clusters are numbered from 0, the largest first."""
    scores: Floats
    descriptions: list[Description]
    batches: Iterable[Embedding]

    def embeddings(self) -> Iterator[Embedding]:
        """An embedding for each consecutive batch of the distinct texts, from memory or disk."""
        return iter(self.batches)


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
    k = None if k is None else int(k)
    slices = batching.batches_of(corpus.texts) if _is_default(settings) else []
    in_batches = len(slices) > 1
    with _work(corpus, k, settings, in_batches, workers, scheduler) as work, one_blas_thread():
        if work.checkpoint and slices:
            progress = batching.overall(progress, corpus.texts, slices[0], settings, workers or 1)
        work = replace(work, progress=progress)
        if in_batches:
            return _group_in_batches(corpus, slices, k, settings, work)
        return _group_whole(corpus, k, settings, work)


def _group_whole(corpus: Distinct, k: int | None, settings: Settings, work: Work) -> Grouping:
    space, embedding = batching.fit(corpus.texts, settings, work)
    vectors = embedding.vectors
    if _is_default(settings) and len(vectors) > sampled.FEW_DOCUMENTS:
        labels = sampled.cluster(vectors, k, settings.seed, work)
    else:
        work.progress(sampled.CLUSTERING, 0, 1)
        order = np.argsort(np.unique(corpus.row[corpus.row >= 0], return_index=True)[1])
        algorithm = algorithms.ALGORITHMS[settings.algorithm]
        labels = algorithm(replace(embedding, order=order), k, settings)
    labels = _largest_first(labels, corpus)
    work.progress("Naming", 0, 1)
    names = describe(embedding.analysis, labels, embedding.boilerplate)
    scores = batching.scores_of(vectors, labels)
    return Grouping(settings, corpus, space, vectors, labels, scores, names, [embedding])


def _group_in_batches(
    corpus: Distinct, slices: list[slice], k: int | None, settings: Settings, work: Work
) -> Grouping:
    space, first = batching.fit_sample(corpus.texts[slices[0]], settings, work)
    batches, vectors = batching.embed_rest(corpus.texts, slices, space, first, settings, work)
    labels = _largest_first(sampled.cluster(vectors, k, settings.seed, work), corpus)
    work.progress("Naming", 0, 1)
    names = describe(*batches.to_name(labels))
    scores = batching.scores_of(vectors, labels)
    return Grouping(settings, corpus, space, vectors, labels, scores, names, batches)


def _is_default(settings: Settings) -> bool:
    """Whether sampling is allowed. A published method or algorithm sees every document."""
    return settings.method == "meaning" and settings.algorithm == "graph"


@contextmanager
def _work(
    corpus: Distinct,
    k: int | None,
    settings: Settings,
    in_batches: bool,
    workers: int | None,
    scheduler: Any,
) -> Iterator[Work]:
    """Where the job runs. A short one in this process imports nothing for that."""
    work = Work()
    model = settings.encoder if settings.method == "meaning" else None
    loaded = None if model is None else encoder.load(model)
    with ExitStack() as stack:
        if workers is not None or scheduler is not None:
            from purport._runtime.dask_client import connected
            from purport.encoder.transfer import EncoderFiles

            setting = (
                nullcontext if model in (None, BUNDLED) else EncoderFiles.of(model).standing_in
            )
            work = Work(runner=stack.enter_context(connected(workers, scheduler, setting)))
        if in_batches or len(corpus.texts) > LONG_DOCUMENTS or _size(corpus) > LONG_CHARACTERS:
            from purport._runtime.checkpoint import opened
            from purport.roles import LABELLER

            models = (LABELLER, encoder.WORD_VECTORS, loaded and loaded.fingerprint)
            job = [corpus.keys.tobytes(), repr((k, settings, models)).encode()]
            work = replace(work, checkpoint=(JOB.get() or stack).enter_context(opened(job)))
        yield work


def _size(corpus: Distinct) -> int:
    return sum(map(len, corpus.texts))


def _check(corpus: Distinct, k: int | None, settings: Settings) -> None:
    """Refuse what cannot work, before the long steps."""
    methods.check(settings)
    check_whole("The seed", settings.seed, 0)
    if not corpus.texts:
        raise InputError(
            "There is no text to cluster: every document is empty or missing. "
            "Give at least one with text."
        )
    check_k(k)
    algorithms.check(settings, k, len(corpus.texts))
    if k is not None and k > len(corpus.texts):
        raise InputError(
            f"k is {k}, but the number of distinct texts is {len(corpus.texts):,}. "
            "Ask for at most that many clusters, or leave k out to have it chosen."
        )
    if not _is_default(settings) and (
        len(corpus.texts) > MOST_WHOLE_DOCUMENTS or _size(corpus) > MOST_WHOLE_CHARACTERS
    ):
        raise LimitError(
            f"The {settings.method} method with the {settings.algorithm} algorithm holds all "
            f"documents at once, and takes at most {MOST_WHOLE_DOCUMENTS:,} distinct texts and "
            f"{MOST_WHOLE_CHARACTERS:,} characters, not {len(corpus.texts):,} and "
            f"{_size(corpus):,}. Use the default method and algorithm, or a sample."
        )


def _largest_first(labels: Ints, corpus: Distinct) -> Ints:
    sizes = np.bincount(labels[corpus.row[corpus.row >= 0]])
    first = np.unique(labels, return_index=True)[1]
    return np.argsort(np.lexsort([first, -sizes]))[labels]
