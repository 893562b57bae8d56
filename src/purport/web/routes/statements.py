"""What the documents say, with the quotes that show it."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Depends, Query

from purport import collection as library
from purport.collection.reading import Reading
from purport.errors import InputError
from purport.files.tabular import Listing
from purport.web import limits
from purport.web.reading import PENDING, Asked, Tone
from purport.web.routes.shapes import Start, Within

router = APIRouter(prefix="/api/collections/{name}", tags=["Findings"], responses=PENDING)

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
    def of(cls, collection: Reading, id: library.Id, start: int, end: int) -> "Quotation":
        text = collection.document(id).text or ""
        before, after = text[max(start - CONTEXT, 0) : start], text[end : end + CONTEXT]
        if start > CONTEXT:
            before = "…" + before.partition(" ")[2]
        if end + CONTEXT < len(text):
            after = after.rpartition(" ")[0] + "…"
        return cls(str(id), start, end, before, text[start:end], after)


@dataclass(frozen=True)
class StatementDetail:
    """`size` counts the documents that say it, and each has a quote.

    Unless it is `entailed`, they are only on its subject. `verbatim` have the very same words.
    """

    text: str
    size: int
    cluster: int
    denied: bool
    tone: str | None
    entailed: bool
    verbatim: int
    quotes: list[Quotation]


@dataclass(frozen=True)
class StatementPage:
    """`total` counts the statements, and `documents` those that make any of them."""

    total: int
    documents: int
    statements: list[StatementDetail]


def _chosen(
    asked: Asked,
    cluster: Within = None,
    says: Words = None,
    who: Words = None,
    did: Words = None,
    what: Words = None,
    denied: bool | None = None,
    tone: Tone | None = None,
    text: Annotated[str | None, Query(description="Only the statement with this text.")] = None,
) -> Listing[library.Statement]:
    roles = {"who": who, "did": did, "what": what, "denied": denied}
    found = asked.answer("statements", cluster=cluster, says=says, **roles)
    if text and not any([says, who, did, what]) and all(each.text != text for each in found):
        # A link may name a statement of other documents than these.
        with suppress(InputError):
            found = asked.answer("statements", cluster=cluster, says=text)
    chosen = found[:0]
    chosen.extend(each for each in found if text in (None, each.text) and tone in (None, each.tone))
    return chosen


Chosen = Annotated[Listing[library.Statement], Depends(_chosen)]


@router.get("/statements")
def list_statements(
    asked: Asked,
    found: Chosen,
    n: Annotated[int, Query(ge=0, le=limits.PAGE_DOCUMENTS)] = 20,
    start: Start = 0,
    quotes: Annotated[int, Query(ge=0, le=limits.QUOTES, description="For each one.")] = 1,
) -> StatementPage:
    """The `n` largest statements, each with its quotes from `start` on.

    `says` counts one English sentence, in any words. `who`, `did` and `what` go by role, and match
    a word's synonyms and kinds too.
    """
    whole = asked.opened.collection

    def detail(each: library.Statement) -> StatementDetail:
        shown = [Quotation.of(whole, *quote) for quote in each.quotes[start:][:quotes]]
        own = (each.text, each.size, each.cluster, each.denied, each.tone)
        return StatementDetail(*own, each.entailed, each.verbatim, shown)

    documents = len({quote.id for each in found for quote in each.quotes})
    return StatementPage(len(found), documents, list(map(detail, found[:n])))
