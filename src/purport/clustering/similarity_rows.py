"""Read the matrix of all similarities in blocks of rows, and set a threshold from it."""

from collections.abc import Iterator

import numpy as np

from purport._runtime.arrays import Floats, Ints
from purport._runtime.parallel import blocks
from purport.vectors.embedding import Embedding

# Similarities held at a time: 16 MB.
BLOCK_CELLS = 4_000_000
# Similarities are rounded to float32, so one that should equal a threshold may fall just short.
ROUNDING = 1e-6
# Documents whose pairs set the default threshold. The rows are in hash order, so the first are a
# random sample.
SAMPLED_DOCUMENTS = 1000


def row_blocks(documents: int) -> list[slice]:
    return blocks(documents, max(1, BLOCK_CELLS // documents))


def least_similarity(embedding: Embedding, threshold: float | None) -> float:
    """The similarity that lets a document join a cluster: `threshold`, less the rounding.

    Similarities differ tenfold between methods and between collections, so the default is a
    quantile: the one that 1/√N of the pairs reach, which gives a document √N neighbours on average.
    It is above 0, so that documents with nothing in common never join.
    """
    if threshold is not None:
        return threshold - ROUNDING
    documents = len(embedding.vectors)
    sample = np.arange(min(documents, SAMPLED_DOCUMENTS))
    rows = (sample[block] for block in row_blocks(documents) if block.start < len(sample))
    square = np.vstack([embedding.similarities(each)[:, sample] for each in rows])
    pairs = square[np.triu_indices(len(sample), 1)]
    quantile = float(np.quantile(pairs, 1 - documents**-0.5)) if len(pairs) else 0
    return max(quantile - ROUNDING, ROUNDING)


def in_order(embedding: Embedding) -> Iterator[tuple[int, Ints, Floats]]:
    """Each document in the input's order: its row, the earlier rows, and how like them it is."""
    order = np.arange(len(embedding.vectors)) if embedding.order is None else embedding.order
    for block in row_blocks(len(order)):
        for place, similarity in enumerate(embedding.similarities(order[block]), block.start):
            yield int(order[place]), order[:place], similarity[order[:place]]
