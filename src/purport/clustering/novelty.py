"""New themes: arrivals that fit no cluster and resemble each other.

Each test alone would mislead. Arrivals that are each other's nearest may be a rush on an old
subject, and arrivals far from every centre may be a corner that a broad cluster always had.
"""

import numpy as np

from purport.arrays import Bools, Floats, Ints, unit
from purport.clustering.centres import sums_of
from purport.clustering.graph import cluster_vectors
from purport.clustering.neighbours import best, nearest
from purport.parallel import one_blas_thread

# A theme has this many texts, or more in a larger collection: so many for each square root of
# its texts, up to a bound.
FEWEST, PER_ROOT, ALWAYS_ENOUGH = 5, 0.15, 20
# The arrivals that are searched for themes: no more than the known texts, within these bounds.
LEAST_SAMPLE, MOST_SAMPLE = 300, 4000
NEIGHBOURS = 8
# How far the share of arrivals among a text's neighbours stands above chance, from 0 to 1: the
# least for a text to start a theme, and the least mean for a theme.
STARTING_NOVELTY = 0.3
THEME_NOVELTY = 0.4
# The cosine between two centres from which they are one subject: a theme's and an old cluster's,
# and two themes'.
SAME_AS_OLD = 0.7
SAME_AS_NEW = 0.5
PASSES = 3


def new_themes(vectors: Floats, similarity: Floats, centres: Floats, known: int, seed: int) -> Ints:
    """Each arrival's new theme, numbered from 0 by size, or -1.

    The arrivals are in a random order. `similarity` is each one's to its nearest among the
    `known` texts, and `centres` are the unit centres of those texts' clusters.
    """
    theme = np.full(len(vectors), -1)
    fewest = min(ALWAYS_ENOUGH, max(FEWEST, round(PER_ROOT * known**0.5)))
    if len(vectors) < fewest:
        return theme
    sample = slice(min(MOST_SAMPLE, max(LEAST_SAMPLE, known)))
    with one_blas_thread():
        fit = (vectors @ centres.T).max(axis=1)
        novelty, around = _novelty(vectors[sample], similarity[sample], known)
        starts = np.flatnonzero(around >= STARTING_NOVELTY)
        if len(starts) < fewest:
            return theme
        theme[starts] = cluster_vectors(vectors[starts], None, seed)
        theme = _joined(vectors, theme)
        for _ in range(PASSES):
            theme = _nearest_theme(vectors, theme, fit)
            theme = _only(theme, np.bincount(theme + 1)[1:] >= fewest)
        if theme.max() < 0:
            return theme
        theme = _joined(vectors, theme)
        inside, count = theme[sample] + 1, theme.max() + 2
        mean = np.bincount(inside, novelty, count) / np.bincount(inside, minlength=count).clip(1)
        old = (_true_centres(vectors, theme) @ centres.T).max(axis=1)
        return _only(theme, (mean[1:] >= THEME_NOVELTY) & (old < SAME_AS_OLD))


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
        if likeness[a, b] < SAME_AS_NEW:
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
