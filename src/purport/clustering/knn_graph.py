"""Link documents to their nearest, and average their vectors along the links."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from purport._runtime.arrays import Floats, Ints, unit
from purport._runtime.parallel import blocks, thread_map
from purport.clustering.descent import neighbours_among
from purport.clustering.neighbours import nearest

# The link to the neighbour of rank r weighs 1 / (r + RANK_OFFSET).
RANK_OFFSET = 3
# Some documents are near to many, whatever their subject. Each loses this share of its mean
# similarity to its own HUB_NEIGHBOURS nearest, and so may give up its place to a spare candidate.
HUB_DISCOUNT = 0.25
HUB_NEIGHBOURS = 10
SPARE_CANDIDATES = 10
# Clusters of mean size m are sought after PASS_RATE * sqrt(m) passes of averaging: a large cluster
# takes longer to draw together, and a small one would be blurred into the next.
PASS_RATE = 0.8
MOST_PASSES = 12
BLOCK_ROWS = 4096

Similarities = Callable[[slice], Floats]


def neighbours_of(vectors: Floats, count: int, similarities: Similarities | None = None) -> Ints:
    """Each document itself, then its nearest, with the hubs among them set back."""
    wanted = min(len(vectors), count + SPARE_CANDIDATES)
    if similarities is None:
        found, similarity = neighbours_among(vectors, wanted)
    else:
        found, similarity = nearest(similarities, (len(vectors),) * 2, wanted)
    hubness = similarity[:, 1 : HUB_NEIGHBOURS + 1].mean(axis=1)
    merit = similarity - HUB_DISCOUNT * hubness[found]
    merit[:, 0] = np.inf
    return np.take_along_axis(found, np.argsort(-merit, kind="stable")[:, :count], axis=1)


def links_to(neighbours: Ints) -> sparse.csr_array:
    """Links both ways, weaker with rank. Each row sums to 1."""
    documents, count = neighbours.shape
    weights = np.tile(1 / (np.arange(count, dtype=np.float32) + RANK_OFFSET), documents)
    links = sparse.csr_array(
        (weights, neighbours.ravel(), np.arange(documents + 1) * count), (documents, documents)
    )
    links = links + links.T
    return sparse.diags_array(1 / links.sum(axis=1).clip(1e-9)) @ links


def averaged(links: sparse.csr_array, values: Floats) -> Floats:
    """Each document's values, averaged over its links. Many are shared among the cores."""
    if len(values) <= BLOCK_ROWS:
        return links @ values
    return np.vstack(thread_map(lambda rows: links[rows] @ values, blocks(len(values), BLOCK_ROWS)))


class Averager:
    """Unit points, averaged further as fewer and larger clusters are sought."""

    def __init__(self, points: Floats, neighbours: Ints) -> None:
        self.links = links_to(neighbours)
        self._neighbours = neighbours
        self._sums = self._points = points
        self._passes = 0

    def __call__(self, clusters: int) -> Floats:
        size = len(self._points) / clusters
        while self._passes < min(MOST_PASSES, PASS_RATE * np.sqrt(size)):
            # Links that must reach beyond a document's own cluster would blur it.
            count = max(2, int(size))
            few = count < self._neighbours.shape[1]
            links = links_to(self._neighbours[:, :count]) if few else self.links
            self._sums = averaged(links, self._sums)
            self._points = unit(self._sums)
            self._passes += 1
        return self._points
