"""Read a collection: its map, clusters and documents."""

from dataclasses import dataclass
from itertools import compress
from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import Response
from pydantic import Field

from purport import collection as library
from purport.collection import Collection, Explanation, Marks, Membership
from purport.collection.edit import MoveCount
from purport.errors import LimitError
from purport.files import cell_text
from purport.report import chart_data
from purport.web import limits
from purport.web.answers import Json
from purport.web.routes.shapes import Chosen, Id, Members, Start, Within
from purport.web.state import Open

router = APIRouter(prefix="/api/collections/{name}", tags=["Browsing"])
PageSize = Annotated[int, Query(ge=0, le=limits.PAGE_DOCUMENTS)]


@dataclass(frozen=True)
class DocumentMap(chart_data.MapPoints):
    """Each list has an item for each point. `x` and `y` go from 0 to 65,535."""

    ids: list[str]


@dataclass(frozen=True)
class ClusterDetail(chart_data.TreeNode):
    """`frequencies` counts the documents that hold each concept: the cluster's, and all."""

    frequencies: list[chart_data.Concept]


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
            return cls(id, chart_data.excerpt(text), found.cluster, found.score, found.moved)
        excerpt = chart_data.excerpt(text[passage.start : passage.end])
        moved = found.moved and passage.cluster == found.cluster
        return cls(id, excerpt, moved=moved, **vars(passage))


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


class Selection(Members):
    cluster: int | None = Field(None, description="The destination, if it is known.")


@router.get("/map", response_model=DocumentMap)
def get_map(opened: Open, chosen: Chosen) -> Response:
    """A place for each document, or for a fixed sample of 100,000."""
    drawn = opened.map()
    if chosen is not None:
        allowed = set(map(str, chosen))
        kept = [id in allowed for id in drawn["ids"]]
        drawn = {name: list(compress(values, kept)) for name, values in drawn.items()}
    return Json(drawn)


@router.get("/clusters/{cluster}")
def get_cluster(opened: Open, cluster: int) -> ClusterDetail:
    """One cluster or theme."""
    with opened.collection.unchanged() as collection:
        node = chart_data.TreeNode.of(collection.cluster(cluster))
        return ClusterDetail(**vars(node), frequencies=chart_data.concepts(collection, cluster))


@router.get("/breakdown")
def get_breakdown(
    opened: Open,
    chosen: Chosen,
    column: str,
    cluster: Within = None,
    n: Annotated[int, Query(ge=1, le=limits.VALUES)] = chart_data.MOST_VALUES,
) -> chart_data.Breakdown:
    """The documents by their value in a column: the `n` commonest, and a sum of the rest."""
    return chart_data.breakdown_of(
        column, opened.collection.breakdown(column, cluster, within=chosen), n
    )


@router.get("/documents")
def list_documents(
    opened: Open,
    chosen: Chosen,
    cluster: Within = None,
    start: Start = 0,
    n: PageSize = 20,
) -> DocumentPage:
    """A cluster's documents, the typical ones first, or else all of them in order.

    Where passages are the unit, each excerpt is of the one that fits the cluster best.
    """
    with opened.collection.unchanged() as collection:
        found = collection.documents(cluster, start, n, within=chosen)
        if cluster is None:
            total = len(collection if chosen is None else chosen)
            return DocumentPage(total, list(map(Excerpt.of, found)))
        total = (
            collection.cluster(cluster).size
            if chosen is None
            else collection.sizes(chosen)[cluster]
        )
        return DocumentPage(total, [Excerpt.of(d, _passage(collection, d, cluster)) for d in found])


@router.get("/passages")
def list_passages(
    opened: Open, chosen: Chosen, cluster: int, start: Start = 0, n: PageSize = 20
) -> PassagePage:
    """Every passage of a cluster or theme, the typical ones first. A whole document is one."""
    with opened.collection.unchanged() as collection:
        found = collection.passages(cluster, start, n, within=chosen)
        total = collection.sizes(chosen, passages=True)[cluster]
    rows = [
        Excerpt(str(p.id), chart_data.excerpt(p.text), p.cluster, p.score, p.moved, p.start, p.end)
        for p in found
    ]
    return PassagePage(total, rows)


@router.get("/document")
def get_document(opened: Open, id: Id) -> DocumentDetail:
    with opened.collection.unchanged() as collection:
        found, texts = collection.document(id), collection.text_columns
        passages = collection.memberships(id)
    cells = {name: cell_text(value) for name, value in found.columns.items() if name not in texts}
    return DocumentDetail(
        str(found.id), found.text, found.cluster, found.score, cells, found.moved, passages
    )


@router.get("/document/excerpt")
def get_excerpt(opened: Open, id: Id) -> Excerpt:
    """The start of a document."""
    return Excerpt.of(opened.collection.document(id))


@router.get("/document/marks")
def get_marks(opened: Open, id: Id) -> Marks:
    """Its sentences, roles and concepts. Places count code points, and ends are exclusive."""
    _check_length(opened.collection, id)
    return opened.collection.marks(id)


@router.get("/document/explanation")
def get_explanation(
    opened: Open, id: Id, other: str | None = None, at: int | None = None
) -> Explanation:
    """Why it, or its passage `at` an offset, is in its cluster; or what it shares with `other`."""
    for each in filter(None, (id, other)):
        _check_length(opened.collection, each)
    return opened.collection.explain(id, other, at=at)


@router.post("/move/preview")
def preview_move(opened: Open, body: Selection) -> MoveCount:
    """How many documents and passages a move would take. Nothing is changed."""
    return opened.collection.count_move(body.ids, body.cluster, at=body.at)


def _passage(collection: Collection, found: library.Document, cluster: int) -> Membership | None:
    if collection.unit == "document":
        return None
    leaves = {each.id for each in collection.clusters if cluster in (each.id, each.parent)}
    own = (each for each in collection.memberships(found.id) if each.cluster in leaves)
    return max(own, key=lambda each: each.score)


def _check_length(collection: Collection, id: str) -> None:
    if len(collection.document(id).text or "") > limits.MARKED_CHARACTERS:
        raise LimitError(
            f"The server marks and explains documents of up to {limits.MARKED_CHARACTERS:,} "
            "characters. This one is longer."
        )
