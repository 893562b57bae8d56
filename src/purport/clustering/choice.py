"""Choose the number of clusters: the rung of the ladder where the themes have just been found."""

import numpy as np

from purport.arrays import Floats, Ints
from purport.clustering.centres import sums_of
from purport.parallel import thread_map

# A rung's merit is its silhouette, plus its knee and its modularity at these weights, less PRICE
# times ln k: the silhouette creeps up as themes split into stories.
KNEE_WEIGHT = 1.3
MODULARITY_WEIGHT = 0.32
PRICE = 0.026
# The knee is the spread explained from the first of these multiples of k to the second, less that
# from the second to the third. It lies a little below k, since small themes are found after it.
KNEE_STEPS = (0.5, 0.87, 1.4)
MODULARITY_NEIGHBOURS = 6
# One rung may score well by luck, so each takes the mean of those about this near in ln k.
SMOOTHING = 0.1
# The mean size of a cluster lies between these, until there are ENOUGH_CLUSTERS: no name tells
# what thousands of documents are about.
MEAN_SIZES = (3, 1000)
ENOUGH_CLUSTERS = 12
# Enough documents to measure a silhouette on.
SILHOUETTE_DOCUMENTS = 3000


def choose(ladder: list[Ints], vectors: Floats, points: Floats, neighbours: Ints) -> Ints:
    """The best of the clusterings, which run from the finest down to one of two clusters.

    `points` are the documents with the directions of mere wording shrunk, and `neighbours` theirs.
    """
    ladder = ladder[::-1]
    k = np.array([labels.max() + 1 for labels in ladder])
    near = neighbours[:, 1 : MODULARITY_NEIGHBOURS + 1]

    def measures(labels: Ints) -> tuple[float, float, float]:
        return _silhouette(vectors, labels), _modularity(near, labels), _explained(points, labels)

    silhouette, modularity, explained = np.transpose(thread_map(measures, ladder))
    low, middle, high = (
        np.interp(np.log(step * k), np.log([1, *k]), [0, *explained]) for step in KNEE_STEPS
    )
    clarity = silhouette + MODULARITY_WEIGHT * modularity
    merit = clarity + KNEE_WEIGHT * (2 * middle - low - high)
    nearness = np.exp(-0.5 * (np.log(k / k[:, None]) / SMOOTHING) ** 2)
    merit = nearness @ merit / nearness.sum(axis=1) - PRICE * np.log(k)
    fewest = min(ENOUGH_CLUSTERS, len(points) // MEAN_SIZES[1])
    most = max(2, min(k[-1] / KNEE_STEPS[-1], len(points) / MEAN_SIZES[0]))
    best = k[np.argmax(np.where((fewest <= k) & (k <= most), merit, -np.inf))]
    # Where the themes are plain, none is found after the knee, and the rung at the knee is clearer.
    fewest = max(fewest, int(KNEE_STEPS[1] * best))
    return ladder[np.argmax(np.where((fewest <= k) & (k <= best), clarity, -np.inf))]


def _modularity(neighbours: Ints, labels: Ints) -> float:
    """The share of documents' neighbours that are in their cluster, less what chance would give."""
    chance = (np.bincount(labels) ** 2).sum() / len(labels) ** 2
    return float((labels[neighbours] == labels[:, None]).mean() - chance)


def _explained(points: Floats, labels: Ints) -> float:
    """The share of the unit points' spread that their clusters' means account for."""
    squares = (sums_of(points, labels) ** 2).sum(axis=1)
    return float((squares / np.bincount(labels)).sum()) / len(labels)


def _silhouette(vectors: Floats, labels: Ints) -> float:
    """Rousseeuw's, by cosine distance, where a mean distance needs only each cluster's sum."""
    sizes, sums = np.bincount(labels), sums_of(vectors, labels)
    vectors, labels = vectors[:SILHOUETTE_DOCUMENTS], labels[:SILHOUETTE_DOCUMENTS]
    rows, total = np.arange(len(labels)), vectors @ sums.T
    own = 1 - (total[rows, labels] - 1) / np.maximum(sizes[labels] - 1, 1)
    total[rows, labels] = -np.inf
    other = 1 - (total / sizes.astype(np.float32)).max(axis=1)
    width = (other - own) / np.maximum(np.maximum(own, other), 1e-6)
    return float((width * (sizes[labels] > 1)).mean())
