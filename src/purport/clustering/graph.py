"""The default algorithm: link documents to their nearest, average along the links, and cut."""

from collections import deque
from collections.abc import Callable

import numpy as np
from scipy import sparse

from purport.arrays import Floats, Ints, snapped, unit
from purport.clustering.ladder import choose, rungs, tidy
from purport.clustering.neighbours import nearest, neighbours_among
from purport.settings import Settings
from purport.vectors.embedding import Embedding

NEIGHBOURS = 30
RANK_OFFSET = 3
AVERAGING_PASSES = 4
WIDE_DIMENSIONS = 200
DIMENSIONS = 100
DAMPING = 0.3


def cluster(embedding: Embedding, k: int | None, settings: Settings) -> Ints:
    return cluster_vectors(embedding.vectors, k, settings.seed, embedding.similarities)


def cluster_vectors(
    vectors: Floats,
    k: int | None = None,
    seed: int = 0,
    similarities: Callable[[slice], Floats] | None = None,
) -> Ints:
    """Cluster unit vectors. `similarities` gives rows of a truer measure than their products."""
    if k == 1 or (k is None and len(vectors) < 3):
        return np.zeros(len(vectors), np.int64)
    points = averaged(vectors, similarities)
    ladder = rungs(points, k or 2, seed)
    return tidy(points, deque(ladder, 1)[0] if k else choose(points, ladder))


def averaged(vectors: Floats, similarities: Callable[[slice], Floats] | None = None) -> Floats:
    """The vectors in the directions that neighbours agree on, averaged with their neighbours'."""
    links = _links(vectors, similarities)
    points = snapped(_agreed(vectors, links))
    links = _links(points)
    mean = points
    for _ in range(AVERAGING_PASSES):
        mean = links @ mean
    return unit(mean)


def _links(
    vectors: Floats, similarities: Callable[[slice], Floats] | None = None
) -> sparse.csr_array:
    """Links both ways to each document's nearest, weaker with rank. Each row sums to 1."""
    documents = len(vectors)
    count = min(NEIGHBOURS, max(2, int(np.sqrt(documents))))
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


def _agreed(vectors: Floats, links: sparse.csr_array) -> Floats:
    """Shrink the directions in which neighbours differ: those are wording, not subject."""
    wide = _principal(vectors, min(WIDE_DIMENSIONS, max(8, len(vectors) // 4)))
    differences = wide - links @ wide
    spread, axes = np.linalg.eigh(differences.T @ differences)
    scale = 1 / np.sqrt(np.maximum(spread + DAMPING * spread.mean(), 1e-9))
    return _principal(wide @ (axes * scale), DIMENSIONS)


def _principal(vectors: Floats, dimensions: int) -> Floats:
    centred = vectors - vectors.mean(axis=0)
    if len(centred) < centred.shape[1]:
        strengths, axes = np.linalg.eigh(centred @ centred.T)
        return (axes * np.sqrt(strengths.clip(0)))[:, -dimensions:]
    return centred @ np.linalg.eigh(centred.T @ centred)[1][:, -dimensions:]
