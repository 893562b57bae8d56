"""The one tree of a collection: themes hold clusters, and clusters hold subclusters.

A level of detail is a depth of it. A cluster with no theme stands for itself at the broad level,
and one with no subclusters at the fine.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral

import numpy as np

from purport._runtime.arrays import Bools, Floats, Ints
from purport.errors import InputError

BROAD, NORMAL, FINE = range(3)
KINDS = ("theme", "cluster", "subcluster")
LONGEST_NAME = 200


@dataclass(frozen=True)
class Node:
    """The nodes of all depths share one series of ids."""

    id: int
    name: str
    renamed: bool
    """Whether the user gave the name."""
    concepts: tuple[str, ...]
    parent: int | None = None
    depth: int = NORMAL
    merged: bool = False
    """Whether the user made this theme or subcluster by a merge. A cluster's texts record that."""

    @property
    def kind(self) -> str:
        return KINDS[self.depth]


class Tree(dict[int, Node]):
    """Its nodes by id, as they were when it was read."""

    @classmethod
    def of(cls, nodes: Iterable[Node]) -> "Tree":
        return cls((node.id, node) for node in nodes)

    @cached_property
    def children(self) -> dict[int | None, list[int]]:
        found = defaultdict(list)
        for node in self.values():
            found[node.parent].append(node.id)
        return found

    def at_depth(self, depth: int) -> list[Node]:
        return [node for node in self.values() if node.depth == depth]

    def above(self, node: Node) -> list[int]:
        """Its parent, and that one's."""
        return [] if node.parent is None else [node.parent, *self.above(self[node.parent])]

    def levels_of(self, node: Node) -> set[int]:
        """The levels that show it."""
        if node.depth != NORMAL:
            return {node.depth}
        return {NORMAL, *[BROAD] * (node.parent is None), *[FINE] * (not self.children[node.id])}

    def level(self, depth: int) -> list[Node]:
        """The nodes that one level shows. Each text is in one of them."""
        return [node for node in self.values() if depth in self.levels_of(node)]

    def holders(self, node: Node) -> list[int]:
        """The ids by which its texts are stored: a theme's clusters, or else its own."""
        return self.children[node.id] if node.depth == BROAD else [node.id]

    def holds(self, node: Node, places: np.ndarray) -> Bools:
        """Which of these `texts.PLACE` are in it."""
        column = "subcluster" if node.depth == FINE else "cluster"
        return np.isin(places[column], self.holders(node))

    def labels(self, places: np.ndarray, depth: int) -> Ints:
        """The node that each place is in at one level, or -1 for one that is in none."""
        if depth == FINE:
            return np.where(places["subcluster"] < 0, places["cluster"], places["subcluster"])
        above = np.append(np.arange(max(self, default=0) + 1), [-1])
        for theme in self.at_depth(BROAD) if depth == BROAD else ():
            above[self.children[theme.id]] = theme.id
        return above[places["cluster"]]

    def named(self, cluster: object) -> list[Node]:
        """The nodes that a user could mean by an id, a name or a `Cluster`."""
        cluster = getattr(cluster, "id", cluster)
        if isinstance(cluster, Integral) and not isinstance(cluster, bool):
            return [self[int(cluster)]] if int(cluster) in self else []
        if not isinstance(cluster, str):
            return []
        id, name = cluster.strip(), " ".join(cluster.split()).casefold()
        by_id = [node for node in self.values() if str(node.id) == id]
        return by_id or [node for node in self.values() if node.name.casefold() == name]

    def find(self, cluster: object) -> Node:
        if not (found := self.named(cluster)):
            raise InputError(
                f"There is no cluster {getattr(cluster, 'id', cluster)!r}.",
                "Give the id or name of one that `show` lists.",
                "cluster",
            )
        if found[1:]:
            which = " and ".join(f"the {node.kind} {node.id}" for node in found)
            raise InputError(f"“{found[0].name}” is the name of {which}. Give the id.")
        return found[0]


def scores_at(places: np.ndarray, depth: int) -> Floats:
    """A text is scored in its subcluster at the fine level, and otherwise in its cluster."""
    fine = (places["subcluster"] >= 0) & (depth == FINE)
    return np.where(fine, places["subscore"], places["score"])
