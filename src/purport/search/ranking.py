"""Rank a corpus's texts for a query, or by their likeness to one of them.

The index of keys and the nearest vectors each put forward some texts. Only those are scored.
"""

from dataclasses import dataclass
from numbers import Integral

import numpy as np

from purport.arrays import Floats, Ints, owners, unit
from purport.concepts.analysis import analyse
from purport.concepts.distinct import canonical
from purport.errors import InputError
from purport.search.corpus import Corpus, Match
from purport.search.passages import Finding, find, find_related, passage
from purport.search.query import Query, weigh, without_roles

# Texts that each of the two puts forward. More changed no score.
CANDIDATES = 100
# BM25's k1 and b, as most engines set them.
SATURATION = 1.5
LENGTH_NORMALISATION = 0.75
# The parts of a score: BM25, the cosine to the query, the cosine to the best texts, and how much
# of the query one passage holds.
WORDS, MEANING, FEEDBACK, CLOSENESS = 0.25, 0.35, 0.25, 0.15
# The best texts speak for the query by how near they come to the very best. One that stands far
# ahead speaks alone, so feedback cannot displace it.
FEEDBACK_SHARPNESS = 12.0
# A passage with half of the query's words is common. One with nearly all is the answer.
CLOSENESS_POWER = 3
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
    vectors: Floats


def search(corpus: Corpus, query: str, n: int = 10, cluster: int | None = None) -> list[Match]:
    """The `n` texts that best answer a query, the best first, from one cluster or from all."""
    _check_count(n)
    if not isinstance(query, str):
        raise InputError(f"A query is one string, not {type(query).__name__}.")
    analysis = analyse([canonical(query)], corpus.settings.stop_words)
    weighed = weigh(analysis, corpus)
    if not weighed.forms or not n:
        return []
    vector = corpus.space.embed(without_roles(analysis)).vectors[0]
    found = _candidates(corpus, weighed, vector, n, cluster)
    if not len(found.rows):
        return []
    scores = WORDS * found.words + MEANING * (found.vectors @ vector).clip(0)
    hoped = scores + CLOSENESS * found.held**CLOSENESS_POWER
    voice = np.exp(FEEDBACK_SHARPNESS * (hoped - hoped.max())) * (hoped > 0)
    scores += FEEDBACK * (found.vectors @ unit(voice @ found.vectors)).clip(0)

    # No passage holds more than its text does, so most texts need not be read.
    hoped = scores + CLOSENESS * found.held**CLOSENESS_POWER
    findings: dict[int, Finding] = {}
    unread = _best(hoped, n)
    while unread:
        read = find(weighed, corpus.texts(found.rows[unread]))
        findings.update(zip(unread, read, strict=True))
        shares = np.array([each.share for each in read])
        hoped[unread] = scores[unread] + CLOSENESS * shares**CLOSENESS_POWER
        unread = [at for at in _best(hoped, n) if at not in findings]
        unread = unread and [at for at in _best(hoped, len(findings) + n) if at not in findings]
    return [_match(found.rows[at], hoped[at], findings[at], weighed) for at in _best(hoped, n)]


def similar(corpus: Corpus, row: int, n: int = 10) -> list[Match]:
    """The `n` other texts most like the one in this row, the most alike first."""
    _check_count(n)
    own = np.array([row])
    analysis = analyse(corpus.texts(own), corpus.settings.stop_words)
    weighed, vector = weigh(analysis, corpus, DOCUMENT_KEYS), corpus.vectors(own)[0]
    found = _candidates(corpus, weighed, vector, n + 1, None)
    scores = SIMILAR_WORDS * found.words + (1 - SIMILAR_WORDS) * (found.vectors @ vector).clip(0)
    best = _best(np.where(found.rows == row, 0, scores), n)
    findings = find(weighed, corpus.texts(found.rows[best]))
    return [
        _match(found.rows[at], scores[at], finding, weighed)
        for at, finding in zip(best, findings, strict=True)
    ]


def _check_count(n: int) -> None:
    if isinstance(n, bool) or not isinstance(n, Integral) or n < 0:
        raise InputError(f"The number of results must be a whole number from 0 up, not {n!r}.")


def _candidates(
    corpus: Corpus, query: Query, vector: Floats, n: int, cluster: int | None
) -> _Candidates:
    texts, total_length = corpus.totals()
    count = min(max(n, CANDIDATES), texts)
    postings = corpus.postings(query.keys)
    weight = query.weights[owners(postings.indptr)]
    held = np.bincount(postings.indices, weight)
    holders = np.flatnonzero(held)
    patience = np.zeros(len(held))
    length = corpus.lengths(holders) * texts / max(total_length, 1)
    patience[holders] = SATURATION * (1 + LENGTH_NORMALISATION * (length - 1))
    counts = postings.data
    words = np.bincount(postings.indices, weight * counts / (counts + patience[postings.indices]))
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
    words, held = np.append(words, 0.0)[place], np.append(held, 0.0)[place]
    return _Candidates(rows, words / words.max(initial=1e-9), held, corpus.vectors(rows))


def _highest(values: np.ndarray, count: int) -> Ints:
    """Where the `count` highest values are, in no order."""
    return (
        np.argpartition(-values, count)[:count] if count < len(values) else np.arange(len(values))
    )


def _best(scores: Floats, count: int) -> list[int]:
    """Where the `count` highest scores above 0 are, the highest first."""
    order = np.argsort(-scores, kind="stable")[:count]
    return order[scores[order] > 0].tolist()


def _match(row: int, score: float, finding: Finding, query: Query) -> Match:
    shown = finding if finding.places else find_related(query, finding.text)
    return Match(int(row), min(float(score), 1.0), *passage(shown))
