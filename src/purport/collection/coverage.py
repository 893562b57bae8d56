"""What is shown of a collection or a selection, and the words for what that leaves out."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from purport.collection.browse import Cluster
from purport.collection.reading import Reading
from purport.errors import counted

Subclusters = dict[int | None, list[Cluster]]
# Fewer subjects than this, of this mean size or more, say too little without their subclusters.
FEW_SUBJECTS, LARGE_SUBJECT = 10, 100
_LEVELS = {
    "theme": "This is the broad level of detail: related clusters are joined into themes, and a "
    "cluster that is in none stands as one.",
    "subcluster": "This is the fine level of detail: clusters are divided into subclusters, and a "
    "cluster that is not divided stands as one.",
}


class Coverage:
    """The nodes of its level that hold any of its documents, the largest first."""

    def __init__(self, collection: Reading) -> None:
        self.collection, level = collection, collection.clusters
        self.clusters, self.size = _largest_first(level), collection.with_text
        self.empty = {each.id for each in level if not each.size}
        self._everywhere = Reading(collection._holder).with_text
        self.is_part = bool(collection.conditions) or self.size < self._everywhere
        depths = {each.detail for each in level}
        # What one of `clusters` is called.
        self.kind = (
            "theme" if "broad" in depths else "subcluster" if "fine" in depths else "cluster"
        )

    def headline(self, parents: int = 0) -> str:
        """Such as "120 of 1,532 documents in 20 clusters, and 91 rows with no text"."""
        size, blank = counted(self._everywhere, "document"), self.collection.rows - self.size
        above = counted(parents, "theme" if self.kind == "cluster" else "cluster")
        return (
            f"{self.size:,} of " * self.is_part
            + f"{size} in {counted(len(self.clusters), self.kind)}"
            + f" under {above}" * bool(parents)
            + f", and {counted(blank, 'row')} with no text" * bool(blank)
        )

    @property
    def selection(self) -> str:
        """Which documents are counted, or nothing if all are."""
        if not self.is_part:
            return ""
        conditions, others = " and ".join(self.collection.conditions), self._everywhere - self.size
        which = f"the documents where {conditions}" if conditions else "some of the documents"
        rest = f" The other {others:,} {'is' if others == 1 else 'are'} left out." * bool(others)
        return f"This counts only {which}: {self.size:,} of {self._everywhere:,}.{rest}"

    @property
    def level(self) -> str:
        """Which level is shown, or nothing at the normal one."""
        return _LEVELS.get(self.kind, "")

    @property
    def is_coarse(self) -> bool:
        """Whether there are few clusters for many documents. Non-answers have no concepts."""
        sizes = [each.size for each in self.clusters if each.concepts]
        few = 0 < len(sizes) < FEW_SUBJECTS and sum(sizes) >= LARGE_SUBJECT * len(sizes)
        return few and self.kind == "cluster"

    @cached_property
    def subclusters(self) -> Subclusters:
        """By cluster, if it `is_coarse`."""
        found = defaultdict(list)
        for each in _largest_first(self.collection.subclusters if self.is_coarse else ()):
            found[each.parent].append(each)
        return found

    @property
    def above(self) -> list[Cluster]:
        """The subjects one depth above `clusters`. At the fine level, an undivided one is too."""
        whole = (each for each in self.clusters if each.detail == "normal" and each.concepts)
        return _largest_first(
            [*self.collection.themes, *(whole if self.kind == "subcluster" else ())]
        )

    def concepts(self, cluster: Cluster) -> list[str]:
        """Those that the documents shown hold. A node's own come from the whole collection."""
        if not self.is_part:
            return list(cluster.concepts)
        held = {each.concept for each in self.collection.concepts(cluster.id)}
        return [each for each in cluster.concepts if each in held]


def _largest_first(nodes: Sequence[Cluster]) -> list[Cluster]:
    return sorted((each for each in nodes if each.size), key=lambda each: -each.size)
