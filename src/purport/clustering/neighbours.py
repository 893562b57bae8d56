"""Each document's nearest others."""

from collections.abc import Callable

import numpy as np

from purport.arrays import Floats, Ints
from purport.parallel import blocks, thread_map

# Similarities held at a time on each thread: 16 MB, whatever the number of documents.
BLOCK_CELLS = 4_000_000


def best(similarities: Floats, count: int) -> tuple[Ints, Floats]:
    """The columns and values of each row's `count` highest, the highest first."""
    count = min(count, similarities.shape[1])
    columns = np.sort(np.argpartition(similarities, -count, axis=1)[:, -count:], axis=1)
    values = np.take_along_axis(similarities, columns, axis=1)
    order = np.argsort(-values, axis=1, kind="stable")
    return np.take_along_axis(columns, order, axis=1), np.take_along_axis(values, order, axis=1)


def nearest(
    similarities: Callable[[slice], Floats], shape: tuple[int, int], count: int
) -> tuple[Ints, Floats]:
    """`best` of a matrix of this shape, which is computed a block of rows at a time."""
    rows = blocks(shape[0], max(16, min(512, BLOCK_CELLS // shape[1])))
    found = thread_map(lambda block: best(similarities(block), count), rows)
    return np.vstack([each for each, _ in found]), np.vstack([each for _, each in found])
