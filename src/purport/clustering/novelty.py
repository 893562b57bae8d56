"""New themes: arrivals that fit no cluster and resemble each other.

Each sign alone would mislead. Arrivals that are each other's nearest may be a rush on an old
subject, and arrivals far from every centre may be a corner that a broad cluster always had.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from purport._runtime.arrays import Bools, Floats, Ints, unit
from purport._runtime.parallel import one_blas_thread
from purport.clustering.centres import sums_of
from purport.clustering.graph import cluster_vectors
from purport.clustering.neighbours import best, nearest

# A theme has this many texts, or more in a larger collection: so many for each square root of
# its texts, up to a bound.
FEWEST, PER_ROOT, ALWAYS_ENOUGH = 5, 0.15, 20
# The arrivals that are searched for themes: no more than the known texts, within these bounds.
LEAST_SAMPLE, MOST_SAMPLE = 300, 4000
NEIGHBOURS = 8
# Novelty is how far the share of arrivals among a text's neighbours stands above chance, from 0
# to 1. With this much, averaged with its neighbours', a text may start a theme.
STARTING_NOVELTY = 0.3
# A theme's evidence is its novelty, less its cosine to the nearest old centre, plus its
# remoteness. These weights best parted held-out classes from batches with nothing new.
CENTRE_WEIGHT = 0.5
REMOTENESS_WEIGHT = 1.5
ENOUGH_EVIDENCE = 0.55
# The members whose remoteness is measured, which takes a look-up for each of their neighbours.
MEASURED = 24
# The cosine from which two groups are one subject. Unrelated ones reach 0.4 if both are far from
# everything known.
SAME_THEME = 0.5
# A text this similar to a known one stays with it.
NEAR_COPY = 0.88
PASSES = 3
# Known texts less alike than this are too few or too scattered to measure remoteness by.
LEAST_USUAL = 0.1


@dataclass(frozen=True)
class Known:
    """The texts that were there before."""

    count: int
    centres: Floats
    """Of their clusters, at length 1."""
    nearest: Callable[[Ints], Floats]
    """For some of them, each one's similarity to its nearest others, the nearest first."""


def new_themes(
    vectors: Floats, neighbours: Ints, similarity: Floats, known: Known, seed: int
) -> Ints:
    """Each arrival's new theme, numbered from 0 by size, or -1.

    The arrivals are in a random order. `neighbours` are each one's nearest known texts.
    """
    theme = np.full(len(vectors), -1)
    fewest = min(ALWAYS_ENOUGH, max(FEWEST, round(PER_ROOT * known.count**0.5)))
    if len(vectors) < fewest:
        return theme
    sample = slice(min(MOST_SAMPLE, max(LEAST_SAMPLE, known.count)))
    with one_blas_thread():
        novelty, around = _novelty(vectors[sample], similarity[sample], known.count)
        starts = np.flatnonzero(around >= STARTING_NOVELTY)
        if len(starts) < fewest:
            return theme
        fit = np.where(similarity[:, 0] < NEAR_COPY, (vectors @ known.centres.T).max(axis=1), 2)

        def settled(theme: Ints) -> Ints:
            for _ in range(PASSES):
                theme = _nearest_theme(vectors, theme, fit)
                theme = _only(theme, np.bincount(theme + 1)[1:] >= fewest)
            return theme

        theme[starts] = cluster_vectors(vectors[starts], None, seed)
        theme = _joined(vectors, settled(_joined(vectors, theme)))
        passed = np.zeros(theme.max() + 1, bool)
        for number, centre in enumerate(_true_centres(vectors, theme)):
            if len(members := np.flatnonzero(theme[sample] == number)):
                some = members[:MEASURED]
                remoteness = _remoteness(neighbours[some], similarity[some], known)
                evidence = novelty[members].mean() + REMOTENESS_WEIGHT * remoteness
                evidence -= CENTRE_WEIGHT * (known.centres @ centre).max()
                passed[number] = evidence >= ENOUGH_EVIDENCE
        return settled(_only(theme, passed))


def _remoteness(neighbours: Ints, similarity: Floats, known: Known) -> float:
    """How much less alike arrivals and their known neighbours are than those and theirs.

    Like the local outlier factor, it does not depend on how many arrive.
    """
    count = min(NEIGHBOURS, known.count - 1)
    found = neighbours[:, :count] >= 0
    numbers, place = np.unique(neighbours[:, :count][found], return_inverse=True)
    if not len(numbers):
        return 0.0
    usual = known.nearest(numbers)[place, :count].clip(0).mean()
    return float(1 - similarity[:, :count][found].mean() / usual) if usual > LEAST_USUAL else 0.0


def _novelty(vectors: Floats, similarity: Floats, known: int) -> tuple[Floats, Floats]:
    """Each arrival's novelty, and the same averaged with that of its neighbours."""
    count = min(NEIGHBOURS, len(vectors) - 1)
    shape = (len(vectors),) * 2
    others, close = nearest(lambda rows: vectors[rows] @ vectors.T, shape, count + 1)
    # Known texts come first, so that they win ties.
    columns = best(np.hstack([similarity, close[:, 1:]]), count)[0] - similarity.shape[1]
    chance = len(vectors) / (len(vectors) + known)
    novelty = ((columns >= 0).mean(axis=1) - chance) / (1 - chance)
    theirs = novelty[np.take_along_axis(others, columns.clip(0) + 1, axis=1)] * (columns >= 0)
    return novelty, (novelty + theirs.sum(axis=1)) / (count + 1)


def _sums(vectors: Floats, theme: Ints) -> tuple[Floats, Ints]:
    return sums_of(vectors, theme + 1)[1:], np.bincount(theme + 1)[1:]


def _true_centres(vectors: Floats, theme: Ints) -> Floats:
    """Each theme's mean over its length without the chance part, which is large in a small one."""
    sums, sizes = _sums(vectors, theme)
    pairs = ((sums**2).sum(axis=1) - sizes) / (sizes * (sizes - 1)).clip(1)
    return sums / (sizes * np.sqrt(pairs.clip(1e-3)))[:, None]


def _joined(vectors: Floats, theme: Ints) -> Ints:
    """The themes, with those of one subject made one."""
    while theme.max() > 0:
        centres = _true_centres(vectors, theme)
        likeness = np.triu(centres @ centres.T, 1)
        a, b = np.unravel_index(likeness.argmax(), likeness.shape)
        if likeness[a, b] < SAME_THEME:
            break
        theme = np.where(theme == b, a, theme - (theme > b))
    return theme


def _nearest_theme(vectors: Floats, theme: Ints, fit: Floats) -> Ints:
    """Each arrival's nearest theme, not counting itself, if no old centre is nearer."""
    if theme.max() < 0:
        return theme
    sums, _ = _sums(vectors, theme)
    scores = vectors @ unit(sums).T
    own = np.flatnonzero(theme >= 0)
    scores[own, theme[own]] = (vectors[own] * unit(sums[theme[own]] - vectors[own])).sum(axis=1)
    return np.where(scores.max(axis=1) > fit, scores.argmax(axis=1), -1)


def _only(theme: Ints, kept: Bools) -> Ints:
    """The kept themes, numbered anew from the largest."""
    sizes = np.bincount(theme + 1, minlength=len(kept) + 1)[1:] * kept
    rank = np.argsort(np.argsort(-sizes, kind="stable"))
    return np.append(np.where(sizes > 0, rank, -1), -1)[theme]
