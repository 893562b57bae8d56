"""The default algorithm at scale: cluster a sample, and place the rest by what it shows."""

from functools import partial

import numpy as np

from purport._runtime.arrays import Floats, Ints, bounds_of
from purport._runtime.parallel import blocks
from purport._runtime.work import QUIET, Work
from purport.clustering.centres import discriminants
from purport.clustering.graph import cluster_vectors
from purport.clustering.stock import with_stock_answers

# A subject of one document in a thousand has more members in this sample than a document has links.
SAMPLE_DOCUMENTS = 50_000
BATCH_VECTORS = 8192
# Agglomeration's cost is the documents times the clusters. Past both of these, it goes by parts.
MOST_CLUSTERS = 500
FEW_DOCUMENTS = 5000
# Parts at a time: at least this many, so that few rounds are needed.
FEWEST_PARTS = 50

CLUSTERING = "Clustering"
PLACING = "Placing documents"


def cluster(
    vectors: Floats, k: int | None, seed: int, work: Work = QUIET, copies: Ints | None = None
) -> Ints:
    """Cluster quantised vectors, perhaps on disk, of which any leading part is a fair sample.

    `copies` are the documents that hold each text.
    """
    if copies is not None:
        # It may cluster twice, and a checkpoint holds one result of a stage.
        works = iter([work])

        def plainly(vectors: Floats, k: int | None) -> Ints:
            return cluster(vectors, k, seed, next(works, Work(work.progress)))

        return with_stock_answers(plainly, vectors, k, copies)
    if k == 1:
        return np.zeros(len(vectors), np.int64)
    if k == len(vectors):
        return np.arange(len(vectors))
    if k is not None and k > MOST_CLUSTERS and len(vectors) > FEW_DOCUMENTS:
        return _by_parts(vectors, k, seed, work)
    sample = np.asarray(vectors[:SAMPLE_DOCUMENTS], np.float32)

    def of_sample() -> Ints:
        work.progress(CLUSTERING, 0, 1)
        return cluster_vectors(sample, k, seed)

    labels = work.once(CLUSTERING, of_sample)
    rest = vectors[len(sample) :]
    if not len(rest):
        return labels
    batches = [rest[block] for block in blocks(len(rest), BATCH_VECTORS)]
    placed = work.map(PLACING, partial(_place, *discriminants(sample, labels)), batches)
    return np.concatenate([labels, *placed])


def _place(weights: Floats, offsets: Floats, vectors: Floats) -> Ints:
    return (vectors.astype(np.float64) @ weights + offsets).argmax(axis=1)


def _by_parts(vectors: Floats, k: int, seed: int, work: Work) -> Ints:
    """Cut the documents into broad parts, and give each its share of the clusters."""
    count = min(MOST_CLUSTERS, max(FEWEST_PARTS, int(np.sqrt(k))))
    part = cluster(vectors, count, seed, work)
    if np.bincount(part).max() > 0.9 * len(part):
        # Nearly all are alike, and would be again in the next round. Any cut is as good.
        large = part == np.bincount(part).argmax()
        part = np.where(large & (np.cumsum(large) % 2 == 0), count, part)
    sizes = np.bincount(part)
    # One cluster for each part, and the others in proportion to the documents left.
    shares = 1 + np.diff(bounds_of(sizes - 1) * (k - len(sizes)) // (len(part) - len(sizes)))
    members = np.split(np.argsort(part, kind="stable"), bounds_of(sizes)[1:-1])
    labels, first = np.empty(len(part), np.int64), 0
    for rows, share in zip(members, shares.tolist(), strict=True):
        work.progress("Dividing clusters", first, k)
        labels[rows] = first + cluster(vectors[rows], share, seed)
        first += share
    return labels
