"""Choose the number of clusters: weigh each level, and take the one that agrees best with them."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import ceil

import numpy as np

from purport._runtime.arrays import Bools, Floats, Ints
from purport._runtime.parallel import thread_map
from purport.clustering.centres import sums_of

# What each measure adds to the log odds that a level is the right one. Scores are level for some
# way around these, which `python -m benchmarks.levels` fits.
WEIGHTS = {"modularity": 22, "leakage": -60, "silhouette": 37, "knee": 8, "nesting": 75}
# The links of each document that modularity and leakage count.
NEAREST = 10
# Enough documents to measure a silhouette on.
SILHOUETTE_DOCUMENTS = 1500
# The knee and the nesting compare a level with those of this many times fewer, or more, clusters.
STEP = 1.7
# The mean size of a cluster lies between these, until there are ENOUGH_CLUSTERS: no name tells
# what thousands of documents are about.
MEAN_SIZES = (3, 1000)
ENOUGH_CLUSTERS = 12


@dataclass(frozen=True)
class Levels:
    """Clusterings of one corpus, the coarsest first. The arrays have a row for each."""

    labels: list[Ints]
    k: Ints
    measures: Floats
    """A column for each of the `WEIGHTS`."""
    agreement: Floats
    """The mean of ARI and NMI between two levels, were the finer to lie within the coarser."""

    @classmethod
    def of(
        cls, clusterings: Iterable[Ints], main: Floats, points: Floats, neighbours: Ints
    ) -> "Levels":
        """`clusterings` run from the finest down to two clusters, and are judged on a sample.

        `main` are the leading documents along their principal axes, with a whole spread of 1.
        `points` have the directions of mere wording shrunk too, and `neighbours` are theirs.
        """

        def measured(labels: Ints) -> tuple[Ints, tuple[float, ...]]:
            own = labels[: len(points)]
            explained = (sums_of(main, own) ** 2).sum(axis=1) @ (1 / np.bincount(own).clip(1))
            return labels, (
                *_by_links(own, neighbours),
                _silhouette(points, own),
                explained / len(own),
            )

        labels, found = zip(*thread_map(measured, clusterings)[::-1], strict=True)
        *measures, explained = np.transpose(found)
        k = np.array([each.max() + 1 for each in labels])
        # The knee: the spread that is gained on the way to a level, against that gained after it.
        steps = np.log(k) + np.log(STEP) * np.arange(-1, 2)[:, None]
        before, after = np.diff(np.interp(steps, np.log([1, *k]), [0, *explained]), axis=0)
        knee = np.log(before.clip(1e-3) / after.clip(1e-3))
        finer = np.abs(np.log(k) - steps[2][:, None]).argmin(axis=1)
        nesting = [_purity(labels[at], each) for at, each in zip(finer, labels, strict=True)]
        return cls(list(labels), k, np.column_stack([*measures, knee, nesting]), _agreement(labels))

    @property
    def prior(self) -> Floats:
        """Each level's log odds before any measure. Levels that lie close together share theirs."""
        return np.log(np.gradient(np.log(self.k)))

    @property
    def usual(self) -> Bools:
        """The levels that may be chosen. The finest only serve to measure others by."""
        documents = len(self.labels[0])
        fewest = min(ENOUGH_CLUSTERS, ceil(documents / MEAN_SIZES[1]))
        most = max(2, min(self.k[-1] / STEP, documents / MEAN_SIZES[0]))
        return (fewest <= self.k) & (self.k <= most)

    def best(self, weights: Iterable[float] = WEIGHTS.values()) -> int:
        """The index of the level to choose. Where several are likely, one between loses least."""
        rows = np.flatnonzero(self.usual)
        merit = (self.measures @ np.array([*weights]) + self.prior)[rows]
        odds = np.exp(merit - merit.max())
        return int(rows[np.argmax(self.agreement[np.ix_(rows, rows)] @ odds)])


def _by_links(labels: Ints, neighbours: Ints) -> tuple[float, float]:
    """Modularity, and leakage: the share of links that go to a cluster's most linked other."""
    count = int(labels.max()) + 1
    pairs = count * labels[:, None] + labels[neighbours[:, 1 : NEAREST + 1]]
    links = np.bincount(pairs.ravel(), minlength=count**2).reshape(count, count) / (2 * pairs.size)
    links = links + links.T
    modularity = links.trace() - (links.sum(axis=1) ** 2).sum()
    np.fill_diagonal(links, 0)
    return float(modularity), float(links.max(axis=1).sum())


def _silhouette(points: Floats, labels: Ints) -> float:
    """Rousseeuw's, of unit points by cosine distance, for which clusters' sums are enough."""
    sizes = np.bincount(labels).astype(np.float32)
    cosines = points[:SILHOUETTE_DOCUMENTS] @ (sums_of(points, labels) / sizes.clip(1)[:, None]).T
    own = np.arange(len(cosines)), labels[:SILHOUETTE_DOCUMENTS]
    size = sizes[own[1]]
    inside = 1 - (cosines[own] * size - 1) / (size - 1).clip(1)
    cosines[own] = -1
    outside = 1 - cosines.max(axis=1)
    return float(((outside - inside) / np.maximum(inside, outside).clip(1e-6) * (size > 1)).mean())


def _purity(finer: Ints, coarser: Ints) -> float:
    """The share of documents that are with most of their finer cluster in the coarser level."""
    shape = (int(finer.max()) + 1, int(coarser.max()) + 1)
    both = np.bincount(finer * shape[1] + coarser, minlength=shape[0] * shape[1]).reshape(shape)
    return float(both.max(axis=1).sum() / len(finer))


def _agreement(levels: Iterable[Ints]) -> Floats:
    shares = [np.bincount(labels) / len(labels) for labels in levels]
    chance = np.array([each @ each for each in shares])
    entropy = np.array([-each @ np.log(each) for each in shares])
    both = np.outer(chance, chance)
    ari = (np.minimum.outer(chance, chance) - both) / (np.add.outer(chance, chance) / 2 - both)
    return ari / 2 + np.minimum.outer(entropy, entropy) / np.add.outer(entropy, entropy)
