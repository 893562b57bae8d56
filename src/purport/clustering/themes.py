"""Themes: parents for related clusters."""

from collections.abc import Sequence

import numpy as np

from purport._runtime.arrays import Floats, Ints, unit

# Fewer clusters than this could not make two themes.
FEWEST_CLUSTERS = 4
# Themes for each square root of the clusters: 4 clusters get 2, 12 get 4, and 80 get 11.
THEMES_PER_ROOT = 1.2


def themes_of(centres: Floats, apart: Sequence[int] | Ints = ()) -> Ints:
    """Each cluster's theme, numbered from 0 by its first cluster, or -1 if it has none.

    The clusters that are `apart` have none.
    """
    found, own = np.full(len(centres), -1), np.setdiff1d(np.arange(len(centres)), apart)
    if len(own) >= FEWEST_CLUSTERS:
        theme = joined(centres[own], round(THEMES_PER_ROOT * len(own) ** 0.5))
        shared = np.bincount(theme) > 1
        found[own] = np.where(shared, np.cumsum(shared) - 1, -1)[theme]
    return found


def joined(centres: Floats, k: int) -> Ints:
    """The clusters in `k` groups, numbered from 0 by their first cluster.

    It is Ward's linkage with every cluster of equal weight, so that themes are of like breadth.
    SciPy's gives the same, but takes longer to import than this takes for hundreds of clusters.
    """
    count, points = len(centres), unit(centres).astype(np.float64)
    cost = np.round(1 - np.einsum("ik,jk->ij", points, points), 9)
    np.fill_diagonal(cost, np.inf)
    theme, sizes, partner = np.arange(count), np.ones(count), cost.argmin(axis=1)
    for _ in range(count - k):
        first = cost[np.arange(count), partner].argmin()
        a, b = sorted((first, partner[first]))
        joined = (sizes[a] + sizes) * cost[a] + (sizes[b] + sizes) * cost[b] - sizes * cost[a, b]
        cost[a] = cost[:, a] = joined / (sizes[a] + sizes[b] + sizes)
        cost[b] = cost[:, b] = np.inf
        sizes[a] += sizes[b]
        theme[theme == b] = a
        stale = (partner == a) | (partner == b) | (np.arange(count) == a)
        partner[stale] = cost[stale].argmin(axis=1)
    return np.unique(theme, return_inverse=True)[1]
