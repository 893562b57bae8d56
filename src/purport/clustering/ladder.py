"""Clusterings of every size, from many small clusters down to few, and the choice among them."""

from collections.abc import Iterable, Iterator

import numpy as np

from purport.arrays import Floats, Ints, unit
from purport.clustering.centres import sums_of
from purport.parallel import thread_map

# The clusters that the ladder starts from. With this many, the random start leaves no mark.
TOP_RUNG = 400
# The share of the clusters merged at each rung, and the passes that tidy it.
MERGED_SHARE = 0.08
TIDY_PASSES = 3
LAST_PASSES = 30
# The silhouette rises with k until the themes are found, and then creeps on as they split into
# stories. So k has a price, PRICE * (ln k + CHEAPEST_K / k), which is least at CHEAPEST_K: two or
# three clusters are seldom what anyone wants, and any cut into so few scores well.
PRICE = 0.065
CHEAPEST_K = 3.5
# Those are for this many documents. Among fewer, small themes score less and so cost less. Among
# more, a reader expects more themes, and the cheapest k rises.
USUAL_DOCUMENTS = 3000
MOST_CHOSEN = 250


def rungs(points: Floats, fewest: int, seed: int) -> Iterator[Ints]:
    """Ever coarser clusterings of unit vectors, the last with exactly `fewest` clusters.

    Each merges the pairs that cost least by Ward's measure, then moves points to their nearest
    centre. That finds better clusters than k-means from a random start, and the same each time.
    """
    count = min(len(points), max(min(TOP_RUNG, len(points) // 4), 60, 2 * fewest))
    starts = np.random.default_rng(seed).choice(len(points), count, replace=False)
    labels = (points @ points[starts].T).argmax(axis=1)
    labels[starts] = np.arange(count)
    while True:
        labels = tidy(points, labels, TIDY_PASSES)
        yield labels
        if count == fewest:
            return
        labels = _merge(points, labels, min(count - fewest, max(1, int(MERGED_SHARE * count))))
        count = int(labels.max()) + 1


def tidy(points: Floats, labels: Ints, passes: int = LAST_PASSES) -> Ints:
    """Move points to their nearest centre, as k-means does, but leave no cluster empty."""
    for _ in range(passes):
        before, labels = labels, moved(labels, points @ unit(sums_of(points, labels)).T)
        if (before == labels).all():
            break
    return labels


def moved(labels: Ints, scores: Floats) -> Ints:
    """Each point's best-scoring cluster. A cluster that this would empty keeps its points."""
    best = scores.argmax(axis=1)
    while not (filled := np.bincount(best, minlength=scores.shape[1]) > 0).all():
        best = np.where(filled[labels], best, labels)
    return best


def choose(points: Floats, clusterings: Iterable[Ints]) -> Ints:
    """The clustering whose clusters stand most clearly apart, for their number."""
    most = min(MOST_CHOSEN, max(2, len(points) // 3))
    candidates = [labels for labels in clusterings if labels.max() < most]
    size = len(points) / USUAL_DOCUMENTS
    price, cheapest = PRICE * min(size, 1) ** 0.3, CHEAPEST_K * max(size, 1) ** 0.5

    def merit(labels: Ints) -> float:
        k = labels.max() + 1
        return _silhouette(points, labels) - price * (np.log(k) + cheapest / k)

    return candidates[int(np.argmax(thread_map(merit, candidates)))]


def _silhouette(points: Floats, labels: Ints) -> float:
    sizes = np.bincount(labels)
    rows = np.arange(len(points))
    total = points @ sums_of(points, labels).T
    distance = 1 - total / sizes
    own = 1 - (total[rows, labels] - 1) / np.maximum(sizes[labels] - 1, 1)
    distance[rows, labels] = np.inf
    other = distance.min(axis=1)
    silhouette = (other - own) / np.maximum(np.maximum(own, other), 1e-6) * (sizes[labels] > 1)
    return float(silhouette.mean())


def _merge(points: Floats, labels: Ints, merges: int) -> Ints:
    """Join up to this many pairs of clusters, each of which is the other's cheapest partner."""
    sizes = np.bincount(labels)
    means = sums_of(points, labels).astype(np.float64) / sizes[:, None]
    products = means @ means.T
    squares = products.diagonal()
    cost = (squares[:, None] + squares - 2 * products) / (1 / sizes[:, None] + 1 / sizes)
    cost = np.maximum(cost, cost.T)
    np.fill_diagonal(cost, np.inf)
    cluster, partner = np.arange(len(sizes)), cost.argmin(axis=1)
    mutual = np.flatnonzero((partner[partner] == cluster) & (cluster < partner))
    cheapest = mutual[np.argsort(cost[mutual, partner[mutual]], kind="stable")[:merges]]
    cluster[partner[cheapest]] = cheapest
    return np.unique(cluster, return_inverse=True)[1][labels]
