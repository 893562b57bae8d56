"""The table of algorithms, which the command line, `compare`, the web app and the tests read."""

from collections.abc import Callable
from numbers import Real

from purport._runtime.arrays import Ints
from purport.clustering import graph, kmeans, knn, single_pass, ward
from purport.errors import InputError, LimitError, unknown
from purport.settings import Settings
from purport.vectors.embedding import Embedding

Algorithm = Callable[[Embedding, int | None, Settings], Ints]
"""Gives each document a cluster, numbered from 0 without gaps: `k` of them, if it is given."""

ALGORITHMS: dict[str, Algorithm] = {
    "graph": graph.cluster,
    "ward": ward.cluster,
    "single-pass": single_pass.cluster,
    "knn": knn.cluster,
    "kmeans": kmeans.cluster,
}

IN_ORDER = ("single-pass", "knn")
"""These take the documents in the input's order, and a threshold in place of k."""

# They hold few similarities at a time but compute them all, which past this takes hours.
MOST_IN_ORDER = 100_000


def check(settings: Settings, k: int | None, documents: int) -> None:
    """Refuse what the algorithm cannot do with this many distinct texts, before the long steps."""
    name, threshold = settings.algorithm, settings.threshold
    if not isinstance(name, str) or name not in ALGORITHMS:
        raise unknown("algorithm", name, ALGORITHMS)
    if name in IN_ORDER and k is not None:
        raise InputError(
            f"The {name} algorithm finds its own number of clusters. Leave k out and set the "
            "threshold (a lower one gives fewer clusters), or use graph, ward or kmeans."
        )
    if name not in IN_ORDER and threshold is not None:
        raise InputError(
            f"The {name} algorithm takes no threshold. Leave it out, or use single-pass or knn."
        )
    if threshold is not None and (
        isinstance(threshold, bool) or not isinstance(threshold, Real) or not 0 <= threshold <= 1
    ):
        raise InputError(f"The threshold is a similarity from 0 to 1, not {threshold!r}.")
    if name in IN_ORDER and documents > MOST_IN_ORDER:
        raise LimitError(
            f"The {name} algorithm compares every pair of documents, and takes at most "
            f"{MOST_IN_ORDER:,} distinct texts, not {documents:,}. Use graph, or a sample."
        )
    if name == "ward":
        ward.check_memory(documents)
