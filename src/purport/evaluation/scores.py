"""How well clusters agree with known classes.

AMI and ARI equal scikit-learn's, whose import takes longer than a small comparison does.
"""

import numpy as np
from numpy.typing import ArrayLike

from purport._runtime.arrays import Floats, Ints, ranges
from purport.errors import InputError

SCORES = {
    "f_measure": "F-measure",
    "entropy": "Entropy",
    "purity": "Purity",
    "ami": "AMI",
    "ari": "ARI",
}
"""Each score's name and title. Entropy is in bits, and is the one that is better when lower."""


def scores(classes: ArrayLike, clusters: ArrayLike) -> dict[str, float]:
    """Score a clustering against known classes.

    Parameters
    ----------
    classes : array-like
        The true class of each document, as numbers or strings.
    clusters : array-like
        The cluster of each document, in the same order. -1 is a cluster like any other.

    Returns
    -------
    dict of str to float
        `f_measure`: each class's best F over the clusters, weighted by class size. `entropy`: each
        cluster's entropy of classes in bits, weighted by cluster size; lower is better. `purity`:
        the share of documents in their cluster's commonest class. `ami` and `ari`: adjusted mutual
        information and the adjusted Rand index, which are 0 by chance.

    Raises
    ------
    InputError
        If the two are empty, or differ in length.

    Examples
    --------
    >>> scores(["cat", "cat", "car", "car"], [0, 0, 0, 1])["purity"]
    0.75
    """
    shape = np.shape(classes)
    if shape != np.shape(clusters) or len(shape) != 1 or not shape[0]:
        raise InputError(
            "Expected a class and a cluster for each of one or more documents, not arrays of the "
            f"shapes {shape} and {np.shape(clusters)}."
        )
    numbered = [np.unique(each, return_inverse=True)[1] for each in (classes, clusters)]
    class_sizes, cluster_sizes = map(np.bincount, numbered)
    (row, column), both = np.unique(np.stack(numbered), axis=1, return_counts=True)
    documents = both.sum()
    best_f, commonest = np.zeros(len(class_sizes)), np.zeros(len(cluster_sizes))
    np.maximum.at(best_f, row, 2 * both / (class_sizes[row] + cluster_sizes[column]))
    np.maximum.at(commonest, column, both)
    same = len(both) == len(class_sizes) == len(cluster_sizes)
    return {
        "f_measure": float(best_f @ class_sizes / documents),
        "entropy": float(both @ np.log2(cluster_sizes[column] / both) / documents),
        "purity": float(commonest.sum() / documents),
        "ami": 1.0 if same else _ami(both, class_sizes, cluster_sizes),
        "ari": 1.0 if same else _ari(both, class_sizes, cluster_sizes),
    }


def _ari(both: Ints, classes: Ints, clusters: Ints) -> float:
    """The adjusted Rand index (Hubert and Arabie, 1985), from the sizes of cells and margins."""
    shared, one, other = (float(sizes @ (sizes - 1)) for sizes in (both, classes, clusters))
    chance = one * other / float(both.sum() * (both.sum() - 1))
    return (shared - chance) / ((one + other) / 2 - chance)


def _ami(both: Ints, classes: Ints, clusters: Ints) -> float:
    """Adjusted mutual information (Vinh, Epps and Bailey, 2010), over the mean entropy."""
    total = int(both.sum())
    joint, one, other = (
        sizes @ np.log(total / sizes) / total for sizes in (both, classes, clusters)
    )
    log_factorial = np.append(0, np.log(np.arange(1, total + 1)).cumsum())

    def log_choices(among: Ints | int, chosen: Ints | int) -> Floats:
        return log_factorial[among] - log_factorial[chosen] - log_factorial[among - chosen]

    chance = 0.0
    sizes, repeats = np.unique(clusters, return_counts=True)
    for a, times in zip(*np.unique(classes, return_counts=True), strict=True):
        # Each overlap that a class of this size can have with a cluster of each size.
        first, last = np.maximum(1, a + sizes - total), np.minimum(a, sizes)
        n, b = ranges(first, last + 1), sizes.repeat(last + 1 - first)
        probability = np.exp(
            log_choices(a, n) + log_choices(total - a, b - n) - log_choices(total, b)
        )
        information = n / total * np.log(total * n / (a * b))
        chance += times * (probability * information) @ repeats.repeat(last + 1 - first)
    return float((one + other - joint - chance) / ((one + other) / 2 - chance))
