"""The default algorithm: link documents to their nearest, average along the links, and cut."""

from collections import deque

import numpy as np
from scipy import sparse

from purport._runtime.arrays import Floats, Ints, quantise, unit
from purport.clustering.agglomerate import levels, moved
from purport.clustering.centres import discriminants, sums_of
from purport.clustering.knn_graph import Averager, Similarities, averaged, links_to, neighbours_of
from purport.clustering.select_k import Levels
from purport.settings import Settings
from purport.vectors.embedding import Embedding
from purport.vectors.projection import principal

# The most links from a document. Few documents, or many clusters, get fewer.
NEIGHBOURS = 30
# The directions kept before and after those of mere wording are shrunk.
WIDE_DIMENSIONS = 200
DIMENSIONS = 100
# Added to the spread between neighbours, as a share of its mean, so that no slight one decides.
DAMPING = 0.3
# Each direction that is left is stretched by this power of its spread: the wide ones part themes.
STRETCH = 0.2
DISCRIMINANT_PASSES = 2
# What a document's neighbours count for, beside itself, in the last choice of its cluster.
NEIGHBOUR_WEIGHT = 0.5
# This many documents show the directions of mere wording, and which level fits.
ENOUGH_DOCUMENTS = 5000


def cluster(embedding: Embedding, k: int | None, settings: Settings) -> Ints:
    similarities = embedding.similarities if embedding.has_own_measure else None
    return cluster_vectors(embedding.vectors, k, settings.seed, similarities)


def cluster_vectors(
    vectors: Floats, k: int | None = None, seed: int = 0, similarities: Similarities | None = None
) -> Ints:
    """Cluster unit vectors. `similarities` gives rows of a truer measure than their products."""
    if k == 1 or (k is None and len(vectors) < 3):
        return np.zeros(len(vectors), np.int64)
    if k is None:
        return Hierarchy(vectors, seed, similarities).best()
    graph = _Graph(vectors, k, similarities)
    return graph.refined(deque(levels(graph.averager, len(vectors), k, seed), 1)[0])


class Hierarchy:
    """The clusterings of unit vectors into every number of clusters, which one run finds."""

    def __init__(self, vectors: Floats, seed: int, similarities: Similarities | None = None):
        self._graph = graph = _Graph(vectors, 2, similarities)
        sample, neighbours = slice(ENOUGH_DOCUMENTS), graph.neighbours
        if len(vectors) > ENOUGH_DOCUMENTS:
            neighbours = neighbours_of(graph.points[sample], NEIGHBOURS)
        spread = np.sqrt(vectors[sample].var(axis=0).sum()).clip(1e-6)
        clusterings = levels(graph.averager, len(vectors), 2, seed)
        main, points = graph.main[sample] / spread, graph.points[sample]
        self.levels = Levels.of(clusterings, main, points, neighbours)

    def best(self) -> Ints:
        return self._graph.refined(self.levels.labels[self.levels.best()])


class _Graph:
    """The documents' points and links, for `k` clusters or more."""

    def __init__(self, vectors: Floats, k: int, similarities: Similarities | None) -> None:
        def count(documents: int) -> int:
            return max(2, min(NEIGHBOURS, int(np.sqrt(documents)), documents // k))

        self.main = principal(vectors, WIDE_DIMENSIONS)
        self.wide = self.main[:, -max(8, len(vectors) // 4, k) :]
        sample = quantise(self.main if similarities else self.main[:ENOUGH_DOCUMENTS])
        links = links_to(neighbours_of(sample, count(len(sample)), similarities))
        self.points = _whiten(self.wide, links)
        self.neighbours = neighbours_of(self.points, count(len(vectors)))
        self.averager = Averager(self.points, self.neighbours)

    def refined(self, labels: Ints) -> Ints:
        """Averaging finds the clusters but blurs their edges, which a discriminant redraws."""
        links = self.averager.links
        labels = moved(labels, averaged(links, self.points) @ unit(sums_of(self.points, labels)).T)
        for _ in range(DISCRIMINANT_PASSES):
            weights, offsets = discriminants(self.wide, labels)
            scores = self.wide @ weights + offsets
            labels = moved(labels, scores + NEIGHBOUR_WEIGHT * averaged(links, scores))
        return labels


def _whiten(points: Floats, links: sparse.csr_array) -> Floats:
    """Shrink the directions in which neighbours differ: those are wording, not subject.

    The links are those among the leading points.
    """
    differences = points[: links.shape[0]] - links @ points[: links.shape[0]]
    spread, axes = np.linalg.eigh(differences.T @ differences)
    scale = 1 / np.sqrt(np.maximum(spread + DAMPING * spread.mean(), 1e-9))
    points = principal(points @ (axes * scale), DIMENSIONS)
    return quantise(points * points.std(axis=0) ** STRETCH)
