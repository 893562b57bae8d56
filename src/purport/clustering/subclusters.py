"""Subclusters: a finer clustering of all the documents, nested within their clusters."""

import numpy as np

from purport._runtime.arrays import Floats, Ints, unit
from purport.clustering import sampled
from purport.clustering.centres import sums_of

# A cluster of n texts stands for this many subclusters for each square root of n, and for at least
# the fewest: 2.5 up to 100 texts, 4 for 250, and 8 for 1,000.
PER_ROOT = 0.25
FEWEST = 2.5
# There is at most one subcluster for this many texts.
SMALLEST = 3


def most_subclusters(labels: Ints) -> int:
    """How many parts these clusters are cut into. A cluster that gets only one keeps none."""
    sizes = np.unique(labels, return_counts=True)[1]
    wanted = np.maximum(FEWEST, PER_ROOT * np.sqrt(sizes)).sum()
    k = min(round(wanted), len(labels) // SMALLEST, sampled.MOST_CLUSTERS)
    return k if k > len(sizes) else 0


def subclusters_of(vectors: Floats, labels: Ints, seed: int) -> tuple[Ints, Ints]:
    """Each vector's subcluster, from 0, or -1 if its cluster has none; and each one's cluster.

    All are clustered together, so that a mixed cluster gets more subclusters than a pure one. Each
    belongs to the cluster that has most of it, and its other vectors join their own nearest.
    """
    sizes = np.bincount(labels)
    if not (k := most_subclusters(labels)):
        return np.full(len(labels), -1), labels[:0]
    fine = sampled.cluster(vectors, k, seed)
    overlap = np.bincount(fine * len(sizes) + labels, minlength=k * len(sizes))
    home = overlap.reshape(k, -1).argmax(axis=1)
    kept = np.bincount(home)[home] > 1
    found = np.where(kept[fine] & (home[fine] == labels), np.cumsum(kept)[fine] - 1, -1)
    if kept.any():
        centres = sums_of(vectors[found >= 0], found[found >= 0])
        strays = found < 0
        found[strays] = nearest_within(vectors[strays], labels[strays], centres, home[kept])
    return found, home[kept]


def nearest_within(vectors: Floats, labels: Ints, centres: Floats, homes: Ints) -> Ints:
    """For each vector, the nearest of the centres whose home is its label, or -1 if none is."""
    found = np.full(len(labels), -1)
    for label in np.intersect1d(labels, homes).tolist():
        rows, own = labels == label, np.flatnonzero(homes == label)
        found[rows] = own[(vectors[rows] @ unit(centres[own]).T).argmax(axis=1)]
    return found
