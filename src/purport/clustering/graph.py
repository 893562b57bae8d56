"""The default algorithm: link documents to their nearest, average along the links, and cut."""

from collections import deque
from collections.abc import Callable

import numpy as np
from scipy import sparse

from purport.arrays import Floats, Ints, snapped, unit
from purport.clustering.centres import discriminants, sums_of
from purport.clustering.choice import choose
from purport.clustering.ladder import moved, rungs, tidy
from purport.clustering.neighbours import nearest, neighbours_among
from purport.settings import Settings
from purport.vectors.embedding import Embedding

# The most links from a document. Few documents, or many clusters, get fewer, since links that
# must reach beyond a document's own cluster blur it.
NEIGHBOURS = 30
# The link to the neighbour of rank r weighs 1 / (r + RANK_OFFSET).
RANK_OFFSET = 3
# Scores rise up to about here, and stay level up to twice as many.
AVERAGING_PASSES = 4
# The directions kept before and after those of mere wording are shrunk.
WIDE_DIMENSIONS = 200
DIMENSIONS = 100
# Added to the spread between neighbours, as a share of its mean, so that no slight one decides.
DAMPING = 0.3
DISCRIMINANT_PASSES = 2

Similarities = Callable[[slice], Floats]


def cluster(embedding: Embedding, k: int | None, settings: Settings) -> Ints:
    return cluster_vectors(embedding.vectors, k, settings.seed, embedding.similarities)


def cluster_vectors(
    vectors: Floats, k: int | None = None, seed: int = 0, similarities: Similarities | None = None
) -> Ints:
    """Cluster unit vectors. `similarities` gives rows of a truer measure than their products."""
    documents = len(vectors)
    if k == 1 or (k is None and documents < 3):
        return np.zeros(documents, np.int64)
    count = max(2, min(NEIGHBOURS, int(np.sqrt(documents)), documents // (k or 2)))
    wide = _principal(vectors, min(WIDE_DIMENSIONS, max(8, documents // 4, k or 0)))
    points = snapped(_agreed(wide, _links(vectors, count, similarities)))
    links = _links(points, count)
    near = averaged = links @ points
    for _ in range(AVERAGING_PASSES - 1):
        averaged = links @ averaged
    averaged = unit(averaged)
    ladder = rungs(averaged, k or 2, seed)
    labels = tidy(averaged, deque(ladder, 1)[0] if k else choose(list(ladder), vectors, points))

    # Averaging finds the clusters but blurs their edges, which each document now settles itself.
    labels = moved(labels, near @ unit(sums_of(points, labels)).T)
    for _ in range(DISCRIMINANT_PASSES):
        weights, offsets = discriminants(wide, labels)
        labels = moved(labels, wide @ weights + offsets)
    return labels


def _links(
    vectors: Floats, count: int, similarities: Similarities | None = None
) -> sparse.csr_array:
    """Links both ways to each document's nearest, weaker with rank. Each row sums to 1."""
    documents = len(vectors)
    if similarities is None:
        neighbours = neighbours_among(vectors, count)
    else:
        neighbours, _ = nearest(similarities, (documents, documents), count)
    weights = np.tile(1 / (np.arange(count, dtype=np.float32) + RANK_OFFSET), documents)
    links = sparse.csr_array(
        (weights, neighbours.ravel(), np.arange(documents + 1) * count), (documents, documents)
    )
    links = links + links.T
    return sparse.diags_array(1 / links.sum(axis=1)) @ links


def _agreed(points: Floats, links: sparse.csr_array) -> Floats:
    """Shrink the directions in which neighbours differ: those are wording, not subject."""
    differences = points - links @ points
    spread, axes = np.linalg.eigh(differences.T @ differences)
    scale = 1 / np.sqrt(np.maximum(spread + DAMPING * spread.mean(), 1e-9))
    return _principal(points @ (axes * scale), DIMENSIONS)


def _principal(vectors: Floats, dimensions: int) -> Floats:
    centred = vectors - vectors.mean(axis=0)
    if len(centred) < centred.shape[1]:
        strengths, axes = np.linalg.eigh(centred @ centred.T)
        return (axes * np.sqrt(strengths.clip(0)))[:, -dimensions:]
    return centred @ np.linalg.eigh(centred.T @ centred)[1][:, -dimensions:]
