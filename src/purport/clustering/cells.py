"""Cut vectors into small cells of near ones, in time that grows as n log n."""

from collections.abc import Iterator

import numpy as np

from purport._runtime.arrays import Floats, Ints, quantise
from purport._runtime.parallel import blocks
from purport.clustering.centres import sums_of

# The parts that one step cuts into. Each step parts some true neighbours, so steps are few.
MOST_PARTS = 128
# The vectors for each part that place the centres, and the passes over them.
SAMPLE = 48
PASSES = 4
BLOCK_ROWS = 8192


def cells_of(vectors: Floats, size: int) -> Iterator[Ints]:
    """The sorted rows of each cell. A cell has about `size`, and under twice as many."""
    waiting = [np.arange(len(vectors))] if len(vectors) else []
    while waiting:
        rows = waiting.pop()
        if len(rows) < 2 * size:
            yield rows
            continue
        labels = _parts(vectors, rows, min(MOST_PARTS, len(rows) // size))
        if np.bincount(labels).max() > 0.9 * len(rows):  # nearly all are the same
            labels = np.arange(len(rows)) // size
        order = np.argsort(labels, kind="stable")
        waiting += np.split(rows[order], np.flatnonzero(np.diff(labels[order])) + 1)


def _parts(vectors: Floats, rows: Ints, count: int) -> Ints:
    """k-means on a sample. Quantised centres make every product exact, and so repeatable."""
    sample = np.asarray(vectors[rows[:: max(1, len(rows) // (SAMPLE * count))]], np.float32)
    centres = sample[np.linspace(0, len(sample) - 1, count).astype(int)]
    for _ in range(PASSES):
        centres = quantise(sums_of(sample, (sample @ centres.T).argmax(axis=1)))
    parts = (np.asarray(vectors[rows[at]], np.float32) for at in blocks(len(rows), BLOCK_ROWS))
    return np.concatenate([(part @ centres.T).argmax(axis=1) for part in parts])
