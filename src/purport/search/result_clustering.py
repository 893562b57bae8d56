"""Cut a page of results into senses, which differ in size far more than a corpus's themes do."""

import numpy as np

from purport._runtime.arrays import Floats, Ints, unit
from purport.clustering.neighbours import best

AVERAGING_PASSES = 2
# Groups join while their mean similarity is this many standard deviations of all the page's.
JOINING_DEVIATIONS = 1.1
# Each result is averaged with this many neighbours, times the square root of the page's size.
REACH = 1.6
# A page of two or three clear senses deviates so much that nothing would join.
HIGHEST_THRESHOLD = 0.45


def senses(vectors: Floats) -> Ints:
    """Average each vector with its nearest, then link groups by their mean similarity."""
    if len(vectors) < 3:
        return np.zeros(len(vectors), np.int64)
    from scipy.cluster.hierarchy import fcluster, linkage

    count = np.sqrt(len(vectors)) * REACH
    nearest, similarity = best(vectors @ vectors.T, max(2, int(count)))
    links = np.zeros((len(vectors),) * 2, np.float32)
    np.put_along_axis(links, nearest, similarity.clip(0), axis=1)
    for _ in range(AVERAGING_PASSES):
        vectors = unit((links + links.T) @ vectors)
    pairs = (vectors @ vectors.T)[np.triu_indices(len(vectors), 1)]
    threshold = min(JOINING_DEVIATIONS * pairs.std(), HIGHEST_THRESHOLD)
    return fcluster(linkage((1 - pairs).clip(0), "average"), 1 - threshold, "distance") - 1
