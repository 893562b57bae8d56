"""Run methods by algorithms on the same subsamples of one analysis."""

import os
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np

from purport import encoder as encoders
from purport._runtime.arrays import Ints
from purport._runtime.parallel import one_blas_thread
from purport._runtime.progress import Progress, reporting
from purport._runtime.work import QUIET, Work
from purport.clustering import algorithms
from purport.clustering.similarity_rows import Precomputed
from purport.concepts.analysis import Analysis, analyse
from purport.corpus.distinct import checked, distinct, missing
from purport.errors import InputError, LimitError, check_whole
from purport.evaluation.comparison import Comparison
from purport.evaluation.results import BASELINE, Result, Summary
from purport.evaluation.scores import SCORES, scores
from purport.language import language_of, settled
from purport.settings import DEFAULT_ENCODER, Settings
from purport.vectors import methods

# One method from each paper beside the default and the baseline, with our algorithm and theirs.
USUAL_METHODS = ("meaning", "concepts", "synonyms", "hypernyms", "merged-synonyms")
USUAL_ALGORITHMS = ("graph", "ward")
# Subsamples must differ for their spread to mean anything, and stay quick by default.
USUAL_SHARE = 0.8
USUAL_SAMPLE = 3000
# Every run compares all pairs of a subsample, and all the subsamples are analysed at once.
MOST_SAMPLE = 20_000
MOST_TEXTS = 100_000

Run = tuple[str, str, float | None]
"""A method, an algorithm and a threshold."""


def compare(
    texts: Iterable[str | None],
    labels: Iterable[Any],
    *,
    method: str | Iterable[str] | None = None,
    algorithm: str | Iterable[str] | None = None,
    k: int | None = None,
    choose_k: bool = False,
    repeats: int = 5,
    sample: float | None = None,
    encoder: str | os.PathLike[str] | None = DEFAULT_ENCODER,
    seed: int = 0,
    stop_words: Iterable[str] | os.PathLike[str] | None = None,
    language: str = "auto",
    match: str = "partial",
    top_terms: float | None = None,
    threshold: float | Iterable[float | None] | None = None,
    vocabulary: Any = None,
    progress: Progress | bool = False,
) -> Comparison:
    """Score each method with each algorithm against known classes, over repeated subsamples.

    The texts are analysed once, and every run sees the same subsamples. The labels serve only to
    score and to count the classes.

    Parameters
    ----------
    texts : iterable of str or None
        The documents. Copies of a text are drawn together, and each is scored.
    labels : iterable
        The class of each text. A row without a text or a label is left out.
    method : str or iterable of str, optional
        Names of methods, or "all". By default `meaning`, `concepts`, `synonyms`, `hypernyms` and
        `merged-synonyms`. The baseline, `tfidf`, always runs.
    algorithm : str or iterable of str, optional
        Names of algorithms, or "all". By default `graph` and `ward`.
    k : int, optional
        The number of clusters, for the algorithms that take it. By default, the number of classes
        in the subsample.
    choose_k : bool, default False
        Let each run choose its number of clusters, as `purport.cluster` does.
    repeats : int, default 5
        The number of subsamples.
    sample : float or int, optional
        The size of a subsample: a share of the distinct texts, up to 1, or a number of them. By
        default 0.8, and at most 3,000.
    encoder : str, path or None, default "auto"
        The sentence model of the `meaning` method: a name on the hub, a folder, or None for none.
    seed : int, default 0
        Draws the subsamples. The runs on subsample `i` use `seed + i`.
    stop_words : iterable of str, or path, optional
        More words to ignore, or a file of them.
    language : str
        The texts' language: "auto", a code such as "de", or several, as in "de,en".
    match : {"partial", "exact"}, default "partial"
        How the `concepts` methods match two concepts.
    top_terms : float, optional
        The share of a document's terms that the `synonyms` and `hypernyms` methods keep. By
        default 0.5.
    threshold : float or iterable of float, optional
        The least similarity, from 0 to 1, to join a cluster in `single-pass` and `knn`. Each of
        several gives its own result. With None, each run sets its own from its similarities.
    vocabulary : path, dict or data frame, or a list of those, optional
        Your own terms, for `meaning`, `merged-synonyms`, and the methods that add synonyms or
        hypernyms. The baseline goes without.
    progress : bool or callable, optional
        Called with a step's name, the work done and the total.

    Returns
    -------
    Comparison
        A `Result` for each method, algorithm and threshold, with a paired t-test against `tfidf`.

    Raises
    ------
    InputError
        If there are fewer than two classes, or an option fits none of the runs.
    LimitError
        If a subsample has over 20,000 texts, or all together over 100,000.

    Examples
    --------
    >>> comparison = purport.compare(texts, labels, method="concepts", algorithm="ward")
    >>> baseline, concepts = comparison.results
    >>> gain, p = concepts.f_measure.gain, concepts.f_measure.p
    """
    _check_numbers(k, choose_k, repeats, seed)
    given = checked(texts)
    classes = _classes(labels, len(given))
    corpus = distinct(
        text if known >= 0 else None for text, known in zip(given, classes, strict=True)
    )
    classes, rows = classes[corpus.row >= 0], corpus.row[corpus.row >= 0]
    if len(np.unique(classes)) < 2:
        raise InputError(
            "A comparison needs documents with text in two classes or more, and these are in "
            f"{len(np.unique(classes))}. Check that the labels are the right ones."
        )
    size = _sample_size(sample, len(corpus.texts), repeats)
    if k is not None and k > size:
        raise InputError(
            f"k is {k}, but a subsample has {size:,} texts. Ask for at most that many."
        )
    settings = Settings.of(
        encoder=encoder,
        seed=seed,
        stop_words=stop_words,
        language=language,
        match=match,
        top_terms=top_terms,
        vocabulary=vocabulary,
    )
    settings = settled(settings, corpus.texts)
    grid = _grid(settings, method, algorithm, threshold, k, size)
    with reporting(progress) as progress:
        for runs in grid.values():
            # A model that cannot be had is refused before the analysis.
            if (model := methods.encoder_of(runs[0])) is not None:
                encoders.load(model, progress)

        random = np.random.default_rng(seed)
        samples = [np.sort(random.choice(len(corpus.texts), size, False)) for _ in range(repeats)]
        used = np.unique(samples)
        found: defaultdict[Run, list[dict[str, float]]] = defaultdict(list)
        with one_blas_thread(), encoders.remembering():
            started = time.perf_counter()
            analysis = analyse(
                [corpus.texts[at] for at in used], settings.stop_words, language_of(settings)
            )
            analysis = analysis.with_roles(work=Work(progress))
            analysis_seconds = time.perf_counter() - started
            for repeat, chosen in enumerate(samples):
                part = analysis.take(np.searchsorted(used, chosen))
                drawn = np.isin(rows, chosen)
                row, truth = np.searchsorted(chosen, rows[drawn]), classes[drawn]
                count = None if choose_k else k or min(size, len(np.unique(truth)))
                for step, runs in enumerate(grid.values()):
                    progress("Comparing", repeat * len(grid) + step, repeats * len(grid))
                    reseeded = [replace(each, seed=seed + repeat) for each in runs]
                    for each, clusters, seconds in _run(part, row, reseeded, count):
                        others = {"clusters": float(clusters.max() + 1), "seconds": seconds}
                        run = (each.method, each.algorithm, each.threshold)
                        found[run].append(scores(truth, clusters) | others)
    return Comparison(
        documents=len(rows),
        left_out=len(given) - len(rows),
        classes=len(np.unique(classes)),
        sample=size,
        repeats=int(repeats),
        analysis_seconds=analysis_seconds,
        results=tuple(_result(run, runs, found[BASELINE, *run[1:]]) for run, runs in found.items()),
    )


def _run(
    analysis: Analysis, row: Ints, runs: list[Settings], k: int | None
) -> Iterator[tuple[Settings, Ints, float]]:
    """Fit one method. Give each algorithm's cluster for each document, and the time of both."""
    started = time.perf_counter()
    _, embedding = methods.METHODS[runs[0].method].fit(analysis, runs[0], QUIET)
    fitting = time.perf_counter() - started
    embedding = replace(embedding, order=np.argsort(np.unique(row, return_index=True)[1]))
    shared, started = embedding, time.perf_counter()
    thresholded = [each for each in runs if algorithms.named(each.algorithm).takes_threshold]
    if len({each.threshold for each in thresholded}) > 1:
        shared = Precomputed.of(embedding)
    comparing = time.perf_counter() - started
    for each in runs:
        algorithm, started = algorithms.named(each.algorithm), time.perf_counter()
        if algorithm.takes_threshold:
            labels, before = algorithm(shared, None, each), fitting + comparing
        else:
            labels, before = algorithm(embedding, k, each), fitting
        yield each, labels[row], before + time.perf_counter() - started


def _result(run: Run, runs: list[dict[str, float]], baseline: list[dict[str, float]]) -> Result:
    method, algorithm, threshold = run

    def summary(name: str) -> Summary:
        tested = name in SCORES and method != BASELINE
        others = [run[name] for run in baseline] if tested else None
        return Summary.of([run[name] for run in runs], others)

    figures = {name: summary(name) for name in runs[0]}
    return Result(method, algorithm, threshold=threshold, **figures)


def _grid(
    settings: Settings,
    method: str | Iterable[str] | None,
    algorithm: str | Iterable[str] | None,
    threshold: Any,
    k: int | None,
    documents: int,
) -> dict[str, list[Settings]]:
    """Each method's runs, checked. An option goes to those that take it, and one of them must."""
    method_names = _names(method, USUAL_METHODS, methods.METHODS, BASELINE)
    algorithm_names = _names(algorithm, USUAL_ALGORITHMS, algorithms.ALGORITHMS)
    pruning = {name for name, each in methods.METHODS.items() if each.takes_top_terms}
    pruning = pruning & set(method_names) or set(method_names)
    informed = {name for name, each in methods.METHODS.items() if each.takes_vocabulary}
    informed &= set(method_names)
    thresholded = {name for name in algorithm_names if algorithms.named(name).takes_threshold}
    several = isinstance(threshold, Iterable) and not isinstance(threshold, str | bytes)
    thresholds = (list(threshold) or [None]) if several else [threshold]
    pairs = [
        (name, value)
        for name in algorithm_names
        for value in (thresholds if name in thresholded or not thresholded else [None])
    ]
    grid: dict[str, list[Settings]] = {name: [] for name in method_names}
    for name, runs in grid.items():
        for other, value in pairs:
            each = replace(
                settings,
                method=name,
                algorithm=other,
                top_terms=settings.top_terms if name in pruning else None,
                vocabulary=settings.vocabulary if name in informed or not informed else None,
                threshold=value,
            )
            methods.check(each)
            spared = other in thresholded and len(thresholded) < len(algorithm_names)
            algorithms.check(each, None if spared else k, documents)
            each = replace(each, threshold=None if value is None else float(value))
            if each not in runs:
                runs.append(each)
    return grid


def _names(
    given: str | Iterable[str] | None, usual: Iterable[str], every: Iterable[str], *first: str
) -> list[str]:
    several = isinstance(given, Iterable) and not isinstance(given, str)
    names = [str(name) for name in given] if several else [] if given is None else [str(given)]  # type: ignore[union-attr]
    names = [each for name in names or usual for each in (every if name == "all" else [name])]
    return list(dict.fromkeys([*first, *names]))


def _classes(labels: Iterable[Any], documents: int) -> Ints:
    """A number for each document's class, or -1 if it has none."""
    if (
        isinstance(labels, str | bytes | dict)
        or hasattr(labels, "columns")
        or not isinstance(labels, Iterable)
    ):
        raise InputError("Expected a label for each text. Pass a list of them, or one column.")
    names = ["" if missing(label) else str(label).strip() for label in labels]
    if len(names) != documents:
        raise InputError(f"There are {documents:,} texts but {len(names):,} labels. Give one each.")
    numbers = {name: at for at, name in enumerate(sorted({"", *names}), -1)}
    return np.array([numbers[name] for name in names], np.int64)


def _check_numbers(k: int | None, choose_k: bool, repeats: int, seed: int) -> None:
    if k is not None:
        check_whole("k", k, 1)
    check_whole("repeats", repeats, 1)
    check_whole("seed", seed, 0)
    if choose_k and k is not None:
        raise InputError("k is both given and to be chosen. Leave one of the two options out.")


def _sample_size(sample: float | None, texts: int, repeats: int) -> int:
    if sample is None:
        size = min(max(round(USUAL_SHARE * texts), 2), USUAL_SAMPLE, texts)
    elif isinstance(sample, bool) or not isinstance(sample, Real) or not 0 < sample <= texts:
        raise InputError(
            f"The sample is a share of the distinct texts, up to 1, or a number of them, up to "
            f"{texts:,}; not {sample!r}."
        )
    else:
        size = round(sample * texts if sample <= 1 else sample)
    if size < 2:
        raise InputError(
            "A subsample needs two distinct texts or more. Give more, or a larger one."
        )
    if size > MOST_SAMPLE or min(size * repeats, texts) > MOST_TEXTS:
        raise LimitError(
            f"A comparison takes at most {MOST_SAMPLE:,} texts in a subsample and {MOST_TEXTS:,} "
            f"in all, not {repeats} subsamples of {size:,}. Ask for smaller or fewer ones."
        )
    return size
