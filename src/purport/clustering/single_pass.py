"""Single pass: in order, each document joins the most similar cluster, or starts one."""

import numpy as np

from purport._runtime.arrays import Ints
from purport.clustering.similarity_rows import in_order, least_similarity
from purport.settings import Settings
from purport.vectors.embedding import Embedding


def cluster(embedding: Embedding, k: int | None, settings: Settings) -> Ints:
    """Similarity to a cluster is the cosine to its centroid, which similarities alone give."""
    least = least_similarity(embedding, settings.threshold)
    labels = np.zeros(len(embedding.vectors), np.int64)
    # The squared length of each cluster's sum: the similarities of all its pairs, added.
    squares = np.zeros(len(labels))
    for row, earlier, similarity in in_order(embedding):
        totals = np.bincount(labels[earlier], similarity)
        cosines = totals / np.sqrt(squares[: len(totals)])
        if len(totals) and cosines.max() >= least:
            labels[row] = cosines.argmax()
            squares[labels[row]] += 2 * totals[labels[row]] + 1
        else:
            labels[row] = len(totals)
            squares[labels[row]] = 1
    return labels
