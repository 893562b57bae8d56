"""Cluster again under the user's moves and merges, which are must-link constraints."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from purport._runtime.arrays import Floats, Ints
from purport.clustering.agglomerate import merge_down
from purport.clustering.stock import with_stock_answers


@dataclass(frozen=True)
class Constraints:
    """An item for each text."""

    leader: Ints
    """The text whose cluster it takes: itself, unless the user moved it."""
    group: Ints
    """The merge that it belongs to, numbered from 0, or -1."""
    apart: int = 0
    """The first groups are seeds' clusters or the user's own, and join no other if k allows."""

    @classmethod
    def none(cls, count: int) -> "Constraints":
        return cls(np.arange(count), np.full(count, -1))

    @classmethod
    def of(cls, places: np.ndarray) -> "Constraints":
        cluster, moved = places["cluster"], places["anchor"] >= 0
        leader, merged = np.arange(len(places)), places["merged"].copy()
        row = (
            dict(zip(places["number"].tolist(), leader.tolist(), strict=True)) if any(moved) else {}
        )
        for id in np.unique(cluster[moved]).tolist():
            own = np.flatnonzero((cluster == id) & moved)
            stayed = np.flatnonzero((cluster == id) & ~moved)
            if not len(stayed):  # The user made this cluster, so it is kept whole.
                merged[own] = -1 - id
                continue
            anchors = np.array([row.get(number, -1) for number in places["anchor"][own].tolist()])
            typical = stayed[places["score"][stayed].argmax()]
            leader[own] = np.where(np.isin(anchors, stayed), anchors, typical)
        merged[leader != np.arange(len(places))] = 0
        group = np.full(len(places), -1)
        group[merged != 0] = np.unique(merged[merged != 0], return_inverse=True)[1]
        return cls(leader, group, len(np.unique(merged[merged < 0])))

    @property
    def free(self) -> Ints:
        """The texts that may go anywhere."""
        return np.flatnonzero((self.leader == np.arange(len(self.leader))) & (self.group < 0))

    @property
    def merges(self) -> int:
        return int(self.group.max(initial=-1)) + 1

    def sample(self, most: int) -> Ints:
        """Leading texts that follow no other, with one of each merge."""
        groups, firsts = np.unique(self.group, return_index=True)
        leaders = np.flatnonzero(self.leader == np.arange(len(self.leader)))
        return np.union1d(leaders[:most], firsts[groups >= 0])


def cluster_within(
    held: Floats,
    group: Ints,
    k: int | None,
    copies: Ints,
    cluster: Callable[[Floats, int | None], Ints],
    apart: int = 0,
) -> Ints:
    """Labels under which each group of vectors stays whole. Those of group -1 are free.

    The free ones get their share of k, and Ward's linkage joins whatever is then too many.
    """
    if k is not None and 0 < apart < k:
        rest, labels = (group < 0) | (group >= apart), group.copy()
        others = np.maximum(group[rest] - apart, -1)
        labels[rest] = apart + cluster_within(held[rest], others, k - apart, copies[rest], cluster)
        return labels
    free, labels, merges = group < 0, group.copy(), int(group.max()) + 1
    count, wanted = int(np.count_nonzero(free)), k
    if k is not None:
        wanted = min(count, max(1, k - merges, round(k * free.mean())))
    if count:
        labels[free] = merges + with_stock_answers(cluster, held[free], wanted, copies[free])
    return merge_down(held, labels, k) if k is not None and labels.max() >= k else labels
