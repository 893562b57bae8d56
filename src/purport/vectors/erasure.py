"""Concept erasure: a space without the directions that a column's values decide."""

from dataclasses import dataclass, replace

import numpy as np

from purport._runtime.arrays import Floats, Ints, quantise
from purport._runtime.serialise import tagged
from purport._runtime.work import QUIET, Work
from purport.concepts.analysis import Analysis
from purport.concepts.counts import tally
from purport.vectors.embedding import Credit, Embedding, Space

# A direction goes if the values account for this share of the variance along it (eta squared).
DECIDED = 0.5
# The mean of fewer texts than this tells more of them than of their value.
FEWEST_TEXTS = 10


@tagged("erased")
@dataclass(frozen=True)
class Erased:
    space: Space
    axes: Floats
    """Quantised rows, orthonormal to that precision."""

    def embed(self, analysis: Analysis, work: Work = QUIET) -> Embedding:
        return self.of(self.space.embed(analysis, work))

    def of(self, embedding: Embedding) -> Embedding:
        return replace(embedding, vectors=quantise(self._without(embedding.vectors)))

    def credit(self, embedding: Embedding, document: int, target: Floats) -> Credit:
        return self.space.credit(embedding, document, target)

    def _without(self, vectors: Floats) -> Floats:
        # In float64 these products are exact, so a vector is the same in any batch.
        axes = self.axes.astype(np.float64)
        return vectors - (vectors @ axes.T) @ axes


def erased(space: Space, embedding: Embedding, value: Ints) -> tuple[Space, Embedding]:
    """`value` numbers each document's from 0, and is -1 where it has none."""
    own = np.flatnonzero((value >= 0) & (np.bincount(value + 1)[value + 1] >= FEWEST_TEXTS))
    _, group, sizes = np.unique(value[own], False, True, True)
    if len(sizes) < 2:
        return space, embedding
    centred = embedding.vectors[own] - embedding.vectors[own].mean(axis=0)
    sums = tally(group, np.arange(len(own)), (len(sizes), len(own))) @ centred
    _, between, axes = np.linalg.svd(sums / np.sqrt(sizes, dtype=np.float32)[:, None], False)
    total = np.square(centred @ axes.T).sum(axis=0)
    # The means of random groups differ too: by this much along the axis that parts them best.
    chance = (1 + np.sqrt(len(sizes) / centred.shape[1])) ** 2 * np.square(centred).sum() / len(own)
    decided = np.square(between) - chance > DECIDED * total
    if not decided.any():
        return space, embedding
    without = Erased(space, quantise(axes[decided]))
    return without, without.of(embedding)
