"""Read the matrix of all similarities in blocks of rows, and set a threshold from it."""

import math
from collections.abc import Iterator

import numpy as np

from purport._runtime.arrays import Floats, Ints
from purport._runtime.parallel import blocks
from purport.vectors.embedding import Embedding

# Similarities held at a time: 16 MB.
BLOCK_CELLS = 4_000_000
# Similarities are rounded to float32, so one that should equal a threshold may fall just short.
ROUNDING = 1e-6
# Documents that set the default threshold. Rows are in hash order, so the first are a fair sample.
SAMPLED_DOCUMENTS = 1000


def row_blocks(documents: int) -> list[slice]:
    return blocks(documents, max(1, BLOCK_CELLS // documents))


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
