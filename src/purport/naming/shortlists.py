"""Rank the candidate phrases of each cluster by how well they set it apart and sum it up."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from purport import wordnet
from purport.arrays import Bools, Floats, Ints, unit
from purport.concepts.analysis import Analysis
from purport.concepts.counts import Occurrences, tally
from purport.concepts.words import Words, keys_of, stems
from purport.encoder import word_vectors
from purport.naming.candidates import find_candidates
from purport.vectors.projection import unit_rows

# The words that stand for a cluster, and the phrases of them that are weighed by meaning too.
KEY_WORDS = 120
SHORTLIST = 60
# Enough for a name that no other cluster has, and for the key concepts.
FINALISTS = 24
# How much a phrase loses for standing in fewer of the cluster's documents than its words do.
SUPPORT_POWER = 0.45
# A use or two shows no habit of speech: this many are discounted, in clusters of these sizes.
CHANCE_USES = (0.7, 1.9)
CHANCE_SIZES = (5, 30)
# A phrase tells more than a word, and reads more like a name.
PHRASE_BONUS = 1.7
# How much a phrase gains for meaning what the key words mean together: "baseball" over "game".
CENTRALITY_POWER = 4.0
# Word vectors this long, or longer, are those of words that tell a subject. "said" has half.
TELLING_LENGTH = 0.9
# Parts of names that are fragments without the rest.
_TITLES = frozenset("mr mrs ms dr inc corp co ltd plc llc".split())


@dataclass(frozen=True)
class Phrase:
    words: frozenset[int]
    merit: float
    """From its counts and its meaning."""
    vector: Floats
    """Its meaning, of length 1, or 0 where the word vectors do not know its words."""
    places: Occurrences


@dataclass(frozen=True)
class Shortlist:
    phrases: list[Phrase]
    """The best first."""
    centre: Floats
    """What the cluster's key words mean together, of length 1."""


def shortlists(analysis: Analysis, labels: Ints, boilerplate: Bools) -> Iterator[Shortlist]:
    """One for each cluster, from label 0 up."""
    words = analysis.words
    keys = keys_of(stems(wordnet.roots(words.forms)))
    stem = np.unique(keys, return_inverse=True)[1]
    word = stem[words.form]
    usable = ~boilerplate & _wordlike(words)[words.form]
    tf = tally(words.document[usable], word[usable], (len(labels), int(stem.max(initial=-1)) + 1))
    salience, coverage = _salience(tf, labels)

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
    meanings = _meanings(words, stem, word[usable])
    sizes = np.bincount(labels[labels >= 0])
    for cluster in range(salience.shape[0]):
        rows = order[bounds[cluster] : bounds[cluster + 1]]
        phrases = _Phrases.of(found.where(rows), candidates.fluency[rows], words, word)
        chance = float(np.interp(sizes[cluster], CHANCE_SIZES, CHANCE_USES))
        yield phrases.ranked(_row(salience, cluster), _row(coverage, cluster), meanings, chance)


@dataclass(frozen=True)
class _Phrases:
    """One cluster's distinct candidates."""

    places: Occurrences
    bounds: Ints
    """Of each phrase's places."""
    parts: Ints
    """A row of words for each phrase, filled up with -1."""
    documents: np.ndarray
    fluency: Floats

    @classmethod
    def of(cls, places: Occurrences, fluency: Floats, words: Words, word: Ints) -> "_Phrases":
        """From places in the order of their keys, then of the text."""
        opens = np.diff(places.key, prepend=~places.key[:1]) != 0
        first, phrase = np.flatnonzero(opens), np.cumsum(opens) - 1
        another = opens | (np.diff(words.document[places.start], prepend=-1) != 0)
        start, end = places.start[first, None], places.end[first, None]
        positions = start + np.arange((end - start).max(initial=1))
        return cls(
            places,
            np.append(first, len(opens)),
            np.where(positions < end, word[np.minimum(positions, end - 1)], -1),
            np.bincount(phrase, another),
            np.bincount(phrase, fluency) / np.bincount(phrase),
        )

    def ranked(self, worth: Floats, coverage: Floats, meanings: Floats, chance: float) -> Shortlist:
        """Each array has an entry for each word, and a last one for -1."""
        parts = self.parts
        support = np.maximum(self.documents - chance, 0.02 * self.documents) / coverage[parts].max(
            axis=1
        )
        shape = support**SUPPORT_POWER * np.sqrt(self.fluency)
        shape *= np.where((parts >= 0).sum(axis=1) > 1, PHRASE_BONUS, 1)
        ordered = np.sort(parts, axis=1)
        shape *= ~((ordered[:, 1:] == ordered[:, :-1]) & (ordered[:, 1:] >= 0)).any(axis=1)
        rough = worth[parts].sum(axis=1) * shape
        best = np.argsort(-rough, kind="stable")[: min(SHORTLIST, np.count_nonzero(rough))]

        needed = np.union1d(np.flatnonzero(worth), parts[best])
        vectors = meanings[needed]
        length = np.linalg.norm(vectors, axis=1)
        worth = worth[needed] * np.where(length > 0, np.minimum(length / TELLING_LENGTH, 1), 1) ** 2
        centre = unit(np.sqrt(worth) @ unit(vectors))
        parts = np.searchsorted(needed, parts[best])
        meant = unit(vectors[parts].sum(axis=1))
        closeness = 0.2 + (meant @ centre).clip(0)
        merit = worth[parts].sum(axis=1) * shape[best] * closeness**CENTRALITY_POWER
        order = np.argsort(-merit, kind="stable")[:FINALISTS]
        phrases = [
            Phrase(
                frozenset(self.parts[phrase].tolist()) - {-1},
                float(merit[at]),
                meant[at],
                self.places.where(slice(self.bounds[phrase], self.bounds[phrase + 1])),
            )
            for at, phrase in zip(order.tolist(), best[order].tolist(), strict=True)
        ]
        return Shortlist(phrases, centre)


def _wordlike(words: Words) -> Bools:
    """The forms that are neither numbers, stray letters nor titles."""
    long = [(len(form) > 1 or not form.isascii()) and form not in _TITLES for form in words.forms]
    return np.array(long, bool) & ~words.numeric


def _meanings(words: Words, stem: Ints, wanted: Ints) -> Floats:
    """The vector of each wanted word as it is most often written. Other rows, and a last, are 0."""
    order = np.lexsort([-np.bincount(words.form, minlength=len(stem)), stem])
    commonest = order[np.unique(stem[order], return_index=True)[1]]
    wanted = np.flatnonzero(np.bincount(wanted))
    vectors = word_vectors([words.forms[form] for form in commonest[wanted].tolist()])
    meanings = np.zeros((len(commonest) + 1, vectors.shape[1]), np.float32)
    meanings[wanted] = vectors
    return meanings


def _row(matrix: sparse.csr_array, row: int) -> np.ndarray:
    """One row in full, then a zero."""
    cells = slice(matrix.indptr[row], matrix.indptr[row + 1])
    return np.bincount(matrix.indices[cells], matrix.data[cells], matrix.shape[1] + 1)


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
        # The floor keeps a word that only this cluster happens to use from scoring without end.
        worth = mean * np.log1p(mean / (rest + 0.02 * mean.max(initial=0)))
        worth[np.argsort(-worth, kind="stable")[KEY_WORDS:]] = 0
        totals.data[cells] = worth
    totals.eliminate_zeros()
    totals.sort_indices()
    return totals, coverage
