"""The main job, from texts to named clusters."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any

import numpy as np
from xxhash import xxh3_128_digest

from purport import encoder
from purport._runtime.arrays import Bools, Floats, Ints
from purport._runtime.parallel import one_blas_thread
from purport._runtime.progress import Progress, silent
from purport._runtime.work import JOB, Work
from purport._runtime.workers import working
from purport.clustering import algorithms, sampled
from purport.clustering.centres import scores_of
from purport.clustering.detail import check_detail
from purport.corpus.distinct import Distinct, distinct
from purport.corpus.non_answers import NO_ANSWER, are_non_answers
from purport.errors import InputError, LimitError, check_k, check_whole
from purport.language import settled
from purport.naming import Description, describe
from purport.naming.parents import by_parents
from purport.pipeline import across, batching
from purport.pipeline.batching import NOTHING, Batches, Given
from purport.settings import Settings
from purport.vectors import methods
from purport.vectors.embedder import Embedder, models
from purport.vectors.supplied import from_encoder, from_matrix

# A run past either of these takes long enough to be worth a checkpoint.
LONG_DOCUMENTS = 20_000
LONG_CHARACTERS = 20_000_000
# The published methods and algorithms hold every document's analysis at once: several GB here.
MOST_WHOLE_DOCUMENTS = 200_000
MOST_WHOLE_CHARACTERS = 100_000_000


@dataclass(frozen=True)
class Grouping:
    """A clustered corpus. The arrays have a row for each of its distinct texts."""

    distinct: Distinct
    batches: Batches
    labels: Ints
    """Clusters are numbered from 0, the largest first."""
    scores: Floats
    descriptions: list[Description]
    no_answer: int | None
    """The last cluster, if it holds the non-answers. It is left out of k."""
    given: frozenset[int] = frozenset()
    """The clusters whose names are the user's own."""
    detail: str | None = None
    """The level that was asked for, unless k or a threshold set the number of clusters."""

    @property
    def embedder(self) -> Embedder:
        return self.batches.embedder

    @property
    def vectors(self) -> Floats:
        return self.batches.vectors


def group(
    texts: Iterable[str | None],
    k: int | None,
    settings: Settings,
    progress: Progress = silent,
    workers: int | None = None,
    scheduler: Any = None,
    *,
    detail: str | None = None,
    embeddings: Any = None,
    model: Any = None,
    values: Ints | None = None,
    keep: bool = False,
) -> Grouping:
    """Cluster and name the texts. `scheduler` is the address of a Dask cluster, or its `Client`.

    `embeddings` and `values` (see `Given`) have a row for each text. `model` is the user's own
    encoder, which stands in for the matrix if there is none. With `keep`, texts that were only
    skimmed are read now, which a store would otherwise wait for.
    """
    corpus = distinct(texts)
    language = settled(settings, corpus.texts).language
    settings = replace(settings, language=language)
    answers = ~are_non_answers(corpus.texts, language)
    _check(corpus, int(np.count_nonzero(answers)), k, settings)
    k = None if k is None else int(k)
    check_detail(detail, k)
    algorithms.check(settings, k, len(corpus.texts), detail)
    given = Given(values=None if values is None else across.by_text(corpus.row, values))
    if embeddings is not None:
        given = given._replace(supplied=from_matrix(embeddings, corpus.row))
    elif model is not None:
        given = given._replace(supplied=from_encoder(model, corpus.texts, None, progress))
    embedded = _embedded(corpus, k, settings, progress, workers, scheduler, given, keep)
    with embedded as (batches, work):
        labels, names, seeds = np.full(len(answers), -1), [], {}
        if answers.any():
            found = _cluster(batches, corpus, answers, k, work)
            seed = np.full(len(found), -1)
            if settings.seeds:
                from purport.pipeline.seeds import modifiers_used, seed_vectors, seeded

                held = batches.vectors if answers.all() else batches.vectors[answers]
                wanted, used = seed_vectors(batches, model), modifiers_used(batches)
                used = used[answers[: len(used)]]
                found, seed = seeded(held, found, wanted, used, k, settings.seed)
            labels[answers] = _largest_first(found, corpus.copies[answers])
            seeds = dict(np.column_stack([labels[answers], seed])[seed >= 0].tolist())
            work.progress("Naming", 0, 1)
            names = described(batches, labels, corpus.copies, [NO_ANSWER, *settings.seeds])
            for label, at in seeds.items():
                names[label] = replace(names[label], name=settings.seeds[at])
        no_answer = None if answers.all() else len(names)
        labels[~answers] = len(names)
        names += [] if no_answer is None else [Description(NO_ANSWER, ())]
        scores = scores_of(batches.vectors, labels, corpus.copies) * answers
        if keep and batches.skimmed is not None:
            batches.skimmed.read_all(work)
        is_set = k is not None or algorithms.named(settings.algorithm).takes_threshold
        level = None if is_set else detail or "normal"
        return Grouping(corpus, batches, labels, scores, names, no_answer, frozenset(seeds), level)


def described(batches: Batches, labels: Ints, copies: Ints, taken: list[str]) -> list[Description]:
    """Describe groups of the batches' texts. Those labelled -1 are in none."""
    chosen, analysis, boilerplate = batches.to_name(labels.clip(0))
    names = describe(analysis, labels[chosen], boilerplate, taken, copies[chosen])
    if (vocabulary := batches.embedder.settings.vocabulary) is None:
        return names
    return by_parents(names, vocabulary, analysis, labels[chosen], taken)


def embed(
    corpus: Distinct, settings: Settings, progress: Progress = silent, given: Given = NOTHING
) -> Batches:
    """A run's first half alone: the fitted embedder, and the embeddings of one text or more."""
    with _embedded(corpus, 1, settings, progress, None, None, given) as (batches, _):
        return batches


def _cluster(batches: Batches, corpus: Distinct, chosen: Bools, k: int | None, work: Work) -> Ints:
    """The labels of the chosen texts."""
    settings, rows = batches.embedder.settings, slice(None) if chosen.all() else chosen
    if _samples(settings) and batches.slices[1:]:
        # These vectors lie on disk, and among so many the others decide nothing.
        copies = np.where(chosen, corpus.copies, 1)
        labels = sampled.cluster(batches.vectors, k, settings.seed, work, copies)
        return (labels if batches.skimmed is None else batches.skimmed.settled(labels, work))[rows]
    if _samples(settings):
        return sampled.cluster(batches.vectors[rows], k, settings.seed, work, corpus.copies[rows])
    work.progress(sampled.CLUSTERING, 0, 1)
    embedding = batches.first
    if not chosen.all():
        supplied = Given(batches.supplied).of(chosen).supplied
        embedding = batches.embedder.embed(list(compress(corpus.texts, chosen)), supplied=supplied)
    order = np.argsort(np.unique(corpus.row[corpus.row >= 0], return_index=True)[1][rows])
    return algorithms.named(settings.algorithm)(replace(embedding, order=order), k, settings)


def _samples(settings: Settings) -> bool:
    """Whether sampling is allowed. A published method or algorithm sees every document."""
    method, algorithm = methods.METHODS[settings.method], algorithms.named(settings.algorithm)
    return method.fits_sample and algorithm.allows_sampling


@contextmanager
def _embedded(
    corpus: Distinct,
    k: int | None,
    settings: Settings,
    progress: Progress,
    workers: int | None,
    scheduler: Any,
    given: Given,
    keep: bool = False,
) -> Iterator[tuple[Batches, Work]]:
    """The corpus's batches, and where the rest of the job runs. A short one imports no more."""
    settings = settled(settings, corpus.texts)
    model = methods.encoder_of(settings)
    # Only a sample's discriminant tells which texts are in doubt.
    by_sample = not settings.seeds and (k is None or 1 < k <= sampled.MOST_CLUSTERS)
    slices = batching.slices_of(corpus.texts, _samples(settings), by_sample and model is not None)
    if model is not None:
        encoder.load(model, progress)  # One that cannot be had is refused before the long steps.
    with ExitStack() as stack:
        work = stack.enter_context(working(progress, workers, scheduler, lambda: _context(model)))
        if slices[1:] or len(corpus.texts) > LONG_DOCUMENTS or _size(corpus) > LONG_CHARACTERS:
            from purport._runtime.checkpoint import opened

            job = repr((k, settings, models(settings))).encode()
            job += b"".join(xxh3_128_digest(each.data) for each in given if each is not None)
            checkpoint = (JOB.get() or stack).enter_context(opened([corpus.keys.tobytes(), job]))
            if _samples(settings):
                progress = batching.overall(
                    progress, corpus.texts, slices, settings, workers or 1, keep
                )
            work = Work(progress, work.runner, checkpoint)
        stack.enter_context(one_blas_thread())
        yield batching.embed_corpus(corpus.texts, slices, settings, work, given), work


def _context(model: str | None) -> Any:
    from purport.encoder.transfer import worker_context

    return worker_context(model)


def _size(corpus: Distinct) -> int:
    return sum(map(len, corpus.texts))


def _check(corpus: Distinct, answers: int, k: int | None, settings: Settings) -> None:
    """Refuse what cannot work, before the long steps."""
    methods.check(settings)
    check_whole("The seed", settings.seed, 0)
    if not corpus.texts:
        raise InputError(
            "There is no text to cluster: every document is empty or missing. "
            "Give at least one with text."
        )
    check_k(k)
    if settings.seeds and not algorithms.named(settings.algorithm).allows_sampling:
        raise InputError(
            f"The {settings.algorithm} algorithm runs as it was published, which is without "
            "expected subjects.",
            "Leave the seeds out, or use the default algorithm.",
            "seeds",
        )
    if k is not None and k < len(settings.seeds):
        raise InputError(
            f"Each of {len(settings.seeds)} expected subjects may become a cluster, so {k:,} is "
            "too few.",
            "Ask for as many clusters as there are seeds, or leave k out to have it chosen.",
            "k",
        )
    if NO_ANSWER in map(str.casefold, settings.seeds):
        raise InputError(f"“{NO_ANSWER}” is always sought.", "Leave it out of the seeds.", "seeds")
    if k is not None and k > max(answers, 1):
        apart = ", non-answers aside" if answers < len(corpus.texts) else ""
        raise InputError(
            f"{k:,} clusters are too many: the number of distinct texts is {answers:,}{apart}.",
            "Ask for at most that many clusters, or leave k out to have it chosen.",
            "k",
        )
    if not _samples(settings) and (
        len(corpus.texts) > MOST_WHOLE_DOCUMENTS or _size(corpus) > MOST_WHOLE_CHARACTERS
    ):
        raise LimitError(
            f"The {settings.method} method with the {settings.algorithm} algorithm holds all "
            f"documents at once, and takes at most {MOST_WHOLE_DOCUMENTS:,} distinct texts and "
            f"{MOST_WHOLE_CHARACTERS:,} characters, not {len(corpus.texts):,} and "
            f"{_size(corpus):,}. Use the default method and algorithm, or a sample."
        )


def _largest_first(labels: Ints, copies: Ints) -> Ints:
    _, first, labels = np.unique(labels, return_index=True, return_inverse=True)
    return np.argsort(np.lexsort([first, -np.bincount(labels, copies)]))[labels]
