"""Score each cluster's best phrases as its name, alone and two or three together."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy import sparse

from purport._runtime.arrays import Bools, Floats, Ints, Keys, unit
from purport._runtime.parallel import blocks
from purport.naming.candidates import BARE_VERB, NARRATIVE, Candidates
from purport.naming.keywords import SAMPLE, Keywords, best_of_each, fewest_documents

# Enough phrases for a name that no other cluster has, and for the key concepts.
SHORTLIST = 24
# The best of them are also tried in twos and threes.
IN_TWOS, IN_THREES = 16, 9
# Clusters scored at a time, which bounds the memory.
BLOCK = 64
MOST_WORDS = 4
# Each word of a name should be in this share of the cluster's documents.
WORD_SHARE = 0.1
# In other languages, a word's uses are spread over more stems and compounds.
FOREIGN_WORD_SHARE = 0.05
# What a name loses, at least, if a word of it is rarer; and if too few documents write a phrase of
# it. Only a name that is vague and reads badly, or is misleading, loses as much.
RARE_WORD = 0.4
RARE_PHRASE = 0.3

# A name scores the cosine of its word vectors to the keywords' centroid ("baseball" over "game"),
# plus these much of its words' salience, of the share of the documents that hold one of them, of
# the logarithm of its length, and of the share of the documents that make its claim. Scores are
# level for some way around each weight here.
SALIENCE = 0.65
COVERAGE = 0.45
LENGTH = 0.16
CLAIM = 0.4
# Each phrase adds these much of three logarithms, none above 0: of how well it reads, of its least
# informative word ("said profits"), and of its share of the documents with its words.
FLUENCY = 0.04
LIGHTNESS = 0.08
COHESION = 0.025
# What each further phrase loses, and a lone word that all clusters use ("card").
FURTHER_PHRASE = 0.07
VAGUE_WORD = 0.3
# Vagueness sets in late: a word that is half this cluster's hardly loses.
VAGUE_POWER = 4
# A word with more of its weight outside the cluster than this covers no document.
MOST_OUTSIDE = 0.7
# The keywords count nearly alike toward the centroid, or it would be the first few words' alone.
CENTROID_POWER = 0.4
# Two words say the same if their vectors have this cosine, or their stems share this long a start.
SAME_MEANING = 0.7
SAME_LETTERS = 4


def _combinations() -> Ints:
    """A row of places in a shortlist for each possible name, filled up with -1."""
    sizes = ((SHORTLIST, 1), (IN_TWOS, 2), (IN_THREES, 3))
    return np.array(
        [(*each, -1, -1)[:3] for among, size in sizes for each in combinations(range(among), size)]
    )


_NAMES = _combinations()


@dataclass(frozen=True)
class Shortlist:
    names: Ints
    """The best first: a row of candidates for each, filled up with -1."""
    concepts: Ints
    """The candidates that enough documents write and that read well, the best first."""


@dataclass(frozen=True)
class Phrases:
    """What each candidate brings to a name. A last row, which -1 picks, brings nothing."""

    parts: Ints
    length: Ints
    words: Ints
    """Its keywords, and its negator."""
    salience: Floats
    style: Floats
    claim: Floats
    rarity: Floats
    postings: Keys
    concept: Bools
    dependent: Bools
    """A lone verb or adjective, which reads as a part of the phrase beside it."""


def shortlists(
    keys: Keywords, found: Candidates, sizes: Floats, word_share: float
) -> Iterator[Shortlist]:
    """One for each cluster, from label 0 up, given how many documents each has."""
    phrases = _phrases(keys, found, sizes, word_share)
    cluster = keys.cluster[found.parts[:, 0]]
    best = best_of_each(
        cluster, (phrases.salience + phrases.style + phrases.claim - phrases.rarity)[:-1], SHORTLIST
    )
    table = np.full((len(sizes), SHORTLIST + 1), -1)
    table[cluster[best], np.arange(len(best)) - np.searchsorted(cluster[best], cluster[best])] = (
        best
    )

    vectors = np.vstack([keys.vectors, np.zeros(keys.vectors.shape[1], np.float32)])
    starts = np.unique(np.array(keys.stem, f"U{SAME_LETTERS}"), return_inverse=True)[1]
    directions = unit(vectors)
    weights = (keys.salience**CENTROID_POWER).astype(np.float32)
    rows = np.searchsorted(keys.cluster, np.arange(len(sizes) + 1))
    members = sparse.csr_array((weights, np.arange(len(weights)), rows), (len(sizes), len(weights)))
    centroids = unit(members @ directions[:-1])
    scores = _merits(phrases, table, sizes)
    for block in blocks(len(sizes), BLOCK):
        parts = phrases.parts[table[block]]
        paired = parts[:, :IN_TWOS]
        scores[block] += _cosines(vectors[np.moveaxis(parts, 2, 0)].sum(axis=0), centroids[block])
        scores[block][_repeats(directions[paired], np.append(starts, [-1])[paired])] = -np.inf
    alone = scores[:, :SHORTLIST] + phrases.rarity[table[:, :-1]]
    for row, score, single in zip(table, scores, alone, strict=True):
        ranked = np.argsort(-score, kind="stable")[: np.count_nonzero(score > -np.inf)]
        concepts = row[np.argsort(-single, kind="stable")]
        yield Shortlist(row[_NAMES[ranked]], concepts[phrases.concept[concepts]])


def _phrases(keys: Keywords, found: Candidates, sizes: Floats, word_share: float) -> Phrases:
    parts, size = found.parts, sizes[keys.cluster[found.parts[:, 0]]]
    rarest = np.append(keys.documents, [np.inf])[parts].min(axis=1)
    frequent = found.documents >= fewest_documents(size)
    # A word just short of the share is better than one far short.
    shortfall = 1 - rarest / (word_share * size)
    covering = np.append(keys.postings * (keys.outside <= MOST_OUTSIDE), np.uint64(0))
    columns = (
        found.length,
        found.length + found.denied,
        SALIENCE * np.append(keys.salience, [0])[parts].sum(axis=1),
        _style(keys, found),
        CLAIM * found.claims / size,
        RARE_PHRASE * ~frequent + RARE_WORD * (1 + shortfall) * (shortfall > 1e-9),
        np.bitwise_or.reduce(covering[parts], axis=1),
        frequent & (found.fluency > np.where(found.length > 1, 2 * NARRATIVE, BARE_VERB)),
        found.bare,
    )
    filled = (np.append(each, np.zeros(1, each.dtype)) for each in columns)
    return Phrases(np.vstack([parts, np.full(parts.shape[1], -1)]), *filled)


def _cosines(vectors: Floats, centroids: Floats) -> Floats:
    """Of each cluster's names to its centroid, given the vectors of its shortlist."""
    a, b, c = _NAMES.T
    products = vectors @ vectors.swapaxes(1, 2)
    squares = products[:, a, a] + products[:, b, b] + products[:, c, c]
    squares += 2 * (products[:, a, b] + products[:, a, c] + products[:, b, c])
    toward = np.einsum("kpd,kd->kp", vectors, centroids)
    return (toward[:, a] + toward[:, b] + toward[:, c]) / np.sqrt(np.maximum(squares, 1e-9))


def _merits(phrases: Phrases, listed: Ints, sizes: Floats) -> Floats:
    """The rest of the score of each cluster's names: -inf for one that is too long, or absent."""
    names = listed[:, _NAMES.T]
    count = (_NAMES >= 0).sum(axis=1)
    keywords, rarity = phrases.length[names].sum(axis=1).clip(1), phrases.rarity[names].max(axis=1)
    words = phrases.words[names].sum(axis=1)
    covered = np.bitwise_count(np.bitwise_or.reduce(phrases.postings[names], axis=1))
    merits = (
        COVERAGE * covered / sizes.clip(1, SAMPLE)[:, None]
        + phrases.salience[names].sum(axis=1) / np.sqrt(keywords)
        + phrases.style[names].sum(axis=1)
        + LENGTH * np.log(words.clip(1)) * (rarity == 0)
        + phrases.claim[names[:, 0]] * (count == 1)
        - FURTHER_PHRASE * (count - 1)
        - rarity
    )
    possible = ((names >= 0).sum(axis=1) == count) & (words <= MOST_WORDS)
    possible &= (count == 1) | ~phrases.dependent[names].any(axis=1)
    return np.where(possible, merits, -np.inf)


def _repeats(directions: Floats, starts: Ints) -> Bools:
    """Which names say a thing twice. The arguments have a row for each word of each phrase."""
    clusters, phrases, words = starts.shape
    directions = directions.reshape(clusters, phrases * words, -1)
    flat = starts.reshape(clusters, -1, 1)
    same = directions @ directions.swapaxes(1, 2) >= SAME_MEANING
    same |= (flat == flat.swapaxes(1, 2)) & (flat >= 0)
    pairs = np.zeros((clusters, SHORTLIST + 1, SHORTLIST + 1), bool)
    pairs[:, :phrases, :phrases] = same.reshape(clusters, phrases, words, phrases, words).any(
        axis=(2, 4)
    )
    a, b, c = _NAMES.T
    return pairs[:, a, b] | pairs[:, a, c] | pairs[:, b, c]


def _style(keys: Keywords, found: Candidates) -> Floats:
    """What each phrase loses for how it reads."""
    parts = found.parts
    lone = (found.length == 1) & ~found.denied
    return (
        FLUENCY * np.log(found.fluency)
        + LIGHTNESS * np.log(np.append(keys.informativeness, [1])[parts].min(axis=1))
        + COHESION * np.log(found.documents / np.append(keys.documents, [0])[parts].max(axis=1))
        - lone * VAGUE_WORD * keys.outside[parts[:, 0]] ** VAGUE_POWER
    )
