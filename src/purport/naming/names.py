"""Choose each cluster's name and key concepts among the candidate phrases."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import chain, count

import numpy as np
from scipy import sparse

from purport.arrays import Bools, Floats, Ints, unit
from purport.concepts.analysis import Analysis
from purport.concepts.counts import tally
from purport.concepts.words import keys_of, stems
from purport.encoder import word_vectors
from purport.naming.candidates import find_candidates
from purport.naming.spelling import Speller
from purport.vectors.projection import unit_rows

KEY_CONCEPTS = 8
# The words that stand for a cluster, and the phrases of them that are weighed with care.
KEY_WORDS = 60
SHORTLIST = 40
# How much a phrase loses for standing in fewer of the cluster's documents than its words do.
SUPPORT_POWER = 0.4
# A phrase tells more than a word, and reads more like a name.
PHRASE_BONUS = 1.3
# How much a phrase gains for meaning what the key words mean together.
CENTRALITY_POWER = 2.0
# A second phrase joins a name of one word if it adds this share of the first one's merit.
SECOND_SHARE = 0.45


@dataclass(frozen=True)
class Description:
    name: str
    concepts: tuple[str, ...]


@dataclass(frozen=True)
class _Phrase:
    words: frozenset[int]
    merit: float
    starts: Ints
    ends: Ints


def describe(
    analysis: Analysis, labels: Ints, boilerplate: Bools, taken: Collection[str] = ()
) -> list[Description]:
    """A description of each cluster, from label 0 up, by what sets it apart from the rest.

    Documents with the label -1 only serve as the rest. No name repeats another, or one `taken`.
    """
    speller = Speller(analysis)
    used = {_likeness(name) for name in taken}
    descriptions = []
    for phrases in _shortlists(analysis, labels, boilerplate):
        concepts = [speller.phrase(each.starts, each.ends) for each in _varied(phrases)]
        name = next(name for name in _names(phrases, speller) if _likeness(name) not in used)
        used.add(_likeness(name))
        descriptions.append(Description(name, tuple(concepts)))
    return descriptions


def _likeness(name: str) -> frozenset[str]:
    """What two names share if a reader would take them for the same."""
    return frozenset(stems(name.lower().replace("-", " ").replace("&", " ").split()))


def _varied(phrases: list[_Phrase]) -> list[_Phrase]:
    """The best phrases, each of which has mostly new words."""
    kept: list[_Phrase] = []
    seen: set[int] = set()
    for phrase in phrases:
        if 2 * len(phrase.words - seen) >= len(phrase.words) and len(kept) < KEY_CONCEPTS:
            kept.append(phrase)
            seen |= phrase.words
    return kept


def _names(phrases: list[_Phrase], speller: Speller) -> Iterator[str]:
    """Names for one cluster, the best first, without end."""

    def spelled(*parts: _Phrase) -> str:
        return " & ".join(speller.phrase(part.starts, part.ends) for part in parts)

    def worded() -> Iterator[str]:
        for phrase in phrases:
            others = [other for other in phrases if not other.words & phrase.words]
            if len(phrase.words) == 1 and others and others[0].merit >= SECOND_SHARE * phrase.merit:
                yield spelled(phrase, others[0])
            yield spelled(phrase)

    best = next(worded(), "miscellaneous")
    return chain([best], worded(), (f"{best} {number}" for number in count(2)))


def _shortlists(analysis: Analysis, labels: Ints, boilerplate: Bools) -> Iterator[list[_Phrase]]:
    """Each cluster's best phrases, the best first."""
    words = analysis.words
    keys = keys_of(stems(words.forms))
    _, example, stem = np.unique(keys, return_index=True, return_inverse=True)
    word = stem[words.form]
    wordlike = np.array([len(form) > 1 or not form.isascii() for form in words.forms], bool)
    usable = ~boilerplate & (wordlike & ~words.numeric)[words.form]
    salience, coverage = _salience(
        tally(words.document[usable], word[usable], (len(labels), len(example))), labels
    )
    cluster_of = labels[words.document]
    usable &= cluster_of >= 0
    if usable.any():
        # Only the key words, and what stands beside them, can make a name.
        key = np.zeros(len(word))
        key[usable] = salience[cluster_of[usable], word[usable]] > 0
        usable &= np.convolve(key, np.ones(3))[1:-1] > 0
    candidates = find_candidates(analysis, keys, usable)
    found = candidates.occurrences
    order = np.lexsort([found.key, cluster_of[found.start]])
    bounds = np.searchsorted(cluster_of[found.start][order], np.arange(salience.shape[0] + 1))

    for cluster in range(salience.shape[0]):
        rows = order[bounds[cluster] : bounds[cluster + 1]]
        if not len(rows):
            yield []
            continue
        key, start, end = found.key[rows], found.start[rows], found.end[rows]
        opens = np.append(True, key[1:] != key[:-1])
        first, phrase = np.flatnonzero(opens), np.cumsum(opens) - 1
        document = words.document[start]
        documents = np.bincount(phrase, opens | np.append(True, document[1:] != document[:-1]))
        fluency = np.bincount(phrase, candidates.fluency[rows]) / np.bincount(phrase)

        places = start[first, None] + np.arange((end - start).max())
        inside = places < end[first, None]
        parts = word[np.where(inside, places, start[first, None])]
        inside[:, 1:] &= parts[:, 1:] != parts[:, :1]
        worth = salience[[cluster]].toarray()[0]
        widest = coverage[[cluster]].toarray()[0][parts].max(axis=1)
        support = np.maximum(documents - 0.7, 0.05) / widest
        merit = (worth[parts] * inside).sum(axis=1) * support**SUPPORT_POWER * np.sqrt(fluency)
        merit *= np.where(inside.sum(axis=1) > 1, PHRASE_BONUS, 1)
        merit *= inside.sum(axis=1) == (end - start)[first]

        best = np.argsort(-merit, kind="stable")[: min(SHORTLIST, np.count_nonzero(merit))]
        needed = np.union1d(np.flatnonzero(worth), parts[best])
        vectors = word_vectors([words.forms[form] for form in example[needed]])
        centre = unit(worth[needed] @ unit(vectors))
        meant = (vectors[np.searchsorted(needed, parts[best])] * inside[best, :, None]).sum(axis=1)
        merit = merit[best] * (0.2 + (unit(meant) @ centre).clip(0)) ** CENTRALITY_POWER
        last = np.append(first[1:], len(rows))
        yield [
            _Phrase(
                frozenset(parts[at].tolist()),
                float(value),
                start[first[at] : last[at]],
                end[first[at] : last[at]],
            )
            for value, at in sorted(zip(merit, best, strict=True), key=lambda pair: -pair[0])
        ]


def _salience(tf: sparse.csr_array, labels: Ints) -> tuple[sparse.csr_array, sparse.csr_array]:
    """For each cluster: how well its key words mark it out, and its documents with each word."""
    weights, held = tf.copy(), tf.sign()
    weights.data = np.log1p(weights.data)
    weights = unit_rows(weights)
    inside = np.flatnonzero(labels >= 0)
    members = tally(labels[inside], inside, (int(labels.max()) + 1, len(labels)))
    totals, coverage, everywhere = members @ weights, members @ held, weights.sum(axis=0)
    for cluster, size in enumerate(members.sum(axis=1)):
        cells = slice(totals.indptr[cluster], totals.indptr[cluster + 1])
        total = totals.data[cells]
        mean = total / size
        rest = (everywhere[totals.indices[cells]] - total).clip(0) / max(len(labels) - size, 1)
        worth: Floats = mean * np.log1p(mean / (rest + 0.02 * mean.max(initial=0)))
        worth[np.argsort(-worth, kind="stable")[KEY_WORDS:]] = 0
        totals.data[cells] = worth
    totals.eliminate_zeros()
    totals.sort_indices()
    return totals, coverage
