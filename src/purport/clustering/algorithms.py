"""The table of algorithms, which the command line, `compare`, the web app and the tests read."""

from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real

from purport._runtime.arrays import Ints
from purport.clustering import graph, kmeans, knn, single_pass, ward
from purport.errors import InputError, LimitError, unknown
from purport.settings import Settings
from purport.vectors.embedding import Embedding

# `single-pass` and `knn` hold few similarities at a time but compute all: past this, for hours.
MOST_COMPARED = 100_000


@dataclass(frozen=True)
class Algorithm:
    """A clustering algorithm, and what it can do."""

    cluster: Callable[[Embedding, int | None, Settings], Ints]
    takes_threshold: bool = False
    """Whether it takes a threshold in place of k. Its result then depends on the input's order."""
    allows_sampling: bool = False
    """Whether a large corpus may be clustered by a sample. Otherwise it sees every document."""
    check_size: Callable[[int], None] | None = None
    """Raises `LimitError` if this many distinct texts are too many."""

    def __call__(self, embedding: Embedding, k: int | None, settings: Settings) -> Ints:
        """Each document's cluster, numbered from 0 without gaps: `k` of them, if it is given."""
        return self.cluster(embedding, k, settings)


def _check_pairs(documents: int) -> None:
    if documents > MOST_COMPARED:
        raise LimitError(
            "This algorithm compares every pair of documents, and takes at most "
            f"{MOST_COMPARED:,} distinct texts, not {documents:,}. Use graph, or a sample."
        )


ALGORITHMS = {
    "graph": Algorithm(graph.cluster, allows_sampling=True),
    "ward": Algorithm(ward.cluster, check_size=ward.check_memory),
    "single-pass": Algorithm(single_pass.cluster, takes_threshold=True, check_size=_check_pairs),
    "knn": Algorithm(knn.cluster, takes_threshold=True, check_size=_check_pairs),
    "kmeans": Algorithm(kmeans.cluster),
}


def named(name: str) -> Algorithm:
    """The table's entry, or an error that lists the choices."""
    if not isinstance(name, str) or name not in ALGORITHMS:
        raise unknown("algorithm", name, ALGORITHMS)
    return ALGORITHMS[name]


def check(settings: Settings, k: int | None, documents: int, detail: str | None = None) -> None:
    """Refuse what the algorithm cannot do with this many distinct texts, before the long steps."""
    name, threshold = settings.algorithm, settings.threshold
    algorithm = named(name)
    if algorithm.takes_threshold and (k is not None or detail in ("broad", "fine")):
        raise InputError(
            f"The {name} algorithm finds its own number of clusters.",
            f"Leave {'detail' if k is None else 'k'} out and set the threshold (a lower "
            f"one gives fewer clusters), or use {_others(algorithm)}.",
            "algorithm",
        )
    if not algorithm.takes_threshold and threshold is not None:
        raise InputError(
            f"The {name} algorithm takes no threshold. Leave it out, or use {_others(algorithm)}."
        )
    if threshold is not None and (
        isinstance(threshold, bool) or not isinstance(threshold, Real) or not 0 <= threshold <= 1
    ):
        raise InputError(f"The threshold is a similarity from 0 to 1, not {threshold!r}.")
    if algorithm.check_size:
        algorithm.check_size(documents)


def _others(algorithm: Algorithm) -> str:
    """The algorithms that take k if this one takes a threshold, and the other way round."""
    threshold = algorithm.takes_threshold
    return " or ".join(
        name for name, each in ALGORITHMS.items() if each.takes_threshold != threshold
    )
