"""What the charts show, in the form that their scripts take."""

from dataclasses import dataclass, replace

import numpy as np

from purport.collection import Cluster, Points
from purport.collection.coverage import Coverage
from purport.collection.reading import ClusterRef, Reading
from purport.findings.series import HeatMap, OverTime
from purport.report.map_layout import MapLayout

# The map draws this many documents smoothly. Of more, it shows a fixed random sample.
MOST_POINTS = 100_000
# Places on the map are whole numbers up to this, which parts points at the deepest zoom.
GRID = 65_535
# A breakdown starts with this many values of a column, and sums the rarer ones.
MOST_VALUES = 36


@dataclass(frozen=True)
class TreeNode:
    """A theme, a cluster or a subcluster, whose `detail` is "broad", "normal" or "fine"."""

    id: int
    name: str
    size: int
    concepts: list[str]
    parent: int | None
    detail: str

    @classmethod
    def of(cls, each: Cluster) -> "TreeNode":
        return cls(each.id, each.name, each.size, list(each.concepts), each.parent, each.detail)


@dataclass(frozen=True)
class Tree:
    """`documents` counts all rows. Shares are of `with_text`. Each list has the largest first."""

    documents: int
    with_text: int
    clusters: list[TreeNode]
    themes: list[TreeNode]


@dataclass(frozen=True)
class MapPoints:
    """Each list has an item for each point."""

    x: list[int]
    y: list[int]
    clusters: list[int]


@dataclass(frozen=True)
class Concept:
    concept: str
    documents: int
    everywhere: int


@dataclass(frozen=True)
class Share:
    value: str
    documents: int


@dataclass(frozen=True)
class Breakdown:
    """The commonest values of a column, and how many documents have any other."""

    column: str
    values: list[Share]
    other_values: int
    other_documents: int


def tree(collection: Reading) -> Tree:
    clusters, themes = (
        [TreeNode.of(each) for each in sorted(nodes, key=lambda each: -each.size)]
        for nodes in (collection.clusters, collection.themes)
    )
    return Tree(collection.rows, collection.with_text, clusters, themes)


def shown_tree(shown: Coverage, concepts: bool = True) -> Tree:
    """Without the empty nodes, and with only the concepts that the documents shown hold."""
    every = tree(shown.collection)
    own = {each.id: shown.concepts(each) for each in shown.clusters if concepts}
    clusters, themes = (
        [replace(each, concepts=own.get(each.id, [])) for each in nodes if each.size]
        for nodes in (every.clusters, every.themes)
    )
    return replace(every, clusters=clusters, themes=themes)


def shown_series(shown: Coverage, found: OverTime) -> OverTime:
    return replace(found, series=[each for each in found.series if each.cluster not in shown.empty])


def shown_rows(shown: Coverage, table: HeatMap) -> HeatMap:
    return replace(table, rows=[row for row in table.rows if row.cluster not in shown.empty])


def map_of(points: Points, layout: MapLayout | None = None) -> MapPoints:
    """With the `layout` that made the last map, what has not changed keeps its place."""
    places = (layout or MapLayout()).positions(points.vectors, points.labels, points.ids)
    x, y = np.rint(GRID * places).astype(int).T.tolist()
    return MapPoints(x, y, points.labels.tolist())


def concepts(collection: Reading, cluster: ClusterRef) -> list[Concept]:
    found = collection.concepts(cluster)
    return [Concept(each.concept, each.documents, each.everywhere) for each in found]


def breakdown(
    collection: Reading, column: str, cluster: ClusterRef | None, most: int = MOST_VALUES
) -> Breakdown:
    return breakdown_of(column, collection.breakdown(column, cluster), most)


def breakdown_of(column: str, documents: dict[str, int], most: int = MOST_VALUES) -> Breakdown:
    """From what `Collection.breakdown` gave."""
    counts = list(documents.items())
    shown = [Share(value, count) for value, count in counts[:most]]
    rest = [count for _, count in counts[most:]]
    return Breakdown(column, shown, len(rest), sum(rest))
