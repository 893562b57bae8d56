"""k-NN: in order, each document joins the commonest cluster of its nearest earlier documents."""

from collections import Counter

import numpy as np

from purport._runtime.arrays import Ints
from purport.clustering.similarity_rows import in_order, least_similarity
from purport.settings import Settings
from purport.vectors.embedding import Embedding

# Shehata's k.
NEIGHBOURS = 5


def cluster(embedding: Embedding, k: int | None, settings: Settings) -> Ints:
    """A tied vote goes to the nearest voter. With no voter, the document starts a cluster."""
    least = least_similarity(embedding, settings.threshold)
    labels = np.zeros(len(embedding.vectors), np.int64)
    clusters = 0
    for row, earlier, similarity in in_order(embedding):
        near = np.flatnonzero(similarity >= least)
        if len(near):
            voters = near[np.argsort(-similarity[near], kind="stable")[:NEIGHBOURS]]
            labels[row] = Counter(labels[earlier[voters]].tolist()).most_common(1)[0][0]
        else:
            labels[row] = clusters
            clusters += 1
    return labels
