"""What the charts show, in the form that their scripts take."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from purport.report.map_layout import MapLayout
from purport.report.protocols import ClusterLike, CollectionLike, PointsLike

if TYPE_CHECKING:
    from purport.trends.by_value import Crosstab
    from purport.trends.over_time import Trends

# The map draws this many documents smoothly. Of more, it shows a fixed random sample.
MOST_POINTS = 100_000
# Places on the map are whole numbers up to this, which parts points at the deepest zoom.
GRID = 65_535
# A breakdown starts with this many values of a column, and sums the rarer ones.
MOST_VALUES = 36
# A heat map of more columns than this fits no page.
HEAT_VALUES = 12
EXCERPT_CHARACTERS = 400


@dataclass(frozen=True)
class TreeNode:
    """A cluster, or a theme: the parent of several."""

    id: int
    name: str
    size: int
    concepts: list[str]
    parent: int | None

    @classmethod
    def of(cls, each: ClusterLike) -> "TreeNode":
        return cls(each.id, each.name, each.size, list(each.concepts), each.parent)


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


@dataclass(frozen=True)
class Series:
    """A cluster, statement or tone, with its documents in each period."""

    cluster: int | None
    name: str
    size: int
    counts: list[int]
    direction: str | None
    summary: str


@dataclass(frozen=True)
class OverTime:
    """`partial` and `totals` have an item for each period. The largest series comes first."""

    column: str
    per: str
    periods: list[str]
    partial: list[bool]
    totals: list[int]
    notes: list[str]
    series: list[Series]


@dataclass(frozen=True)
class HeatRow:
    """`marked` tells the values with which it is commoner than chance explains."""

    cluster: int | None
    name: str
    size: int
    counts: list[int]
    marked: list[bool]


@dataclass(frozen=True)
class HeatMap:
    """`totals` counts each value's documents, and `documents` those of any value, shown or not."""

    column: str
    values: list[str]
    totals: list[int]
    documents: int
    rows: list[HeatRow]


def over_time(trends: "Trends") -> OverTime:
    series = [
        Series(t.cluster, t.name, t.size, list(t.counts), t.direction, t.summary)
        for t in sorted(trends, key=lambda each: -each.size)
    ]
    periods, partial, totals = list(trends.periods), list(trends.partial), list(trends.totals)
    return OverTime(trends.column, trends.per, periods, partial, totals, list(trends.notes), series)


def heat_map(table: "Crosstab") -> HeatMap:
    cells = (each.tolist() for each in (table.sizes, table.counts, table.marked))
    rows = sorted(map(HeatRow, table.clusters, table.names, *cells), key=lambda row: -row.size)
    values = list(map(excerpt, table.values))
    return HeatMap(table.column, values, table.totals.tolist(), table.documents, rows)


def tree(collection: CollectionLike) -> Tree:
    clusters, themes = (
        [TreeNode.of(each) for each in sorted(nodes, key=lambda each: -each.size)]
        for nodes in (collection.clusters, collection.themes)
    )
    return Tree(collection.rows, collection.with_text, clusters, themes)


def map_of(points: PointsLike, layout: MapLayout | None = None) -> MapPoints:
    """With the `layout` that made the last map, what has not changed keeps its place."""
    places = (layout or MapLayout()).positions(points.vectors, points.labels, points.ids)
    x, y = np.rint(GRID * places).astype(int).T.tolist()
    return MapPoints(x, y, points.labels.tolist())


def concepts(collection: CollectionLike, cluster: object) -> list[Concept]:
    found = collection.concepts(cluster)
    return [Concept(each.concept, each.documents, each.everywhere) for each in found]


def breakdown(
    collection: CollectionLike, column: str, cluster: object, most: int = MOST_VALUES
) -> Breakdown:
    return breakdown_of(column, collection.breakdown(column, cluster), most)


def breakdown_of(column: str, documents: dict[str, int], most: int = MOST_VALUES) -> Breakdown:
    """From what `Collection.breakdown` gave."""
    counts = list(documents.items())
    shown = [Share(excerpt(value), count) for value, count in counts[:most]]
    rest = [count for _, count in counts[most:]]
    return Breakdown(column, shown, len(rest), sum(rest))


def excerpt(text: str, most: int = EXCERPT_CHARACTERS) -> str:
    """The start of a text, on one line, and cut between words where it has any."""
    line = " ".join(text[: 4 * most].split())
    if len(line) <= most and len(text) <= 4 * most:
        return line
    space = line.rfind(" ", 3 * most // 4, most + 1)
    return line[: most if space < 0 else space] + "…"
