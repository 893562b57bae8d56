"""Spherical k-means (Dhillon and Modha, 2001), from k-means++ starts.

scikit-learn's is Euclidean: its centres are not kept at length 1, so a loose cluster's short centre
draws documents that are like nothing. The papers cluster by cosine.
"""

import numpy as np
from scipy import sparse

from purport._runtime.arrays import Floats, Ints
from purport._runtime.parallel import thread_map
from purport.clustering import graph
from purport.clustering.agglomerate import lloyd
from purport.clustering.centres import sums_of
from purport.errors import LimitError
from purport.settings import Settings
from purport.vectors.embedding import Embedding

# k-means stops at the first fair answer, so the best of several starts is kept.
STARTS = 10
# The centres, and the documents' products with them, may each take 1 GB on a thread.
MOST_CELLS = 250_000_000
# Documents that k is chosen on. They are in the order of their keys, which is a fair draw.
CHOOSING_DOCUMENTS = 10_000


def cluster(embedding: Embedding, k: int | None, settings: Settings) -> Ints:
    count = chosen_k(embedding, k, settings)
    points = embedding.unit_vectors()
    if count * max(points.shape) > MOST_CELLS:
        raise LimitError(
            f"{count:,} centres are too many for kmeans on these documents. "
            f"Ask for at most {MOST_CELLS // max(points.shape):,} clusters, or use graph."
        )

    def run(random: np.random.Generator) -> tuple[float, Ints]:
        labels = lloyd(points, _start(points, count, random))
        # The lengths of the clusters' sums add up to every document's cosine to its centre.
        return float(np.linalg.norm(sums_of(points, labels), axis=1).sum()), labels

    runs = thread_map(run, np.random.default_rng(settings.seed).spawn(STARTS))
    return max(runs, key=lambda each: each[0])[1]


def chosen_k(embedding: Embedding, k: int | None, settings: Settings) -> int:
    """`k` if it is a number, or else the number of clusters that `graph` finds."""
    if k is not None:
        return k
    sample = embedding.vectors[:CHOOSING_DOCUMENTS]
    return int(graph.cluster_vectors(sample, None, settings.seed).max()) + 1


def _start(points: Floats | sparse.csr_array, count: int, random: np.random.Generator) -> Ints:
    """Each document with its nearest seed. One far from the seeds so far is likelier to be next."""
    documents = points.shape[0]
    labels, nearest = np.zeros(documents, np.int64), np.full(documents, -1.0)
    free = np.ones(documents, bool)
    for label in range(count):
        chances = np.maximum(1 - nearest, 1e-9) * free
        seed = random.choice(documents, p=chances / chances.sum())
        similarity = points @ sums_of(points[[seed]], np.zeros(1, np.int64))[0]
        closer = free & (similarity > nearest)
        labels[closer], nearest[closer] = label, similarity[closer]
        labels[seed], free[seed] = label, False
    return labels
