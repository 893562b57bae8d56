"""What the documents say, with the quotes that show it."""

from dataclasses import dataclass, replace
from typing import Annotated, Literal

from fastapi import APIRouter, Query

from purport import collection as library
from purport.collection import Collection
from purport.web import background, limits
from purport.web.routes.shapes import Chosen, Start, Within
from purport.web.state import Open, Server

router = APIRouter(prefix="/api/collections/{name}", tags=["Findings"])

Words = Annotated[str | None, Query(max_length=limits.QUERY_CHARACTERS)]
# The characters on each side of a quote that come with it.
CONTEXT = 60


@dataclass(frozen=True)
class Quotation:
    """`text` stands from `start` to `end` in the document, between `before` and `after`."""

    id: str
    start: int
    end: int
    before: str
    text: str
    after: str

    @classmethod
    def of(cls, collection: Collection, id: library.Id, start: int, end: int) -> "Quotation":
        text = collection.document(id).text or ""
        before, after = text[max(start - CONTEXT, 0) : start], text[end : end + CONTEXT]
        if start > CONTEXT:
            before = "…" + before.partition(" ")[2]
        if end + CONTEXT < len(text):
            after = after.rpartition(" ")[0] + "…"
        return cls(str(id), start, end, before, text[start:end], after)


@dataclass(frozen=True)
class StatementDetail:
    """`size` counts the documents that say it, and each has a quote."""

    text: str
    size: int
    cluster: int
    denied: bool
    tone: str | None
    quotes: list[Quotation]


@dataclass(frozen=True)
class StatementPage:
    """`total` counts the statements, and `documents` those that make any of them."""

    total: int
    documents: int
    statements: list[StatementDetail]


@router.get("/statements", responses=background.PENDING)
def list_statements(
    opened: Open,
    server: Server,
    chosen: Chosen,
    cluster: Within = None,
    who: Words = None,
    did: Words = None,
    what: Words = None,
    denied: bool | None = None,
    tone: Literal["negative", "neutral", "positive"] | None = None,
    n: Annotated[int, Query(ge=0, le=limits.PAGE_DOCUMENTS)] = 20,
    text: Annotated[str | None, Query(description="Only the statement with this text.")] = None,
    start: Start = 0,
    quotes: Annotated[int, Query(ge=0, le=limits.QUOTES, description="For each one.")] = 1,
) -> StatementPage:
    """The `n` largest statements, each with its quotes from `start` on.

    `who`, `did` and `what` go by role, and match a word's synonyms and kinds too.
    """
    asked = {"cluster": cluster, "who": who, "did": did, "what": what, "denied": denied}
    found: list[library.Statement] = background.labelled(server, opened, "statements", **asked)
    if chosen is not None:
        allowed = set(chosen)
        found = [replace(s, quotes=tuple(q for q in s.quotes if q.id in allowed)) for s in found]
    found = [s for s in found if s.quotes and text in (None, s.text) and tone in (None, s.tone)]
    found.sort(key=lambda each: -len(each.quotes))

    def detail(each: library.Statement) -> StatementDetail:
        shown = [Quotation.of(opened.collection, *quote) for quote in each.quotes[start:][:quotes]]
        size = len(each.quotes)
        return StatementDetail(each.text, size, each.cluster, each.denied, each.tone, shown)

    documents = len({quote.id for each in found for quote in each.quotes})
    return StatementPage(len(found), documents, list(map(detail, found[:n])))
