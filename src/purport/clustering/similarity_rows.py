"""Walk the matrix of all similarities without ever holding it."""

from collections.abc import Iterator

import numpy as np

from purport._runtime.arrays import Floats, Ints
from purport._runtime.parallel import blocks
from purport.vectors.embedding import Embedding

# Similarities held at a time: 16 MB.
BLOCK_CELLS = 4_000_000
# Similarities are rounded to float32, so one that should equal a threshold may fall just short.
ROUNDING = 1e-6


def row_blocks(documents: int) -> list[slice]:
    return blocks(documents, max(1, BLOCK_CELLS // documents))


def in_order(embedding: Embedding) -> Iterator[tuple[int, Ints, Floats]]:
    """Each document in the input's order: its row, the earlier rows, and how like them it is."""
    order = np.arange(len(embedding.vectors)) if embedding.order is None else embedding.order
    for block in row_blocks(len(order)):
        for place, similarity in enumerate(embedding.similarities(order[block]), block.start):
            yield int(order[place]), order[:place], similarity[order[:place]]
