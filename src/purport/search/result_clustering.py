"""Cut a page of results into senses, which differ in size far more than a corpus's themes do."""

import numpy as np

from purport._runtime.arrays import Floats, Ints, unit
from purport.clustering.neighbours import best
from purport.clustering.ward import cut

AVERAGING_PASSES = 2
# Groups merge while their mean similarity is this many standard deviations of all the page's.
MERGING_DEVIATIONS = 1.1
# Each result is averaged with this many neighbours, times the square root of the page's size.
NEIGHBOUR_FACTOR = 1.6
# A page of two or three clear senses deviates so much that nothing would merge.
HIGHEST_THRESHOLD = 0.45


def cluster_page(vectors: Floats, k: int | None) -> Ints:
    """Smooth the vectors over their k-NN graph, then cut an average-linkage dendrogram.

    The cut gives `k` groups, or else lies at a height set by the spread of the similarities.
    """
    if len(vectors) < 3:
        return np.arange(len(vectors)) % (k or 1)
    from scipy.cluster.hierarchy import fcluster, linkage

    count = np.sqrt(len(vectors)) * NEIGHBOUR_FACTOR
    nearest, similarity = best(vectors @ vectors.T, max(2, int(count)))
    links = np.zeros((len(vectors),) * 2, np.float32)
    np.put_along_axis(links, nearest, similarity.clip(0), axis=1)
    for _ in range(AVERAGING_PASSES):
        vectors = unit((links + links.T) @ vectors)
    pairs = (vectors @ vectors.T)[np.triu_indices(len(vectors), 1)]
    merges = linkage((1 - pairs).clip(0), "average")
    if k:
        return cut(merges, k)
    threshold = min(MERGING_DEVIATIONS * pairs.std(), HIGHEST_THRESHOLD)
    return fcluster(merges, 1 - threshold, "distance") - 1
