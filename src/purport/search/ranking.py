"""Rank a corpus's texts for a query, or by their likeness to one of them.

The index of keys and the nearest vectors each put forward some texts. Only those are scored.
"""

from dataclasses import dataclass

import numpy as np

from purport._runtime.arrays import Floats, Ints, segment_ids
from purport.concepts.analysis import Analysis, analyse
from purport.corpus.distinct import canonical
from purport.errors import InputError, check_whole
from purport.language import language_of
from purport.search.contradictions import discounts
from purport.search.corpus import Corpus, RankedText
from purport.search.fusion import POOL, WEIGHTS, Weights, neighbourhoods, smoothed, weighted
from purport.search.proximity import coverage, pairs
from purport.search.query import Query, weigh, without_roles
from purport.search.snippets import Finding, find, find_related, passage
from purport.search.spelling import corrected
from purport.text import unwrap

# Texts that each of the two puts forward. More changed no score.
CANDIDATES = 100
# BM25's k1 and b.
SATURATION = 1.5
LENGTH_NORMALISATION = 0.6
# The best texts by words and meaning, whose sentences are then compared with the query.
READ = 20
# A long text's vector says nothing of most of its passages. One that holds the whole query counts
# as having these cosines to it, in texts of these lengths, and others less, by their share squared.
PASSAGE_COSINES = (0.0, 0.7, 1.0)
PASSAGE_LENGTHS = (250, 300, 1000)
# What a text gains for holding the query's rare codes, times their share of the query.
CODES = 1.0
# The keys that stand for a document whose like is wanted, and their part in the score.
DOCUMENT_KEYS = 24
SIMILAR_WORDS = 0.25


@dataclass(frozen=True)
class _Candidates:
    rows: Ints
    words: Floats
    """BM25, as a share of the highest."""
    held: Floats
    """How much of the query's weight each text holds, anywhere in it."""
    coded: Floats
    """How much of that is the weight of rare codes."""
    vectors: Floats


@dataclass(frozen=True)
class Evidence:
    """All that is known of a query's candidates, before it is weighed."""

    analysis: Analysis
    query: Query
    found: _Candidates
    signals: Floats
    """A row for each of the first five `Weights`."""
    pool: Ints
    """The best candidates by words and meaning, the best first."""
    neighbours: Floats
    findings: dict[int, Finding]

    def scores(self, weights: Weights = WEIGHTS) -> Floats:
        """Each candidate's, from 0 to 1."""
        scores = weighted(self.signals, [self.pool] * 2 + [self.pool[:READ]] * 3, weights)
        scores = smoothed(scores, self.neighbours @ scores[self.pool], weights)
        return (scores + CODES * self.found.coded) / (1 + CODES * self.found.coded.max())


def search(corpus: Corpus, query: str, n: int = 10, cluster: int | None = None) -> list[RankedText]:
    """The `n` texts that best answer a query, the best first, from one cluster or from all."""
    check_whole("The number of results", n, 0)
    if not isinstance(query, str):
        raise InputError(f"A query is one string, not {type(query).__name__}.")
    if not n or (known := evidence(corpus, query, n, cluster)) is None:
        return []
    found, scores, findings = known.found, known.scores(), known.findings
    scores *= discounts(corpus, known.analysis, found.rows, scores)
    best = _best(scores, n)
    _read(corpus, known.query, found.rows, best, findings)
    return [_ranked(found, at, scores[at], findings[at], known.query) for at in best]


def evidence(corpus: Corpus, query: str, n: int, cluster: int | None = None) -> Evidence | None:
    """For at least `n` candidates, if there are so many. None if there is none."""
    language = language_of(corpus.settings)
    query = canonical(query)
    if language.codes == ("en",):  # Elsewhere, an unknown word may be one of another language.
        query = corrected(corpus, query)
    analysis = analyse([query], corpus.settings.stop_words, language)
    weighed = weigh(analysis, corpus)
    if not (weighed.forms or any(map(str.isalnum, query))):
        return None
    vector = corpus.space.embed(without_roles(analysis)).vectors[0]
    found = _candidates(corpus, weighed, vector, n, cluster)
    if not len(found.rows):
        return None
    cosines, shares = _cosines(found.vectors, vector), found.held.copy()
    floor = np.interp(corpus.lengths(found.rows), PASSAGE_LENGTHS, PASSAGE_COSINES)
    pool = np.arange(len(found.rows))
    findings: dict[int, Finding] = {}
    # No passage holds more of the query than its text does, so most long texts need not be read.
    while True:
        first = np.array([found.words, np.maximum(cosines, floor * shares**2)])
        pool = np.argsort(-weighted(first, [pool] * 2) - CODES * found.coded, kind="stable")[:POOL]
        read = pool[:READ].tolist()
        unread = _read(corpus, weighed, found.rows, read, findings)
        shares[unread] = np.minimum(shares[unread], [findings[at].share for at in unread])
        if not floor[unread].any():
            break
    unsure = np.setdiff1d(np.arange(len(shares)), list(findings))
    first[1, unsure] = cosines[unsure]
    chosen = [findings[at] for at in read]
    close = np.vstack([coverage(weighed, chosen), [pairs(weighed, each) for each in chosen]])
    second = np.repeat(close.min(axis=1, keepdims=True), len(shares), axis=1)
    second[:, read] = close
    neighbours = neighbourhoods(found.vectors, pool)
    return Evidence(
        analysis, weighed, found, np.vstack([first, second]), pool, neighbours, findings
    )


def _read(
    corpus: Corpus, query: Query, rows: Ints, wanted: list[int], findings: dict[int, Finding]
) -> list[int]:
    """Add the `wanted` candidates' findings, and give those that were lacking."""
    if unread := [at for at in wanted if at not in findings]:
        findings.update(zip(unread, find(query, _messages(corpus, rows[unread])), strict=True))
    return unread


def similar(corpus: Corpus, row: int, n: int = 10, cluster: int | None = None) -> list[RankedText]:
    """The `n` other texts most like the one in this row, the most alike first."""
    check_whole("The number of results", n, 0)
    analysis, weighed = _as_query(corpus, row)
    vector = corpus.vectors(np.array([row]))[0]
    found = _candidates(corpus, weighed, vector, n + 1, cluster)
    scores = SIMILAR_WORDS * found.words + (1 - SIMILAR_WORDS) * _cosines(found.vectors, vector)
    scores = scores * discounts(corpus, analysis, found.rows, scores)
    best = _best(np.where(found.rows == row, 0, scores), n)
    findings = find(weighed, _messages(corpus, found.rows[best]))
    return [
        _ranked(found, at, scores[at], finding, weighed)
        for at, finding in zip(best, findings, strict=True)
    ]


def with_passages(corpus: Corpus, row: int, others: Ints, scores: Floats) -> list[RankedText]:
    """Texts that were ranked elsewhere, each with its passage most like the text in this row."""
    weighed = _as_query(corpus, row)[1]
    findings = find(weighed, _messages(corpus, others))
    return [
        RankedText(other, score, *passage(_shown(finding, weighed)))
        for other, score, finding in zip(others.tolist(), scores.tolist(), findings, strict=True)
    ]


def _as_query(corpus: Corpus, row: int) -> tuple[Analysis, Query]:
    settings = corpus.settings
    analysis = analyse(corpus.texts(np.array([row])), settings.stop_words, language_of(settings))
    return analysis, weigh(analysis, corpus, DOCUMENT_KEYS)


def _shown(finding: Finding, query: Query) -> Finding:
    return finding if finding.places else find_related(query, finding.text)


def _messages(corpus: Corpus, rows: Ints) -> list[str]:
    return [unwrap(text) for text in corpus.texts(rows)]


def _candidates(
    corpus: Corpus, query: Query, vector: Floats, n: int, cluster: int | None
) -> _Candidates:
    texts, total_length = corpus.totals()
    count = min(max(n, CANDIDATES), texts)
    postings = corpus.postings(query.keys)
    key = segment_ids(postings.indptr)
    weight = query.weights[key]
    held = np.bincount(postings.indices, weight)
    holders = np.flatnonzero(held)
    saturation = np.zeros(len(held))
    length = corpus.lengths(holders) * texts / max(total_length, 1)
    saturation[holders] = SATURATION * (1 + LENGTH_NORMALISATION * (length - 1))
    counts = postings.data
    words = np.bincount(postings.indices, weight * counts / (counts + saturation[postings.indices]))
    if cluster is not None:
        holders = holders[corpus.labels(holders) == cluster]

    # BM25 all but ignores a few words in a long text, so what holds the most is put forward too.
    chosen: list[Ints] = [
        holders[_highest(words[holders], count)],
        holders[_highest(held[holders], count // 4)],
    ]
    if vector.any() and count:
        chosen.append(corpus.nearest(vector, count, cluster))
    rows = np.unique(np.concatenate(chosen))
    place = rows.clip(max=len(held))
    coded = np.bincount(postings.indices, weight * query.rare_codes[key])
    words, held, coded = (np.append(each, [0.0])[place] for each in (words, held, coded))
    return _Candidates(rows, words / words.max(initial=1e-9), held, coded, corpus.vectors(rows))


def _cosines(vectors: Floats, vector: Floats) -> Floats:
    """Those below 0 are squeezed to just above it: the nearest of far texts is still an answer."""
    cosines = vectors @ vector
    return np.maximum(cosines, (2 + cosines) * 1e-5 * vector.any())


def _highest(values: np.ndarray, count: int) -> Ints:
    """Where the `count` highest values are, in no order."""
    return (
        np.argpartition(-values, count)[:count] if count < len(values) else np.arange(len(values))
    )


def _best(scores: Floats, count: int) -> list[int]:
    """Where the `count` highest scores above 0 are, the highest first."""
    order = np.argsort(-scores, kind="stable")[:count]
    return order[scores[order] > 0].tolist()


def _ranked(
    found: _Candidates, at: int, score: float, finding: Finding, query: Query
) -> RankedText:
    shown = _shown(finding, query)
    matched = bool(shown.places or found.held[at])
    return RankedText(int(found.rows[at]), min(float(score), 1.0), *passage(shown), matched)
