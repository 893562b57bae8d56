"""Put one page of search results into named groups, with no collection."""

import os
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from purport._runtime.arrays import Bools, Floats, Ints, segment_ids, unit
from purport._runtime.parallel import one_blas_thread
from purport._runtime.work import QUIET
from purport.clauses.negation import NEGATORS
from purport.clustering.centres import fits, sums_of
from purport.clustering.graph import cluster_vectors
from purport.clustering.neighbours import best
from purport.clustering.ward import cut
from purport.concepts.analysis import Analysis, analyse
from purport.concepts.content_words import keys_of
from purport.concepts.counts import tally
from purport.concepts.ignored import without_ignored
from purport.corpus.boilerplate import find_boilerplate
from purport.corpus.distinct import Distinct, checked, distinct
from purport.encoder import traits_of
from purport.errors import InputError, check_k
from purport.files.tabular import Listing
from purport.language import Language, language_of, settled
from purport.naming import Description, describe
from purport.search.page import page_vectors
from purport.search.query import without_roles
from purport.settings import DEFAULT_ENCODER, Settings
from purport.text.tokenizer import intern
from purport.vectors.default import meaning

# A result counts half as much toward its group's score at this rank as at the first.
HALF_RANK = 30
# More results than this are clustered as a corpus is.
PAGE = 300
# Past either of these they are also read as a corpus is: results, and results times distinct words.
MOST_RESULTS = 1000
MOST_CELLS = 20_000_000
# A word is taken for the query if over this share of the results hold it,
QUERY_SHARE = 2 / 3
# and over this many times as many as hold the commonest word; a given query counts as held by all.
# So the word of a dominant sense, which is rarer than the query, is kept.
QUERY_RATIO = 0.8
# Results with no other word are grouped by whether they say the query, deny it, or do neither.
_QUERY, _DENIED, _UNRELATED = range(3)

AVERAGING_PASSES = 2
# Groups merge while their mean similarity is this many standard deviations of all the page's.
MERGING_DEVIATIONS = 1.1
# Each result is averaged with this many neighbours, times the square root of the page's size.
NEIGHBOUR_FACTOR = 1.6
# A page of two or three clear senses deviates so much that nothing would merge.
HIGHEST_THRESHOLD = 0.45


@dataclass(frozen=True)
class Group:
    """One group of search results, from `purport.group_results`.

    Attributes
    ----------
    name : str
        Up to three phrases from the results. No other group of the page has the same.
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
    language: str = "auto",
) -> Listing[Group]:
    """Put search results into named groups, one for each sense of the query.

    Parameters
    ----------
    texts : iterable of str or None
        The results, the best first. The first sentence of each counts as its title.
    query : str, optional
        What was searched for. Its words neither shape a group nor name one, except that the
        results that say nothing else are one group, and those that only deny it another. Words
        that nearly every result holds are taken for the query too, so it may be left out.
    k : int, optional
        The number of groups, or fewer if the results cannot be told apart into so many. By default
        it is chosen from the results.
    encoder : str, path or None, default "auto"
        A sentence model's name on the hub or its folder, or None for none. "auto" is the bundled
        model for English, and otherwise the multilingual one. Up to 1,000 results, the bundled
        model is not run: its word vectors are used. Any other reads every result.
    stop_words : iterable of str, or path, optional
        More words to ignore in any inflection, or a file of them.
    language : str
        The texts' language: "auto", a code such as "de", or several, as in "de,en".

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
    found = distinct(checked(texts))
    settings = Settings.of(encoder=encoder, stop_words=stop_words, language=language)
    settings = settled(settings, found.texts)
    spoken = language_of(settings)
    results = _distinct(found, settings.stop_words, spoken)
    if not results.texts:
        return _listed([])
    with one_blas_thread():
        asked = analyse([query], (), spoken).words.forms if query else []
        analysis = analyse(results.texts, [*settings.stop_words, *asked], spoken)
        analysis, boilerplate = _without_implied_query(analysis, bool(asked))
        labels, fit, descriptions = _grouped(results, analysis, boilerplate, k, settings)
    label = results.spread(labels, -1)
    scores = _usefulness(label, results.spread(fit, 0))
    groups = [
        Group(each.name, tuple(np.flatnonzero(label == at).tolist()), scores[at], each.concepts)
        for at, each in enumerate(descriptions)
    ]
    return _listed(sorted(groups, key=lambda group: (-group.score, group.members)))


def _listed(groups: list[Group]) -> Listing[Group]:
    return Listing(groups, key="groups", item_type=Group)


def _grouped(
    results: Distinct, analysis: Analysis, boilerplate: Bools, k: int | None, settings: Settings
) -> tuple[Ints, Floats, list[Description]]:
    """Each distinct result's group and its fit there, and each group's description.

    A result with no word but the query's has a vector of zeros, which is like no other. Such
    results are set apart, and read again with the query's words to be grouped and named.
    """
    worded = np.bincount(analysis.words.document, minlength=len(analysis)) > 0
    labels, fit, copies = np.full(len(worded), -1), np.zeros(len(worded)), results.copies
    descriptions: list[Description] = []
    bare = analyse(list(compress(results.texts, ~worded)), settings.stop_words, analysis.language)
    kinds, kind = np.unique(_kinds(bare), return_inverse=True)
    if worded.any():
        part = analysis.take(np.flatnonzero(worded)) if len(bare) else analysis
        vectors, boilerplate = _vectors(part, boilerplate, settings)
        cluster = cluster_page if len(vectors) <= PAGE else cluster_vectors
        own = cluster(vectors, k and min(max(k - len(kinds), 1), len(vectors)))
        labels[worded], fit[worded] = own, fits(vectors, own, sums_of(vectors, own))
        descriptions = describe(analysis, labels, boilerplate, copies=copies)
    most = min(k or len(worded), len(worded))
    labels[~worded] = np.minimum(len(descriptions) + kind, most - 1)
    if labels.max() >= len(descriptions):
        own, taken = labels[~worded] - len(descriptions), [each.name for each in descriptions]
        skipped = np.zeros(len(bare.words.form), bool)
        descriptions += describe(bare, own, skipped, taken, copies[~worded])
        fit[~worded] = kinds[kind] != _UNRELATED
    return labels, fit, descriptions


def _kinds(bare: Analysis) -> Ints:
    """What each result says, where none has a word beyond the query."""
    tokens = bare.tokens
    negator = np.array([form.lower() in NEGATORS for form in tokens.forms], bool)[tokens.form]
    denied = np.bincount(
        segment_ids(tokens.sentences[tokens.documents])[negator], minlength=len(bare)
    )
    says = np.bincount(bare.words.document, minlength=len(bare))
    return np.select([says == 0, denied > 0], [_UNRELATED, _DENIED], _QUERY)


def _vectors(analysis: Analysis, boilerplate: Bools, settings: Settings) -> tuple[Floats, Bools]:
    """The results' vectors, and the words that were passed over."""
    few = len(analysis) <= min(MOST_RESULTS, MOST_CELLS / max(len(analysis.words.forms), 1))
    if few and (settings.encoder is None or traits_of(settings.encoder).matches_word_vectors):
        return page_vectors(analysis, boilerplate), boilerplate
    _, embedding = meaning.fit(without_roles(analysis), settings, QUIET)
    return embedding.vectors, embedding.boilerplate


def _distinct(found: Distinct, ignored: Collection[str], language: Language) -> Distinct:
    """The distinct texts, where ignored words decide neither what is a copy nor the order."""
    if not ignored:
        return found
    kept = without_ignored(found.texts, ignored, language)
    keys, first, row = np.unique(keys_of(kept), True, True)
    return Distinct([found.texts[at] for at in first.tolist()], keys, found.spread(row, -1))


def _without_implied_query(analysis: Analysis, has_query: bool) -> tuple[Analysis, Bools]:
    """The analysis less the words that nearly every result holds, and its boilerplate.

    Uses in boilerplate do not count, since a footer may list every subject of the page.
    """
    words = analysis.words
    boilerplate = find_boilerplate(words).covers(words)
    stems, stem = intern(analysis.language.stems(words.forms))
    uses = tally(
        stem[words.form[~boilerplate]], words.document[~boilerplate], (len(stems), len(analysis))
    )
    df = np.diff(uses.indptr)[stem]
    widest = len(analysis) if has_query else df.max(initial=0)
    # The 1 added keeps two results from implying a query.
    implied = (df > QUERY_SHARE * (len(analysis) + 1)) & (df > QUERY_RATIO * widest)
    # If no other word is left, as in one form letter with differing numbers, they are the subject.
    if not implied.any() or (implied | words.numeric).all():
        return analysis, boilerplate
    ignored = (*analysis.ignored, *compress(words.forms, implied))
    words = words.where(~implied[words.form])
    return replace(analysis, words=words, ignored=ignored), find_boilerplate(words).covers(words)


def _usefulness(label: Ints, fit: Floats) -> list[float]:
    """Each group's share of the page, with each result counted by its rank and its fit."""
    ranks = np.flatnonzero(label >= 0)
    discount = 1 / (1 + ranks / HALF_RANK)
    return (np.bincount(label[ranks], discount * fit[ranks]) / discount.sum()).tolist()


def cluster_page(vectors: Floats, k: int | None) -> Ints:
    """Smooth the vectors over their k-NN graph, then cut an average-linkage dendrogram.

    The cut gives `k` groups, or else lies at a height set by the spread of the similarities.
    """
    if len(vectors) < 3:
        return np.arange(len(vectors)) % (k or 1)
    from scipy.cluster.hierarchy import fcluster, linkage

    count = np.sqrt(len(vectors)) * NEIGHBOUR_FACTOR
    nearest, similarity = best(vectors @ vectors.T, max(2, int(count)))
    links = np.zeros((len(vectors),) * 2, np.float32)
    np.put_along_axis(links, nearest, similarity.clip(0), axis=1)
    for _ in range(AVERAGING_PASSES):
        vectors = unit((links + links.T) @ vectors)
    pairs = (vectors @ vectors.T)[np.triu_indices(len(vectors), 1)]
    merges = linkage((1 - pairs).clip(0), "average")
    if k:
        return cut(merges, k)
    threshold = min(MERGING_DEVIATIONS * pairs.std(), HIGHEST_THRESHOLD)
    return fcluster(merges, 1 - threshold, "distance") - 1
