"""Label propagation: each text's classes are drawn toward those of its nearest neighbours."""

import numpy as np
from scipy import sparse

from purport._runtime.arrays import Floats, quantise
from purport.clustering.descent import neighbours_among
from purport.clustering.knn_graph import links_to

NEIGHBOURS = 15
# With fewer texts to a class than this, a text's neighbours are often of other classes.
AMPLE_TEXTS = 30


def neighbour_links(vectors: Floats, classes: int) -> sparse.csr_array:
    """Links both ways between near texts. A row sums to 1, or to less where texts are few."""
    texts = len(vectors)
    count = min(NEIGHBOURS + 1, round(texts**0.5) + 1, texts)
    links = links_to(neighbours_among(quantise(vectors), count)[0][:, 1:])
    return links * min(1.0, ((texts - 1) / classes / AMPLE_TEXTS) ** 0.5)


def softmax(logits: Floats) -> Floats:
    powers = np.exp(logits - logits.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)
