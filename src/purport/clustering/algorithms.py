"""The table of algorithms, which the command line, `compare`, the web app and the tests read."""

from collections.abc import Callable

from purport.arrays import Ints
from purport.clustering import graph
from purport.settings import Settings
from purport.vectors.embedding import Embedding

Algorithm = Callable[[Embedding, int | None, Settings], Ints]
"""Gives each document a cluster, numbered from 0 without gaps: `k` of them, if it is given."""

ALGORITHMS: dict[str, Algorithm] = {
    "graph": graph.cluster,
}
