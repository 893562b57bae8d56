"""Read the matrix of all similarities in blocks of rows, and set a threshold from it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, fields

import numpy as np

from purport._runtime.arrays import Floats, Ints
from purport._runtime.parallel import blocks, one_blas_thread, thread_map
from purport.vectors.embedding import Embedding

# Similarities held at a time: 16 MB.
BLOCK_CELLS = 4_000_000
# Similarities are rounded to float32, so one that should equal a threshold may fall just short.
ROUNDING = 1e-6
# Documents that set the default threshold. Rows are in hash order, so the first are a fair sample.
SAMPLED_DOCUMENTS = 1000


def row_blocks(documents: int) -> list[slice]:
    return blocks(documents, max(1, BLOCK_CELLS // documents))


def matrix_of(embedding: Embedding, row: Ints) -> Floats:
    """All the similarities of documents with these rows. One with -1 is like only itself."""
    matrix = np.zeros((len(row), len(row)), np.float32)

    def fill(block: slice) -> None:
        present = block.start + np.flatnonzero(row[block] >= 0)
        if len(present):
            matrix[present] = embedding.similarities(row[present])[:, row] * (row >= 0)

    with one_blas_thread():
        thread_map(fill, row_blocks(len(row)))
    np.fill_diagonal(matrix, 1)
    return matrix


@dataclass(frozen=True, kw_only=True)
class Precomputed(Embedding):
    """An embedding that holds all its similarities, for an algorithm that is run several times."""

    matrix: Floats

    @classmethod
    def of(cls, embedding: Embedding) -> "Precomputed":
        own = {each.name: getattr(embedding, each.name) for each in fields(Embedding)}
        return cls(**own, matrix=matrix_of(embedding, np.arange(len(embedding.vectors))))

    def _similarities(self, rows: Ints) -> Floats:
        return self.matrix[rows]


def least_similarity(embedding: Embedding, threshold: float | None) -> float:
    """The similarity that lets a document join a cluster: `threshold`, less the rounding.

    Similarities differ tenfold between methods and between collections, so the default is the
    median similarity of a document to its √N-th nearest. A quantile of all pairs would be set by
    one dense class. It is above 0, so that documents with nothing in common never join.
    """
    if threshold is not None:
        return threshold - ROUNDING
    documents = len(embedding.vectors)
    sample = np.arange(min(documents, SAMPLED_DOCUMENTS))
    # In rising order. The last is the document itself.
    rank = max(documents - 1 - math.isqrt(documents), 0)
    nearest = [
        np.partition(embedding.similarities(sample[block]), rank)[:, rank].copy()
        for block in row_blocks(documents)
        if block.start < len(sample)
    ]
    return max(float(np.median(np.concatenate(nearest))) - ROUNDING, ROUNDING)


def in_order(embedding: Embedding) -> Iterator[tuple[int, Ints, Floats]]:
    """Each document in the input's order: its row, the earlier rows, and how like them it is."""
    order = np.arange(len(embedding.vectors)) if embedding.order is None else embedding.order
    for block in row_blocks(len(order)):
        for place, similarity in enumerate(embedding.similarities(order[block]), block.start):
            yield int(order[place]), order[:place], similarity[order[:place]]
