"""Read a collection: its map, clusters and documents, and search."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import Response
from pydantic import Field

import purport
from purport import collection as library
from purport.collection import Collection, Explanation, Marks
from purport.errors import LimitError
from purport.files import cell_text
from purport.report import chart_data
from purport.search import Group
from purport.web import limits
from purport.web.routes.shapes import Body
from purport.web.state import Open, Server

router = APIRouter(prefix="/api/collections/{name}", tags=["Browsing"])

Within = Annotated[int | None, Query(description="A cluster or theme. All documents if left out.")]
# An id may be any string, a path or ".." included, so it is never part of an address's path.
Id = Annotated[str, Query(description="The document's id.")]
Hits = Annotated[int, Query(ge=1, le=limits.SEARCH_HITS)]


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
    id: str
    excerpt: str
    cluster: int | None
    score: float | None
    moved: bool


@dataclass(frozen=True)
class DocumentPage:
    total: int
    documents: list[Excerpt]


@dataclass(frozen=True)
class DocumentDetail:
    """`columns` holds the row's other cells, as text. `moved` is for one that the user moved."""

    id: str
    text: str | None
    cluster: int | None
    score: float | None
    columns: dict[str, str]
    moved: bool


@dataclass(frozen=True)
class SearchHit:
    """`marks` gives each matching concept's start and end, in code points of `passage`."""

    id: str
    score: float
    passage: str
    marks: tuple[tuple[int, int], ...]
    cluster: int


@dataclass(frozen=True)
class SearchResults:
    """A group's `members` are positions in `hits`."""

    hits: list[SearchHit]
    groups: list[Group] | None


class Selection(Body):
    ids: list[str | int]
    cluster: int | None = Field(None, description="The destination, if it is known.")


@dataclass(frozen=True)
class MoveCount:
    """`documents` would move, and `copies` of them only because they repeat a chosen one."""

    documents: int
    copies: int


@router.get("/map", response_model=DocumentMap)
def get_map(opened: Open) -> Response:
    """A place for each document, or for a fixed sample of 100,000."""
    return Response(opened.map_json(), media_type="application/json")


@router.get("/clusters/{cluster}")
def get_cluster(opened: Open, cluster: int) -> ClusterDetail:
    """One cluster or theme."""
    with opened.collection.unchanged() as collection:
        node = chart_data.TreeNode.of(collection.cluster(cluster))
        return ClusterDetail(**vars(node), frequencies=chart_data.concepts(collection, cluster))


@router.get("/breakdown")
def get_breakdown(opened: Open, column: str, cluster: Within = None) -> chart_data.Breakdown:
    """The documents by their value in a column."""
    return chart_data.breakdown(opened.collection, column, cluster)


@router.get("/documents")
def list_documents(
    opened: Open,
    cluster: Within = None,
    start: Annotated[int, Query(ge=0)] = 0,
    n: Annotated[int, Query(ge=0, le=limits.PAGE_DOCUMENTS)] = 20,
) -> DocumentPage:
    """A cluster's documents, the typical ones first, or else all of them in order."""
    with opened.collection.unchanged() as collection:
        total = len(collection) if cluster is None else collection.cluster(cluster).size
        return DocumentPage(total, list(map(_excerpt, collection.documents(cluster, start, n))))


@router.get("/document")
def get_document(opened: Open, id: Id) -> DocumentDetail:
    with opened.collection.unchanged() as collection:
        found, texts = collection.document(id), collection.text_columns
    cells = {name: cell_text(value) for name, value in found.columns.items() if name not in texts}
    return DocumentDetail(str(found.id), found.text, found.cluster, found.score, cells, found.moved)


@router.get("/document/excerpt")
def get_excerpt(opened: Open, id: Id) -> Excerpt:
    """The start of a document."""
    return _excerpt(opened.collection.document(id))


@router.get("/document/marks")
def get_marks(opened: Open, id: Id) -> Marks:
    """Its sentences, roles and concepts. Places count code points, and ends are exclusive."""
    _check_length(opened.collection, id)
    return opened.collection.marks(id)


@router.get("/document/explanation")
def get_explanation(opened: Open, id: Id, other: str | None = None) -> Explanation:
    """Why it is in its cluster, or with `other`, what the two documents share."""
    for each in filter(None, (id, other)):
        _check_length(opened.collection, each)
    return opened.collection.explain(id, other)


@router.get("/document/similar")
def get_similar(opened: Open, id: Id, n: Hits = 10) -> list[SearchHit]:
    """The documents most like it."""
    return _hits(opened.collection.similar(id, n))


@router.post("/move/preview")
def preview_move(opened: Open, body: Selection) -> MoveCount:
    """How many documents a move would take. Nothing is changed."""
    with opened.collection.unchanged() as collection:
        chosen = {
            each.id for each in map(collection.document, body.ids) if each.cluster != body.cluster
        }
        count = len(collection.copies(list(chosen)))
    return MoveCount(count, count - len(chosen))


@router.get("/search")
async def search(
    opened: Open,
    server: Server,
    q: Annotated[str, Query(max_length=limits.QUERY_CHARACTERS, description="Any words.")],
    n: Hits = 10,
    cluster: Within = None,
    group: Annotated[bool, Query(description="Also put the hits into named groups.")] = False,
) -> SearchResults:
    """Find documents by their words and their meaning."""
    hits = _hits(await run_in_threadpool(opened.collection.search, q, n, cluster))
    if not group:
        return SearchResults(hits, None)
    async with server.grouping.take():
        return SearchResults(hits, await run_in_threadpool(_groups, opened.collection, hits, q))


def _groups(collection: Collection, hits: list[SearchHit], query: str) -> list[Group]:
    settings, passages = collection.settings, [hit.passage for hit in hits]
    return purport.group_results(
        passages, query, encoder=settings.encoder, stop_words=settings.stop_words
    )


def _hits(found: list[library.Hit]) -> list[SearchHit]:
    return [SearchHit(str(hit.id), hit.score, hit.passage, hit.marks, hit.cluster) for hit in found]


def _excerpt(found: library.Document) -> Excerpt:
    excerpt = chart_data.excerpt(found.text or "")
    return Excerpt(str(found.id), excerpt, found.cluster, found.score, found.moved)


def _check_length(collection: Collection, id: str) -> None:
    if len(collection.document(id).text or "") > limits.MARKED_CHARACTERS:
        raise LimitError(
            f"The server marks and explains documents of up to {limits.MARKED_CHARACTERS:,} "
            "characters. This one is longer."
        )
