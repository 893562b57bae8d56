"""The default algorithm: link documents to their nearest, average along the links, and cut."""

from collections import deque

import numpy as np
from scipy import sparse

from purport._runtime.arrays import Floats, Ints, quantise, unit
from purport.clustering.agglomerate import levels, moved
from purport.clustering.centres import discriminants, sums_of
from purport.clustering.detail import Count
from purport.clustering.knn_graph import Averager, Similarities, links_to, neighbours_of
from purport.clustering.select_k import select_level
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


def cluster(embedding: Embedding, k: Count, settings: Settings) -> Ints:
    similarities = embedding.similarities if embedding.has_own_measure else None
    return cluster_vectors(embedding.vectors, k, settings.seed, similarities)


def cluster_vectors(
    vectors: Floats, k: Count = None, seed: int = 0, similarities: Similarities | None = None
) -> Ints:
    """Cluster unit vectors. `similarities` gives rows of a truer measure than their products."""
    documents = len(vectors)
    k, detail = (None, k) if isinstance(k, str) else (k, None)
    if k == 1 or (k is None and documents < 3):
        return np.zeros(documents, np.int64)
    count = max(2, min(NEIGHBOURS, int(np.sqrt(documents)), documents // (k or 2)))
    main = principal(vectors, WIDE_DIMENSIONS)
    wide = main[:, -max(8, documents // 4, k or 0) :]
    points = _whiten(wide, links_to(neighbours_of(quantise(main), count, similarities)))
    neighbours = neighbours_of(points, count)
    averager = Averager(points, neighbours)
    clusterings = levels(averager, documents, k or 2, seed)
    labels = (
        deque(clusterings, 1)[0]
        if k
        else select_level(clusterings, vectors, main, points, neighbours, detail)
    )
    return _refined(labels, wide, points, averager.links)


def _whiten(points: Floats, links: sparse.csr_array) -> Floats:
    """Shrink the directions in which neighbours differ: those are wording, not subject."""
    differences = points - links @ points
    spread, axes = np.linalg.eigh(differences.T @ differences)
    scale = 1 / np.sqrt(np.maximum(spread + DAMPING * spread.mean(), 1e-9))
    points = principal(points @ (axes * scale), DIMENSIONS)
    return quantise(points * points.std(axis=0) ** STRETCH)


def _refined(labels: Ints, wide: Floats, points: Floats, links: sparse.csr_array) -> Ints:
    """Averaging finds the clusters but blurs their edges, which a discriminant redraws."""
    labels = moved(labels, links @ points @ unit(sums_of(points, labels)).T)
    for _ in range(DISCRIMINANT_PASSES):
        weights, offsets = discriminants(wide, labels)
        scores = wide @ weights + offsets
        labels = moved(labels, scores + NEIGHBOUR_WEIGHT * (links @ scores))
    return labels
