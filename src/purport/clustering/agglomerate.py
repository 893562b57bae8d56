"""Agglomerative clustering: levels of every size, from many small clusters down to few."""

from collections.abc import Callable, Iterator

import numpy as np

from purport._runtime.arrays import Floats, Ints, unit
from purport._runtime.parallel import blocks, thread_map
from purport.clustering.centres import BLOCK_VECTORS, sums_of

# The clusters of the finest level. With this many, the random start leaves no mark.
FINEST_LEVEL = 400
# The share of the clusters merged at each level, and the k-means passes that follow.
MERGED_SHARE = 0.08
LLOYD_PASSES = 3
# Among more clusters than this, twice the share is merged, and one pass follows.
MANY_CLUSTERS = 100
LAST_PASSES = 30
# Ward's measure has the sizes to the power 1, which favours clusters of one size a little too much.
SIZE_POWER = 0.9


def levels(
    points_for: Callable[[int], Floats], total: int, fewest: int, seed: int
) -> Iterator[Ints]:
    """Ever coarser clusterings of `total` points, the last with exactly `fewest` clusters.

    Each merges the pairs that cost least by Ward's measure, then moves points to their nearest
    centre. That finds better clusters than k-means from a random start, and the same each time.
    `points_for` gives the unit vectors in which to look for a number of clusters.
    """
    count = min(total, max(min(FINEST_LEVEL, total // 4), 60, 2 * fewest))
    starts = np.random.default_rng(seed).choice(total, count, replace=False)
    points = points_for(count)
    labels = _nearest(points, points[starts])
    labels[starts] = np.arange(count)
    while True:
        points = points_for(count)
        labels = lloyd(points, labels, 1 if count > MANY_CLUSTERS else LLOYD_PASSES)
        yield labels
        if count == fewest:
            return
        labels = _merge(points, labels, fewest)
        count = int(labels.max()) + 1


def merge_down(points: Floats, labels: Ints, k: int) -> Ints:
    """Merge whole clusters by Ward's measure until `k` are left, numbered anew from 0."""
    labels = np.unique(labels, return_inverse=True)[1]
    while labels.max() >= k:
        labels = _merge(points, labels, k)
    return labels


def lloyd(points: Floats, labels: Ints, passes: int = LAST_PASSES) -> Ints:
    """Move points to their nearest centre (Lloyd's iteration), but leave no cluster empty."""
    for _ in range(passes):
        before, labels = labels, _filled(labels, _nearest(points, unit(sums_of(points, labels))))
        if (before == labels).all():
            break
    return labels


def moved(labels: Ints, scores: Floats) -> Ints:
    """Each point's best-scoring cluster. A cluster that this would empty keeps its points."""
    return _filled(labels, scores.argmax(axis=1))


def _nearest(points: Floats, centres: Floats) -> Ints:
    parts = blocks(points.shape[0], BLOCK_VECTORS)
    return np.hstack(thread_map(lambda rows: (points[rows] @ centres.T).argmax(axis=1), parts))


def _filled(labels: Ints, best: Ints) -> Ints:
    while not (filled := np.bincount(best, minlength=labels.max() + 1) > 0).all():
        best = np.where(filled[labels], best, labels)
    return best


def _merge(points: Floats, labels: Ints, fewest: int) -> Ints:
    """One level's merges: pairs of clusters, each of which is the other's cheapest partner."""
    sizes = np.bincount(labels)
    share = MERGED_SHARE * (2 if len(sizes) > MANY_CLUSTERS else 1)
    merges = min(len(sizes) - fewest, max(1, int(share * len(sizes))))
    means = sums_of(points, labels).astype(np.float64) / sizes[:, None]
    products = means @ means.T
    squares = products.diagonal()
    cost = squares[:, None] + squares - 2 * products
    cost /= (1 / sizes[:, None] + 1 / sizes) ** SIZE_POWER
    cost = np.maximum(cost, cost.T)
    np.fill_diagonal(cost, np.inf)
    cluster, partner = np.arange(len(sizes)), cost.argmin(axis=1)
    mutual = np.flatnonzero((partner[partner] == cluster) & (cluster < partner))
    cheapest = mutual[np.argsort(cost[mutual, partner[mutual]], kind="stable")[:merges]]
    cluster[partner[cheapest]] = cheapest
    return np.unique(cluster, return_inverse=True)[1][labels]
