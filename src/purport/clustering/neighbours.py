"""Each document's nearest others, exactly."""

from collections.abc import Callable

import numpy as np

from purport._runtime.arrays import Floats, Ints, bounds_of
from purport._runtime.parallel import blocks, thread_map

# Similarities held at a time on each thread: 16 MB, whatever the number of documents.
BLOCK_CELLS = 4_000_000
# Groups of columns for each neighbour wanted. With this many, few groups hold two of the best.
GROUPS_PER_NEIGHBOUR = 6


def best(similarities: Floats, count: int) -> tuple[Ints, Floats]:
    """The columns and values of each row's `count` highest, highest first; of equals, leftmost."""
    height, width = similarities.shape
    count = min(count, width)
    if not height or not count:
        return np.zeros((height, count), np.int64), similarities[:, :count]
    row, column = np.divmod(np.flatnonzero(_contenders(similarities, count)), width)
    lengths = np.bincount(row, minlength=height)
    starts = bounds_of(lengths)[:-1]
    lined_up = np.full((height, lengths.max()), np.inf, similarities.dtype)
    lined_up[row, np.arange(len(row)) - starts[row]] = -similarities[row, column]
    columns = column[starts[:, None] + np.argsort(lined_up, axis=1, kind="stable")[:, :count]]
    return columns, np.take_along_axis(similarities, columns, axis=1)


def _contenders(similarities: Floats, count: int) -> np.ndarray:
    """A mask of each row's `count` highest and a few more, for far less than a partition costs."""
    height, width = similarities.shape
    groups = min(width, max(128, GROUPS_PER_NEIGHBOUR * count))
    peaks = similarities[:, : width - width % groups].reshape(height, -1, groups).max(axis=1)
    # At least `count` values reach the lowest of the `count` highest peaks.
    floor = np.sort(peaks, axis=1)[:, -count, None]
    kept = similarities >= floor
    # Where much of a row is level with that, as zeros are in sparse data, the first few will do.
    flat = np.flatnonzero((peaks == floor).sum(axis=1) > count)
    level = similarities[flat] == floor[flat]
    kept[flat] &= ~level | (np.cumsum(level, axis=1, dtype=np.int32) <= count)
    return kept


def nearest(
    similarities: Callable[[slice], Floats], shape: tuple[int, int], count: int
) -> tuple[Ints, Floats]:
    """`best` of a matrix of this shape, which is computed a block of rows at a time."""
    rows = blocks(shape[0], max(16, min(256, BLOCK_CELLS // shape[1])))
    found = thread_map(lambda block: best(similarities(block), count), rows)
    return np.vstack([each for each, _ in found]), np.vstack([each for _, each in found])
