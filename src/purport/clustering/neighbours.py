"""Each document's nearest others: exact among few, and from a search graph among many."""

from collections.abc import Callable

import numpy as np

from purport._runtime.arrays import Floats, Ints, bounds_of
from purport._runtime.parallel import blocks, cores, thread_map

# Similarities held at a time on each thread: 16 MB, whatever the number of documents.
BLOCK_CELLS = 4_000_000
# Up to here, comparing every pair is as quick as building a search graph.
EXACT_DOCUMENTS = 25_000
# Groups of columns for each neighbour wanted. With this many, few groups hold two of the best.
GROUPS_PER_NEIGHBOUR = 6

# The search graph's links for each document, and the candidates kept to build it and to search it.
# With these it finds 97% of the 30 nearest, and few documents miss half of theirs.
LINKS = 24
BUILD_BREADTH = 96
SEARCH_BREADTH = 48
# Vectors in one call to the search graph: a fraction of a second, so that Ctrl-C is heard.
BLOCK_VECTORS = 2048
# It holds whole numbers up to this, whose products are quick, and exact on every processor.
_SCALE = 127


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


def neighbours_among(vectors: Floats, count: int) -> tuple[Ints, Floats]:
    """`best` for each unit vector, itself included, in time that grows with their number alone."""
    if len(vectors) <= EXACT_DOCUMENTS:
        return nearest(lambda rows: vectors[rows] @ vectors.T, (len(vectors),) * 2, count)
    found = _approximate(vectors, count)

    def similarities(rows: slice) -> Floats:
        return np.einsum("ij,ikj->ik", vectors[rows], vectors[found[rows]])

    step = max(1, BLOCK_CELLS // (count * vectors.shape[1]))
    return found, np.vstack(thread_map(similarities, blocks(len(vectors), step)))


def _approximate(vectors: Floats, count: int) -> Ints:
    """Most of each vector's nearest, from a search graph (HNSW; Malkov and Yashunin, 2018)."""
    from usearch.index import Index

    whole = np.rint(np.asarray(vectors, np.float32) * _SCALE).astype(np.int8)
    index = Index(
        ndim=whole.shape[1],
        metric="ip",
        dtype="i8",
        connectivity=LINKS,
        expansion_add=BUILD_BREADTH,
        expansion_search=SEARCH_BREADTH,
        enable_key_lookups=False,
    )
    rows = blocks(len(whole), BLOCK_VECTORS)
    for block in rows:
        # On one thread: with more, the links would depend on which ran first.
        index.add(np.arange(block.start, block.stop), whole[block], threads=1)

    def search(block: slice) -> Ints:
        found = index.search(whole[block], count, threads=cores())
        keys = np.atleast_2d(found.keys).astype(np.int64)
        # Among many equal vectors a search may come back short. Its last find then repeats.
        counts = np.asarray(getattr(found, "counts", keys.shape[1])).reshape(-1, 1).astype(np.int64)
        return np.take_along_axis(keys, np.minimum(np.arange(count), counts - 1), axis=1)

    return np.vstack([search(block) for block in rows])
