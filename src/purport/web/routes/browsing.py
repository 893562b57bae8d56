"""Read a collection: its map, clusters and documents."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import Response
from pydantic import Field

from purport import collection as library
from purport.collection import Explanation, Marks, Membership, phrases
from purport.collection.edit import MoveCount
from purport.collection.reading import Reading
from purport.errors import LimitError
from purport.files import cell_text
from purport.findings.results import excerpt
from purport.report import chart_data
from purport.web import limits
from purport.web.answers import Json
from purport.web.reading import PENDING, Asked, Shown
from purport.web.routes.shapes import Id, Members, Start, Within
from purport.web.state import Open

router = APIRouter(prefix="/api/collections/{name}", tags=["Browsing"], responses=PENDING)
PageSize = Annotated[int, Query(ge=0, le=limits.PAGE_DOCUMENTS)]


@dataclass(frozen=True)
class DocumentMap(chart_data.MapPoints):
    """Each list has an item for each point. `x` and `y` go from 0 to 65,535."""

    ids: list[str]


@dataclass(frozen=True)
class ClusterDetail(chart_data.TreeNode):
    """`frequencies` counts the documents that hold each concept: the cluster's, and all.

    `above` has its theme and its cluster, where it has them.
    """

    frequencies: list[chart_data.Concept]
    above: list[chart_data.TreeNode]


@dataclass(frozen=True)
class Excerpt:
    """The start of a document, or of its passage from `start` to `end`."""

    id: str
    excerpt: str
    cluster: int | None
    score: float | None
    moved: bool
    start: int | None = None
    end: int | None = None

    @classmethod
    def of(cls, found: library.Document, passage: Membership | None = None) -> "Excerpt":
        id, text = str(found.id), found.text or ""
        if passage is None:
            return cls(id, excerpt(text), found.cluster, found.score, found.moved)
        words = excerpt(text[passage.start : passage.end])
        moved = found.moved and passage.cluster == found.cluster
        return cls(id, words, moved=moved, **vars(passage))


@dataclass(frozen=True)
class DocumentPage:
    total: int
    documents: list[Excerpt]


@dataclass(frozen=True)
class PassagePage:
    total: int
    passages: list[Excerpt]


@dataclass(frozen=True)
class DocumentDetail:
    """`columns` holds the row's other cells, as text. `moved` is for one that the user moved."""

    id: str
    text: str | None
    cluster: int | None
    score: float | None
    columns: dict[str, str]
    moved: bool
    memberships: list[Membership]


class Destined(Members):
    cluster: int | None = Field(None, description="The destination, if it is known.")


@router.get("/map", response_model=DocumentMap)
def get_map(asked: Asked, shown: Shown) -> Response:
    """A place for each document, or for a fixed sample of 100,000."""
    return Json(asked.opened.map(shown, repr(asked.steps)))


@router.get("/clusters/{cluster}")
def get_cluster(shown: Shown, cluster: int) -> ClusterDetail:
    """One theme, cluster or subcluster, whatever the level."""
    with _at(shown, "normal").unchanged() as part:
        nodes = [part.cluster(cluster)]
        while nodes[0].parent is not None:
            nodes.insert(0, part.cluster(nodes[0].parent))
        *above, node = map(chart_data.TreeNode.of, nodes)
        concepts = chart_data.concepts(part, cluster)
    return ClusterDetail(**vars(node), frequencies=concepts, above=above)


@router.get("/clusters/{cluster}/children")
def get_children(opened: Open, shown: Shown, cluster: int) -> list[chart_data.TreeNode]:
    """A theme's clusters, or a cluster's subclusters. The largest is first."""
    if shown.cluster(cluster).detail == "broad":
        below = _at(shown, "normal").clusters
    else:
        opened.subdivide()
        below = shown.subclusters
    own = sorted((each for each in below if each.parent == cluster), key=lambda each: -each.size)
    return list(map(chart_data.TreeNode.of, own))


@router.get("/breakdown")
def get_breakdown(
    shown: Shown,
    column: str,
    cluster: Within = None,
    n: Annotated[int, Query(ge=1, le=limits.VALUES)] = chart_data.MOST_VALUES,
) -> chart_data.Breakdown:
    """The documents by their value in a column: the `n` commonest, and a sum of the rest."""
    return chart_data.breakdown(shown, column, cluster, n)


@router.get("/documents")
def list_documents(
    shown: Shown,
    cluster: Within = None,
    start: Start = 0,
    n: PageSize = 20,
    concept: Annotated[
        str | None,
        Query(
            min_length=1,
            max_length=limits.QUERY_CHARACTERS,
            description="With `cluster`: a phrase that they hold.",
        ),
    ] = None,
) -> DocumentPage:
    """A cluster's documents, the typical ones first, or else all of them in order.

    Where passages are the unit, each excerpt is of the one that fits the cluster best.
    """
    with shown.unchanged():
        if cluster is None:
            total = shown.with_text if shown.conditions else shown.rows
            return DocumentPage(total, list(map(Excerpt.of, shown.documents(None, start, n))))
        node, holders = shown.cluster(cluster), _holding(shown, cluster, concept)
        found = shown.documents(cluster, start, n, within=holders)
        total = node.size if holders is None else len(holders)
        return DocumentPage(total, [Excerpt.of(each, found.best.get(each.id)) for each in found])


@router.get("/passages")
def list_passages(shown: Shown, cluster: int, start: Start = 0, n: PageSize = 20) -> PassagePage:
    """Every passage of a node, the typical ones first. A whole document is one."""
    with shown.unchanged():
        found = shown.passages(cluster, start, n)
        total = _at(shown, shown.cluster(cluster).detail).sizes(passages=True)[cluster]
    rows = [
        Excerpt(str(p.id), excerpt(p.text), p.cluster, p.score, p.moved, p.start, p.end)
        for p in found
    ]
    return PassagePage(total, rows)


@router.get("/document")
def get_document(shown: Shown, id: Id) -> DocumentDetail:
    with shown.unchanged() as collection:
        found, texts = collection.document(id), collection.text_columns
        passages = collection.memberships(id)
    cells = {name: cell_text(value) for name, value in found.columns.items() if name not in texts}
    return DocumentDetail(
        str(found.id), found.text, found.cluster, found.score, cells, found.moved, passages
    )


@router.get("/document/excerpt")
def get_excerpt(shown: Shown, id: Id) -> Excerpt:
    """The start of a document."""
    return Excerpt.of(shown.document(id))


@router.get("/document/marks")
def get_marks(shown: Shown, id: Id) -> Marks:
    """Its sentences, roles and concepts. Places count code points, and ends are exclusive."""
    _check_length(shown, id)
    return shown.marks(id)


@router.get("/document/explanation")
def get_explanation(
    shown: Shown, id: Id, other: str | None = None, at: int | None = None
) -> Explanation:
    """Why it, or its passage `at` an offset, is in its cluster; or what it shares with `other`."""
    for each in filter(None, (id, other)):
        _check_length(shown, each)
    return shown.explain(id, other, at=at)


@router.post("/move/preview")
def preview_move(opened: Open, body: Destined) -> MoveCount:
    """How many documents and passages a move would take. Nothing is changed."""
    return opened.collection.count_move(body.ids, body.cluster, at=body.at)


def _at(shown: Reading, detail: str) -> Reading:
    return shown if (shown.detail or "normal") == detail else shown.select(detail=detail)


def _holding(shown: Reading, cluster: int, concept: str | None) -> set[library.Id] | None:
    if concept is None:
        return None
    holds = phrases.finder(phrases.folded(concept))
    return {each.id for each in shown.passages(cluster) if holds(phrases.folded(each.text))}


def _check_length(collection: Reading, id: str) -> None:
    if len(collection.document(id).text or "") > limits.MARKED_CHARACTERS:
        raise LimitError(
            f"The server marks and explains documents of up to {limits.MARKED_CHARACTERS:,} "
            "characters. This one is longer."
        )
