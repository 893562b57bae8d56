"""Score each cluster's best phrases as its name, alone and two or three together."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy import sparse

from purport._runtime.arrays import Bools, Floats, Ints, unit
from purport.naming.candidates import BARE_VERB, NARRATIVE, Candidates
from purport.naming.keywords import PHRASE_SHARE, SAMPLE, Keywords, best_of_each

# Enough phrases for a name that no other cluster has, and for the key concepts.
SHORTLIST = 24
# The best of them are also tried in threes.
IN_THREES = 12
MOST_WORDS = 4
# Each word of a name is in this share of the cluster's documents, if any word is.
WORD_SHARE = 0.1
# What a name loses if a word of it is rarer, or if a phrase of it is: more than any other fault
# but a misleading one.
RARE_WORD = 1.0
RARE_PHRASE = 0.5

# A name scores the cosine of its word vectors to all the keywords' ("baseball" over "game"),
# plus these much of its words' salience, of the share of the documents that hold one of them,
# and of the share that make its claim. Scores are level for some way around each weight here.
SALIENCE = 0.55
COVERAGE = 0.35
CLAIM = 0.4
CONTRAST = 0.0
LENGTH = 0.1
# Each phrase adds these much of three logarithms, none above 0: of how well it reads, of its least
# informative word ("said profits"), and of its share of the documents with its words.
FLUENCY = 0.045
LIGHTNESS = 0.04
COHESION = 0.02
# What each further phrase loses, a lone word, and a lone word that all clusters use ("card").
FURTHER_PHRASE = 0.05
LONE_WORD = 0.07
VAGUE_WORD = 0.35
# Vagueness sets in late: a word that is half this cluster's hardly loses.
VAGUE_POWER = 4
# A word with more of its weight outside the cluster than this covers no document.
MOST_OUTSIDE = 0.7
# The keywords count nearly alike toward the centroid, or it would be the first few words' alone.
CENTROID_POWER = 0.4
# Two words say the same if their vectors have this cosine, or their stems share this long a start.
SAME_MEANING = 0.65
SAME_LETTERS = 5


def _combinations() -> Ints:
    """A row of places in a shortlist for each possible name, filled up with -1."""
    sizes = ((SHORTLIST, 1), (SHORTLIST, 2), (IN_THREES, 3))
    return np.array(
        [(*each, -1, -1)[:3] for among, size in sizes for each in combinations(range(among), size)]
    )


_NAMES = _combinations()


@dataclass(frozen=True)
class Shortlist:
    phrases: Ints
    """Candidates, the best first."""
    concepts: Bools
    """Which of them can be key concepts: enough documents write them, and they read well."""
    names: Ints
    """The best first: a row of places in `phrases` for each, filled up with -1."""


def fewest_documents(sizes: Floats) -> Floats:
    """How many documents must write a phrase, in clusters of these sizes."""
    return np.maximum(PHRASE_SHARE * sizes, np.minimum(sizes, 2))


def shortlists(keys: Keywords, found: Candidates, sizes: Floats) -> Iterator[Shortlist]:
    """One for each cluster, from label 0 up, given how many documents each has."""
    cluster = keys.cluster[found.parts[:, 0]]
    size = sizes[cluster]
    salience = SALIENCE * np.append(keys.salience, 0)[found.parts].sum(axis=1)
    rarest = np.append(keys.documents, np.inf)[found.parts].min(axis=1)
    frequent = found.documents >= fewest_documents(size)
    rarity = RARE_PHRASE * ~frequent + RARE_WORD * (1 - rarest / (WORD_SHARE * size)).clip(0) ** 0.1
    concept = frequent & (found.fluency > np.where(found.length > 1, 2 * NARRATIVE, BARE_VERB))
    style = _style(keys, found) + CLAIM * found.claim * found.documents / size
    best = best_of_each(cluster, salience + style - rarity, SHORTLIST)
    covering = np.append(keys.postings * (keys.outside <= MOST_OUTSIDE), np.uint64(0))
    postings = np.bitwise_or.reduce(covering[found.parts[best]], axis=1)
    columns = np.stack([found.length, found.denied, salience, style, rarity])[:, best]
    starts = np.unique(np.array(keys.stem, f"U{SAME_LETTERS}"), return_inverse=True)[1]

    labels = np.arange(len(sizes) + 1)
    rows, bounds = np.searchsorted(keys.cluster, labels), np.searchsorted(cluster[best], labels)
    weights = keys.salience**CENTROID_POWER / (np.linalg.norm(keys.vectors, axis=1) + 1e-9)
    member = sparse.csr_array(
        (weights.astype(np.float32), np.arange(len(weights)), rows), (len(sizes), len(weights))
    )
    centroids = unit(member @ keys.vectors)
    for label, sample in enumerate(np.minimum(sizes, SAMPLE).tolist()):
        own, at = slice(rows[label], rows[label + 1]), slice(bounds[label], bounds[label + 1])
        phrases = best[at]
        holds = np.zeros((len(phrases) + 1, own.stop - own.start + 1), np.float32)
        holds[
            np.arange(len(phrases))[:, None], np.maximum(found.parts[phrases] - own.start, -1)
        ] = 1
        holds = holds[:, :-1]
        vectors = holds @ keys.vectors[own]
        products = vectors @ vectors.T
        directions = unit(keys.vectors[own])
        synonyms = directions @ directions.T >= SAME_MEANING
        nearest = np.argsort(-(centroids @ centroids[label]))
        toward = vectors @ centroids[[label, *nearest[nearest != label][:8]]].T
        repeats = holds @ (synonyms | (starts[own, None] == starts[own])) @ holds.T > 0

        # Each array has a last entry of zeros, which the filling of -1 picks.
        a, b, c = names = _NAMES[_NAMES.max(axis=1) < len(phrases)].T
        each = np.hstack([columns[:, at], np.zeros((len(columns), 1))])[:, names]
        words, denials, weight, reading = each[:-1].sum(axis=1)
        squares = products.diagonal()[names].sum(axis=0)
        squares += 2 * (products[a, b] + products[a, c] + products[b, c])
        covered = np.bitwise_or.reduce(np.append(postings[at], np.uint64(0))[names], axis=0)
        cosines = toward[names].sum(axis=0) / np.sqrt(np.maximum(squares, 1e-9))[:, None]
        scores = (
            cosines[:, 0]
            - CONTRAST * cosines[:, 1:].max(axis=1, initial=0)
            + LENGTH * np.log(words)
            + COVERAGE / sample * np.bitwise_count(covered)
            + weight / np.sqrt(words)
            + reading
            - FURTHER_PHRASE * (names[1:] >= 0).sum(axis=0)
            - each[-1].max(axis=0)
        )
        alone = np.argsort(-(scores + each[-1, 0])[: len(phrases)], kind="stable")
        valid = ~(repeats[a, b] | repeats[a, c] | repeats[b, c]) & (words + denials <= MOST_WORDS)
        ranked = np.flatnonzero(valid)[np.argsort(-scores[valid], kind="stable")]
        place = np.append(np.argsort(alone), -1)
        yield Shortlist(phrases[alone], concept[phrases[alone]], place[names.T[ranked]])


def _style(keys: Keywords, found: Candidates) -> Floats:
    """What each phrase loses for how it reads."""
    parts = found.parts
    lone = (found.length == 1) & ~found.denied
    return (
        FLUENCY * np.log(found.fluency)
        + LIGHTNESS * np.log(np.append(keys.informativeness, 1)[parts].min(axis=1))
        + COHESION * np.log(found.documents / np.append(keys.documents, 0)[parts].max(axis=1))
        - lone * (LONE_WORD + VAGUE_WORD * keys.outside[parts[:, 0]] ** VAGUE_POWER)
    )
