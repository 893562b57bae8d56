"""Search, and the documents like one."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.concurrency import run_in_threadpool

import purport
from purport import collection as library
from purport.collection.reading import Reading
from purport.errors import InputError
from purport.search import Group
from purport.web import limits
from purport.web.reading import PENDING, Shown
from purport.web.routes.browsing import Excerpt
from purport.web.routes.shapes import Id, Within
from purport.web.state import Server

router = APIRouter(prefix="/api/collections/{name}", tags=["Browsing"], responses=PENDING)

Words = Annotated[str, Query(max_length=limits.QUERY_CHARACTERS, description="Any words.")]
Hits = Annotated[int, Query(ge=1, le=limits.SEARCH_HITS)]


@dataclass(frozen=True)
class SearchHit:
    """`marks` gives each matching concept's start and end, in code points of `passage`.

    One that is not `matched` has no word of the query, nor one like it, and is only near.
    `copies` counts the others with the same whole text, if they were folded into it.
    """

    id: str
    score: float
    passage: str
    marks: tuple[tuple[int, int], ...]
    cluster: int
    matched: bool
    copies: int

    @classmethod
    def of(cls, hit: library.Hit) -> "SearchHit":
        return cls(
            str(hit.id), hit.score, hit.passage, hit.marks, hit.cluster, hit.matched, hit.copies
        )


@dataclass(frozen=True)
class SearchResults:
    """A group's `members` are positions in `hits`.

    `correction` is the query as it was read, if it had a misspelt word, and `document` is the one
    whose id the query is.
    """

    hits: list[SearchHit]
    groups: list[Group] | None
    correction: str | None
    document: Excerpt | None


@router.get("/search")
async def search(
    shown: Shown,
    server: Server,
    q: Words,
    n: Hits = 10,
    cluster: Within = None,
    group: Annotated[bool, Query(description="Also put the hits into named groups.")] = False,
    copies: Annotated[bool, Query(description="If false, copies are folded into one hit.")] = True,
) -> SearchResults:
    """Find documents by their words and their meaning."""

    def find() -> tuple[list[SearchHit], str | None, Excerpt | None]:
        with shown.unchanged() as collection:
            hits, named = collection.search(q, n, cluster, copies=copies), None
            with suppress(InputError):
                named = Excerpt.of(collection.document(q.strip()))
            return list(map(SearchHit.of, hits)), collection.correction(q), named

    hits, correction, named = await run_in_threadpool(find)
    groups = None
    if group:
        async with server.grouping.take():
            groups = await run_in_threadpool(_groups, shown, hits, correction or q)
    return SearchResults(hits, groups, correction, named)


@router.get("/document/similar")
def get_similar(shown: Shown, id: Id, n: Hits = 10) -> list[SearchHit]:
    """The documents most like it."""
    return list(map(SearchHit.of, shown.similar(id, n)))


def _groups(collection: Reading, hits: list[SearchHit], query: str) -> list[Group]:
    settings, passages = collection.settings, [hit.passage for hit in hits]
    return purport.group_results(
        passages,
        query,
        encoder=settings.encoder,
        stop_words=settings.stop_words,
        language=settings.language,
    )
