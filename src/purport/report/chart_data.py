"""What the charts show, in the form that their scripts take."""

from dataclasses import dataclass

import numpy as np

from purport.errors import counted
from purport.report.map_layout import positions
from purport.report.protocols import ClusterLike, CollectionLike, PointsLike

# The map draws this many documents smoothly. Of more, it shows a fixed random sample.
MOST_POINTS = 100_000
# Places on the map are whole numbers up to this, which parts points at the deepest zoom.
GRID = 65_535
# More values of a column than this make no chart, so the rarer ones are summed.
MOST_VALUES = 36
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


def tree(collection: CollectionLike) -> Tree:
    clusters, themes = (
        [TreeNode.of(each) for each in sorted(nodes, key=lambda each: -each.size)]
        for nodes in (collection.clusters, collection.themes)
    )
    return Tree(len(collection), collection.with_text, clusters, themes)


def summary(collection: CollectionLike) -> str:
    """Such as "1,532 documents in 20 clusters, and 5,091 rows with no text"."""
    documents, clusters = collection.with_text, len(collection.clusters)
    line = f"{counted(documents, 'document')} in {counted(clusters, 'cluster')}"
    blank = len(collection) - documents
    return f"{line}, and {counted(blank, 'row')} with no text" if blank else line


def map_of(points: PointsLike) -> MapPoints:
    x, y = np.rint(GRID * positions(points.vectors, points.labels)).astype(int).T.tolist()
    return MapPoints(x, y, points.labels.tolist())


def concepts(collection: CollectionLike, cluster: object) -> list[Concept]:
    found = collection.concepts(cluster)
    return [Concept(each.concept, each.documents, each.everywhere) for each in found]


def breakdown(collection: CollectionLike, column: str, cluster: object) -> Breakdown:
    counts = list(collection.breakdown(column, cluster).items())
    shown = [Share(excerpt(value), count) for value, count in counts[:MOST_VALUES]]
    rest = [count for _, count in counts[MOST_VALUES:]]
    return Breakdown(column, shown, len(rest), sum(rest))


def excerpt(text: str) -> str:
    """The start of a text, on one line."""
    line = " ".join(text[: 4 * EXCERPT_CHARACTERS].split())
    whole = len(line) <= EXCERPT_CHARACTERS and len(text) <= 4 * EXCERPT_CHARACTERS
    return line if whole else line[:EXCERPT_CHARACTERS].rstrip() + "…"
