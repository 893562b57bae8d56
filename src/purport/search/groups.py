"""Put one page of search results into named groups, with no collection."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from purport._runtime.arrays import Floats, Ints, owners
from purport._runtime.parallel import one_blas_thread
from purport._runtime.work import QUIET
from purport.clustering.centres import fits, sums_of
from purport.clustering.graph import cluster_vectors
from purport.concepts.analysis import Analysis, analyse
from purport.concepts.boilerplate import find_boilerplate
from purport.concepts.content_words import split_token
from purport.concepts.distinct import checked, distinct
from purport.errors import InputError, check_k
from purport.naming import describe
from purport.search.page import page_vectors
from purport.search.query import without_roles
from purport.search.result_clustering import cluster_page
from purport.settings import DEFAULT_ENCODER, Settings
from purport.vectors.default import meaning

# A result counts half as much toward its group's score at this rank as at the first.
HALF_RANK = 30
# More results than this are cut as a corpus is, not into senses.
PAGE = 300
# Past either of these they are also read as a corpus is: results, and results times distinct words.
MOST_RESULTS = 1000
MOST_CELLS = 20_000_000


@dataclass(frozen=True)
class Group:
    """One group of search results, from `purport.group_results`.

    Attributes
    ----------
    name : str
        One or two phrases from the results. No other group of the page has the same.
    members : tuple of int
        The positions of its results among the texts given, in rising order.
    score : float
        From 0 to 1: higher when the group is large, cohesive and early on the page.
    concepts : tuple of str
        The phrases that best set it apart from the other groups, the best first.
    """

    name: str
    members: tuple[int, ...]
    score: float
    concepts: tuple[str, ...]


def group_results(
    texts: Iterable[str | None],
    query: str | None = None,
    *,
    k: int | None = None,
    encoder: str | os.PathLike[str] | None = DEFAULT_ENCODER,
    stop_words: Iterable[str] | os.PathLike[str] | None = (),
) -> list[Group]:
    """Put search results into named groups, one for each sense of the query.

    Parameters
    ----------
    texts : iterable of str or None
        The results, the best first. The first sentence of each counts as its title.
    query : str, optional
        What was searched for. Its words neither shape a group nor name one. Words that nearly
        every result holds are taken for the query too, so it may be left out.
    k : int, optional
        The number of groups, or one for each distinct text if those are fewer. By default it is
        chosen from the results.
    encoder : str, path or None, default "purport-small"
        A sentence model's name on the hub or its folder, or None for none. Up to 1,000 results,
        the bundled model is not run: its static word vectors are used. Any other reads every result.
    stop_words : iterable of str, or path, optional
        More words to ignore in any inflection, or a file of them.

    Returns
    -------
    list of Group
        The highest score first. Each result with text is in exactly one group.

    Raises
    ------
    InputError
        If a text or the query is not a string, or `k` is not a whole number above 0.
    ModelError
        If the encoder cannot be loaded.

    Examples
    --------
    >>> page = ["Jaguar cars", "Jaguar, a wild cat", "Used Jaguar cars", "Jaguars are wild cats"]
    >>> sorted(group.members for group in purport.group_results(page))
    [(0, 2), (1, 3)]
    """
    if not isinstance(query, str | None):
        raise InputError(f"A query is one string, not {type(query).__name__}.")
    check_k(k)
    settings = Settings.of(encoder=encoder, stop_words=stop_words)
    results = distinct(checked(texts))
    if not results.texts:
        return []
    with one_blas_thread():
        asked = analyse([query]).words.forms if query else []
        analysis = analyse(results.texts, [*settings.stop_words, *asked])
        few = len(analysis) <= min(MOST_RESULTS, MOST_CELLS / max(len(analysis.words.forms), 1))
        if few and settings.encoder in (None, DEFAULT_ENCODER):
            boilerplate = find_boilerplate(analysis.words).covers(analysis.words)
            vectors = page_vectors(analysis.words, boilerplate)
        else:
            _, embedding = meaning.fit(without_roles(_blanked(analysis)), settings, QUIET)
            vectors, boilerplate = embedding.vectors, embedding.boilerplate
        if k is None and len(vectors) <= PAGE:
            labels = cluster_page(vectors)
        else:
            labels = cluster_vectors(vectors, k and min(k, len(vectors)))
        descriptions = describe(analysis, labels, boilerplate)
    label = results.spread(labels, -1)
    scores = _usefulness(label, results.spread(fits(vectors, labels, sums_of(vectors, labels)), 0))
    groups = [
        Group(each.name, tuple(np.flatnonzero(label == at).tolist()), scores[at], each.concepts)
        for at, each in enumerate(descriptions)
    ]
    return sorted(groups, key=lambda group: (-group.score, group.members))


def _blanked(analysis: Analysis) -> Analysis:
    """With spaces in place of the words that were stopped, so that the encoder skips them too."""
    tokens = analysis.tokens
    stopped = np.array([bool(split_token(form)) for form in tokens.forms], bool)[tokens.form]
    stopped[analysis.words.token] = False
    document = owners(tokens.sentences[tokens.documents])
    texts = [list(text) for text in analysis.texts]
    for at, start, end in np.stack([document, tokens.start, tokens.end])[:, stopped].T.tolist():
        texts[at][start:end] = " " * (end - start)
    return replace(analysis, texts=["".join(text) for text in texts])


def _usefulness(label: Ints, fit: Floats) -> list[float]:
    """Each group's share of the page, with each result counted by its rank and its fit."""
    ranks = np.flatnonzero(label >= 0)
    discount = 1 / (1 + ranks / HALF_RANK)
    return (np.bincount(label[ranks], discount * fit[ranks]) / discount.sum()).tolist()
