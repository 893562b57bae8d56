"""Cut weights or vectors down to their main directions."""

import numpy as np
from scipy import sparse

from purport._runtime.arrays import Floats, unit
from purport._runtime.parallel import blocks, thread_map

# Up to this many documents, factoring their similarities exactly is as quick as sampling.
EXACT_DOCUMENTS = 400
# Spare directions and passes of the randomised method; more of either changed no cluster score.
SPARE_DIRECTIONS = 20
PASSES = 3
# Rows and columns multiplied at a time, on one thread.
BLOCK_ROWS = 1536
BLOCK_COLUMNS = 64
# Added to a concept's total weight, so that one that two documents barely use stays short.
WEIGHT_PRIOR = 0.3
# Added to each direction's spread, as a share of the mean, so that no slight one is blown up.
SPREAD_FLOOR = 0.05


def unit_rows(matrix: sparse.csr_array) -> sparse.csr_array:
    """Each row at length 1. An empty row stays empty."""
    lengths = np.sqrt(matrix.power(2).sum(axis=1))
    data = matrix.data / np.repeat(np.maximum(lengths, 1e-12), np.diff(matrix.indptr))
    return sparse.csr_array((data, matrix.indices, matrix.indptr), shape=matrix.shape)


def principal(vectors: Floats, dimensions: int) -> Floats:
    """The vectors, centred, along their principal axes."""
    centred = vectors - vectors.mean(axis=0)
    if len(centred) < centred.shape[1]:
        strengths, axes = np.linalg.eigh(centred @ centred.T)
        return (axes * np.sqrt(strengths.clip(0)))[:, -dimensions:]
    parts = [centred[rows] for rows in blocks(len(centred), BLOCK_ROWS)]
    products = np.sum(thread_map(lambda part: part.T @ part, parts), axis=0)
    axes = np.ascontiguousarray(np.linalg.eigh(products)[1][:, -dimensions:])
    return np.vstack(thread_map(lambda part: part @ axes, parts))


def main_directions(
    weights: sparse.csr_array, dimensions: int, seed: int, passes: int = PASSES
) -> Floats:
    """The leading right singular vectors, as columns (Halko, Martinsson and Tropp, 2011)."""
    documents = weights.shape[0]
    if documents <= EXACT_DOCUMENTS:
        basis = np.eye(documents, dtype=np.float32)
        gram = (weights @ weights.T).toarray()
    else:
        random = np.random.default_rng(seed)
        basis = random.standard_normal((documents, dimensions + SPARE_DIRECTIONS), np.float32)
        for _ in range(passes):
            basis = _orthonormal(_through(weights, basis))
        gram = basis.T @ _through(weights, basis)
    strengths, axes = _leading(gram, dimensions)
    return weights.T @ (basis @ (axes / np.sqrt(strengths)).astype(np.float32))


def concept_embeddings(weights: sparse.csr_array, documents: Floats) -> Floats:
    """A row for each concept, from the vectors of the `documents` that hold it.

    The main directions are those of the common concepts, and lose the rare ones. Here a name that
    five documents share points where those five lie, and draws a sixth to them.
    """
    directions = weights.T @ documents / np.sqrt(weights.sum(axis=0) + WEIGHT_PRIOR)[:, None]
    placed = unit(weights @ directions)
    placed -= placed.mean(axis=0)
    spread, axes = np.linalg.eigh(placed.T @ placed)
    # The widest directions are shrunk half of the way to the rest, or a few themes would fill it.
    spread = spread.clip(0) + SPREAD_FLOOR * spread.mean() + 1e-6
    return directions @ (axes * (spread / spread.max()) ** -0.25)


def _through(weights: sparse.csr_array, basis: Floats) -> Floats:
    parts = blocks(basis.shape[1], BLOCK_COLUMNS)
    return np.hstack(thread_map(lambda part: weights @ (weights.T @ basis[:, part]), parts))


def _orthonormal(basis: Floats) -> Floats:
    wide = basis.astype(np.float64)
    strengths, axes = _leading(wide.T @ wide, basis.shape[1], 1e-12)
    return (wide @ (axes / np.sqrt(strengths))).astype(np.float32)


def _leading(gram: Floats, count: int, noise: float = 1e-5) -> tuple[Floats, Floats]:
    """The largest eigenvalues and their vectors, without those that are only rounding."""
    strengths, axes = np.linalg.eigh(gram.astype(np.float64))
    kept = np.flatnonzero(strengths > noise * strengths.max(initial=0))[::-1][:count]
    return strengths[kept], axes[:, kept]
