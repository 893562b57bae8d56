"""How well clusters agree with known classes."""

import numpy as np
from numpy.typing import ArrayLike

SCORES = {
    "f_measure": "F-measure",
    "entropy": "Entropy",
    "purity": "Purity",
    "ami": "AMI",
    "ari": "ARI",
}
"""Each score's name and title. Entropy is in bits, and is the one that is better when lower."""


def scores(classes: ArrayLike, clusters: ArrayLike) -> dict[str, float]:
    """Each of `SCORES`, given each document's class and cluster."""
    from sklearn import metrics

    table = metrics.cluster.contingency_matrix(classes, clusters, sparse=True)
    class_sizes, cluster_sizes = (np.asarray(table.sum(axis)).ravel() for axis in (1, 0))
    cells = table.tocoo()
    both, documents = cells.data, class_sizes.sum()
    best_f = np.zeros(len(class_sizes))
    np.maximum.at(best_f, cells.row, 2 * both / (class_sizes[cells.row] + cluster_sizes[cells.col]))
    return {
        "f_measure": float(best_f @ class_sizes / documents),
        "entropy": float(both @ np.log2(cluster_sizes[cells.col] / both) / documents),
        "purity": float(table.max(axis=0).sum() / documents),
        "ami": float(metrics.adjusted_mutual_info_score(classes, clusters)),
        "ari": float(metrics.adjusted_rand_score(classes, clusters)),
    }
