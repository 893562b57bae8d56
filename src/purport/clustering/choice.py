"""Choose the number of clusters: the rung of the ladder where the themes have just been found."""

import numpy as np

from purport.arrays import Floats, Ints
from purport.clustering.centres import sums_of
from purport.parallel import thread_map

# A rung's merit is its silhouette, plus KNEE_WEIGHT times its knee, less a price on k. The weights
# were fitted on the public suite and samples of it; sets left out of the fit did nearly as well.
KNEE_WEIGHT = 2.15
# The knee is what k gains over k / KNEE_SPAN, less what k * KNEE_SPAN would gain over k.
KNEE_SPAN = 1.5
# The silhouette creeps up as themes split into stories. The price, PRICE * (ln k + CHEAPEST_K / k),
# offsets that. It is least at CHEAPEST_K, since any cut into two or three scores well.
PRICE = 0.036
CHEAPEST_K = 5.5
# The mean size of a cluster lies between these, until there are ENOUGH_CLUSTERS: no name tells
# what thousands of documents are about.
MEAN_SIZES = (3, 1000)
ENOUGH_CLUSTERS = 12
# Enough documents to measure a silhouette on.
SILHOUETTE_DOCUMENTS = 3000


def choose(ladder: list[Ints], vectors: Floats, points: Floats) -> Ints:
    """The best of the clusterings, which run from the finest down to one of two clusters.

    `points` are the documents with the directions of mere wording shrunk.
    """
    ladder = ladder[::-1]
    ks = np.array([labels.max() + 1 for labels in ladder])
    explained = [0, *thread_map(lambda labels: _explained(points, labels), ladder)]

    def at(k: np.ndarray) -> Floats:
        return np.interp(np.log(k), np.log([1, *ks]), explained)

    most = max(2, min(ks[-1] / KNEE_SPAN, len(points) / MEAN_SIZES[0]))
    k = ks[ks <= most]
    knee = 2 * at(k) - at(k / KNEE_SPAN) - at(k * KNEE_SPAN)
    silhouette = thread_map(lambda labels: _silhouette(vectors, labels), ladder[: len(k)])
    merit = silhouette + KNEE_WEIGHT * knee - PRICE * (np.log(k) + CHEAPEST_K / k)
    merit[k < min(ENOUGH_CLUSTERS, len(points) // MEAN_SIZES[1])] = -np.inf
    return ladder[np.argmax(merit)]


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
