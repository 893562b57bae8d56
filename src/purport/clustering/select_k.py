"""Choose the number of clusters: the level with the best silhouette, knee and modularity."""

from collections.abc import Iterator
from itertools import chain

import numpy as np

from purport._runtime.arrays import Floats, Ints
from purport._runtime.parallel import thread_map
from purport.clustering.centres import sums_of
from purport.clustering.detail import Detail

# A level's merit is its silhouette, plus its knee and its modularity at these weights, less
# K_PENALTY times ln k: the silhouette creeps up as subjects split further.
KNEE_WEIGHT = 1.3
MODULARITY_WEIGHT = 0.32
K_PENALTY = 0.026
# The knee is the spread explained from the first of these multiples of k to the second, less that
# from the second to the third. It lies a little below k, since small clusters are found after it.
KNEE_STEPS = (0.5, 0.87, 1.4)
MODULARITY_NEIGHBOURS = 6
# One level may score well by luck, so each takes the mean of those about this near in ln k.
SMOOTHING = 0.1
# The mean size of a cluster lies between these, until there are ENOUGH_CLUSTERS: no name tells
# what thousands of documents are about.
MEAN_SIZES = (3, 1000)
ENOUGH_CLUSTERS = 12
# Enough documents to measure a silhouette on.
SILHOUETTE_DOCUMENTS = 3000


def select_level(
    clusterings: Iterator[Ints],
    vectors: Floats,
    main: Floats,
    points: Floats,
    neighbours: Ints,
    detail: Detail | None,
) -> Ints:
    """The best of the clusterings, which run from the finest down to one of two clusters.

    `main` are the `vectors` along their principal axes. `points` have the directions of mere
    wording shrunk too, and `neighbours` are theirs.
    """
    finest = next(clusterings)
    most = max(2, min((finest.max() + 1) / KNEE_STEPS[-1], len(points) / MEAN_SIZES[0]))
    squares = np.linalg.norm(vectors - vectors.mean(axis=0), axis=1) ** 2
    near = neighbours[:, 1 : MODULARITY_NEIGHBOURS + 1]

    def measured(labels: Ints) -> tuple[Ints, float, float]:
        quality = 0.0
        if labels.max() + 1 <= most:
            quality = _silhouette(main, squares, labels)
            quality += MODULARITY_WEIGHT * _modularity(near, labels)
        return labels, _explained(points, labels), quality

    levels, explained, qualities = zip(
        *thread_map(measured, chain([finest], clusterings))[::-1], strict=True
    )
    ks = np.array([labels.max() + 1 for labels in levels])
    k, quality = ks[ks <= most], np.array(qualities)[ks <= most]
    low, middle, high = (
        np.interp(np.log(step * k), np.log([1, *ks]), [0, *explained]) for step in KNEE_STEPS
    )
    merit = quality + KNEE_WEIGHT * (2 * middle - low - high)
    nearness = np.exp(-0.5 * (np.log(k / k[:, None]) / SMOOTHING) ** 2)
    merit = nearness @ merit / nearness.sum(axis=1) - K_PENALTY * np.log(k)
    fewest = min(ENOUGH_CLUSTERS, len(points) // MEAN_SIZES[1])
    best = k[np.argmax(np.where(k >= fewest, merit, -np.inf))]
    if detail in ("broad", "fine"):
        wanted = best / 2.5 if detail == "broad" else best * 2.5
        return levels[np.abs(np.log(k / wanted)).argmin()]
    # Where clusters are well apart, none is found after the knee, and the level there is better.
    fewest = max(fewest, int(KNEE_STEPS[1] * best))
    return levels[np.argmax(np.where((k >= fewest) & (k <= best), quality, -np.inf))]


def _modularity(neighbours: Ints, labels: Ints) -> float:
    """The share of documents' neighbours that are in their cluster, less what chance would give."""
    chance = (np.bincount(labels) ** 2).sum() / len(labels) ** 2
    return float((labels[neighbours] == labels[:, None]).mean() - chance)


def _explained(points: Floats, labels: Ints) -> float:
    """The share of the unit points' spread that their clusters' means account for."""
    squares = (sums_of(points, labels) ** 2).sum(axis=1)
    return float((squares / np.bincount(labels)).sum()) / len(labels)


def _silhouette(main: Floats, squares: Floats, labels: Ints) -> float:
    """Rousseeuw's, by cosine distance, which is half the square of the plain distance.

    A mean distance then needs only each cluster's sum, and that lies along the `main` axes.
    `squares` are the whole squared distances from the mean.
    """
    sizes = np.bincount(labels)
    means = sums_of(main, labels) / sizes[:, None].astype(np.float32)
    spreads = (np.bincount(labels, squares) / sizes / 2).astype(np.float32)
    sample = slice(SILHOUETTE_DOCUMENTS)
    main, squares, labels = main[sample], squares[sample], labels[sample]
    rows, size = np.arange(len(labels)), sizes[labels]
    distance = spreads - main @ means.T
    to_itself = squares - np.einsum("ij,ij->i", main, main)
    own = ((distance[rows, labels] + squares / 2) * size - to_itself) / np.maximum(size - 1, 1)
    distance[rows, labels] = np.inf
    other = distance.min(axis=1) + squares / 2
    width = (other - own) / np.maximum(np.maximum(own, other), 1e-6)
    return float((width * (size > 1)).mean())
