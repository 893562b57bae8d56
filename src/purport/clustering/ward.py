"""Agglomerative clustering with Ward's linkage, on the distance `sqrt(2 - 2·sim)`."""

import os
from contextlib import suppress
from pathlib import Path

import numpy as np

from purport._runtime.arrays import Floats, Ints, bounds_of
from purport._runtime.parallel import thread_map
from purport.clustering.kmeans import chosen_k
from purport.clustering.similarity_rows import row_blocks
from purport.errors import LimitError
from purport.settings import Settings
from purport.vectors.embedding import Embedding

# A distance takes 8 bytes, and SciPy works on a copy.
PAIR_BYTES = 16
# The share of the machine's memory that the pairs may take. The analysis needs room too.
MEMORY_SHARE = 0.5
# Assumed where the system does not say.
USUAL_MEMORY = 8 * 10**9


def cluster(embedding: Embedding, k: int | None, settings: Settings) -> Ints:
    from scipy.cluster.hierarchy import linkage

    k = chosen_k(embedding, k, settings)
    if k == 1:
        return np.zeros(len(embedding.vectors), np.int64)
    return cut(linkage(_distances(embedding), "ward"), k)


def check_memory(documents: int) -> None:
    needed, allowed = PAIR_BYTES * documents * (documents - 1) / 2, MEMORY_SHARE * _memory()
    if needed > allowed:
        raise LimitError(
            f"The ward algorithm holds every pair of documents: {needed / 1e9:,.1f} GB for "
            f"{documents:,} distinct texts, where this machine can spare {allowed / 1e9:,.1f} GB. "
            f"Use graph or kmeans, or at most {int((2 * allowed / PAIR_BYTES) ** 0.5):,} texts."
        )


def _memory() -> int:
    """The bytes that the machine has, or the container if that is less."""
    memory = USUAL_MEMORY
    with suppress(AttributeError, OSError, ValueError):
        memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
        memory = min(memory, int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return memory


def _distances(embedding: Embedding) -> Floats:
    """Each document's distances to those after it, joined, as SciPy wants them."""
    documents = len(embedding.vectors)
    bounds = bounds_of(np.arange(documents)[::-1])
    distances = np.empty(bounds[-1])

    def fill(rows: slice) -> None:
        later = np.arange(documents) > np.arange(rows.start, rows.stop)[:, None]
        similarity = embedding.similarities(rows)[later].astype(np.float64)
        distances[bounds[rows.start] : bounds[rows.stop]] = np.sqrt((2 - 2 * similarity).clip(0))

    thread_map(fill, row_blocks(documents))
    return distances


def cut(merges: Floats, clusters: int) -> Ints:
    """Undo the last merges of a SciPy linkage. Unlike `fcluster`, it meets the count in a tie."""
    documents = len(merges) + 1
    made = documents - clusters
    top = np.arange(documents + made)
    top[merges[:made, :2].astype(np.int64)] = documents + np.arange(made)[:, None]
    while (top[top] != top).any():
        top = top[top]
    return np.unique(top[:documents], return_inverse=True)[1]
