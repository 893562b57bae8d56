"""Approximate nearest neighbours by NN-descent (Dong, Charikar and Li, 2011).

A neighbour's neighbour is likely to be a neighbour. The vectors of one small cell share their
candidates, so that each step is a matrix product. Products of quantised vectors are exact, so
neither the cores nor the processor change the result.
"""

import numpy as np
from scipy import sparse

from purport._runtime.arrays import Floats, Ints, quantise
from purport._runtime.parallel import thread_map
from purport.clustering.cells import cells_of
from purport.clustering.neighbours import best, nearest

# Up to here, comparing every pair is as quick as NN-descent.
EXACT_DOCUMENTS = 25_000
# With these sizes it finds 97% of the 30 nearest among 50,000 short texts.
CELL_SIZE = 32
# The nearest cells, whose vectors are a cell's first candidates.
FIRST_CELLS = 48
# Neighbours' neighbours tried for each cell in a round.
CANDIDATES = 2000
ROUNDS = 3


def neighbours_among(vectors: Floats, count: int) -> tuple[Ints, Floats]:
    """`best` for each unit vector, itself included, in time that grows with their number alone."""
    if len(vectors) <= EXACT_DOCUMENTS:
        return nearest(lambda rows: vectors[rows] @ vectors.T, (len(vectors),) * 2, count)
    return approximate(vectors, count)


def approximate(vectors: Floats, count: int) -> tuple[Ints, Floats]:
    """Most of each vector's `count` nearest, and their similarities, highest first."""
    vectors = np.asarray(vectors, np.float32)
    total, count = len(vectors), min(count, len(vectors))
    cells = list(cells_of(vectors, CELL_SIZE))
    centres = quantise(np.array([vectors[cell].sum(axis=0) for cell in cells]))
    near, _ = nearest(lambda rows: centres[rows] @ centres.T, (len(cells),) * 2, FIRST_CELLS)
    found = np.empty((total, count), np.int64)
    similarities = np.empty(found.shape, vectors.dtype)

    def choose(cell: Ints, candidates: Ints) -> None:
        columns, similarities[cell] = best(vectors[cell] @ vectors[candidates].T, count)
        found[cell] = candidates[columns]

    def begin(number: int) -> None:
        # The first `count` rows are added so that there are never too few.
        parts = [cells[each] for each in (number, *near[number])]
        choose(cells[number], np.unique(np.concatenate([np.arange(count), *parts])))

    def refine(cell: Ints) -> None:
        linked = np.union1d(cell, links[cell].indices)
        further, paths = np.unique(previous[linked], return_counts=True)
        choose(cell, np.union1d(linked, further[np.argsort(-paths, kind="stable")[:CANDIDATES]]))

    thread_map(begin, range(len(cells)))
    for _ in range(ROUNDS):
        previous = found.copy()
        ones, bounds = np.ones(found.size, bool), np.arange(total + 1) * count
        links = sparse.csr_array((ones, found.flatten(), bounds), (total, total))
        links = links + links.T
        thread_map(refine, cells)
    return found, similarities
