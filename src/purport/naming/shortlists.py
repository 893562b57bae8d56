"""Score each cluster's best phrases as its name, alone and in pairs."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from purport._runtime.arrays import Bools, Floats, Ints
from purport.naming.candidates import Candidates
from purport.naming.keywords import SAMPLE, KeyWords, best_of_each

# Enough for a name that no other cluster has, and for the key concepts.
SHORTLIST = 25
MOST_WORDS = 4

# A name scores the cosine of its word vectors to all the key words' ("baseball" over "game"),
# plus these much of its words' worth, and of the share of the documents that hold one of them.
# Scores are level for some way around each weight here.
WORTH = 0.55
COVERAGE = 0.35
# Each phrase adds these much of three logarithms, none above 0: of how well it reads, of how much
# its lightest word tells ("said profits"), and of its share of the documents with its words.
FLUENCY = 0.045
LIGHTNESS = 0.04
SUPPORT = 0.02
# What a second phrase loses, a lone word, and a lone word that all clusters use ("card").
SECOND_PHRASE = 0.05
LONE_WORD = 0.07
VAGUE_WORD = 0.35
# Vagueness sets in late: a word that is half this cluster's hardly loses.
VAGUE_POWER = 4
# A word with more of its weight outside the cluster than this covers no document.
MOST_SHARED = 0.7

# A use or two shows no habit of speech: this many are discounted, in clusters of these sizes.
CHANCE_USES = (0.7, 1.9)
CHANCE_SIZES = (3, 30)
LEAST_HABIT = 0.05
# The key words count nearly alike toward the meaning, or it would be the first few words' alone.
MEANING_POWER = 0.4
# Two words say the same if their vectors have this cosine, or their stems share this long a start.
SAME_MEANING = 0.65
SAME_LETTERS = 5


@dataclass(frozen=True)
class Shortlist:
    phrases: Ints
    """Candidates, the best first."""
    scores: Floats
    """Of each phrase alone (on the diagonal), and of each two together: -inf if they do not go."""


def shortlists(keys: KeyWords, found: Candidates, sizes: Ints) -> Iterator[Shortlist]:
    """One for each cluster, from label 0 up, given how many documents each has."""
    cluster = keys.cluster[found.parts[:, 0]]
    worth = WORTH * np.append(keys.worth, 0)[found.parts].sum(axis=1)
    style = _style(keys, found, sizes[cluster])
    best = best_of_each(cluster, worth + style, SHORTLIST)
    parts, length, worth, style = found.parts[best], found.length[best], worth[best], style[best]
    holders = np.append(keys.holders * (keys.shared <= MOST_SHARED), np.uint64(0))
    holders = np.bitwise_or.reduce(holders[parts], axis=1)
    starts = np.unique(np.array(keys.stem, f"U{SAME_LETTERS}"), return_inverse=True)[1]

    labels = np.arange(len(sizes) + 1)
    rows, bounds = np.searchsorted(keys.cluster, labels), np.searchsorted(cluster[best], labels)
    for label, size in enumerate(sizes.tolist()):
        own, at = slice(rows[label], rows[label + 1]), slice(bounds[label], bounds[label + 1])
        holds = np.zeros((at.stop - at.start, own.stop - own.start + 1), np.float32)
        holds[np.arange(len(holds))[:, None], np.maximum(parts[at] - own.start, -1)] = 1
        holds = holds[:, :-1]
        scores, synonyms = _closeness(keys.vectors[keys.meaning[own]], keys.worth[own], holds)
        scores += COVERAGE / min(size, SAMPLE) * np.bitwise_count(holders[at, None] | holders[at])
        alone = scores.diagonal() + worth[at] / np.sqrt(length[at]) + style[at]

        words = _both(length[at])
        scores += _both(worth[at]) / np.sqrt(words) + _both(style[at]) - SECOND_PHRASE
        repeats = holds @ (synonyms | (starts[own, None] == starts[own])) @ holds.T > 0
        scores[repeats | (words > MOST_WORDS)] = -np.inf
        np.fill_diagonal(scores, alone)
        order = np.argsort(-alone, kind="stable")
        yield Shortlist(best[at][order], scores[order[:, None], order])


def _style(keys: KeyWords, found: Candidates, size: Ints) -> Floats:
    """What each phrase loses for how it reads, given the size of its cluster."""
    parts = found.parts
    habit = 1 - np.interp(size, CHANCE_SIZES, CHANCE_USES) / found.documents
    return (
        FLUENCY * np.log(found.fluency * habit.clip(LEAST_HABIT))
        + LIGHTNESS * np.log(np.append(keys.telling, 1)[parts].min(axis=1))
        + SUPPORT * np.log(found.documents / np.append(keys.documents, 0)[parts].max(axis=1))
        - (found.length == 1) * (LONE_WORD + VAGUE_WORD * keys.shared[parts[:, 0]] ** VAGUE_POWER)
    )


def _closeness(vectors: Floats, worth: Floats, holds: Floats) -> tuple[Floats, Bools]:
    """Each two phrases' cosine to the key words' meaning, and which key words are synonyms.

    `holds` has a row for each phrase and a column for each key word.
    """
    products = vectors @ vectors.T
    lengths = np.sqrt(products.diagonal()) + 1e-9
    weights = (worth**MEANING_POWER / lengths).astype(np.float32)
    toward = products @ weights
    toward /= np.sqrt(weights @ toward) + 1e-9
    pairs = holds @ products @ holds.T
    norms = np.sqrt(np.maximum(_both(pairs.diagonal()) + 2 * pairs, 1e-9))
    return _both(holds @ toward) / norms, products >= SAME_MEANING * lengths * lengths[:, None]


def _both(values: np.ndarray) -> np.ndarray:
    """The sum of each two."""
    return values[:, None] + values
