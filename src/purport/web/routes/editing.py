"""Edits. Each is written to the collection's file before it is answered, and can be undone.

One whose client closes the connection before its end changes nothing.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Annotated

from anyio import from_thread
from fastapi import APIRouter, Depends, Request
from pydantic import Field

from purport._runtime.progress import Progress
from purport.clustering.detail import Detail
from purport.collection import Collection
from purport.columns.column import Kind
from purport.errors import CollectionError, InputError, counted
from purport.web import wording
from purport.web.registry import Opened
from purport.web.routes.shapes import Body, Count, Members
from purport.web.state import LOCKED, Open, check_connected


def _subdivided(opened: Open) -> None:
    """The first edit needs the subclusters."""
    opened.subdivide()


router = APIRouter(
    prefix="/api/collections/{name}", tags=["Editing"], dependencies=[LOCKED, Depends(_subdivided)]
)


class Seen(Body):
    """A node as the client shows it, with no filter."""

    id: int
    name: str
    size: int


class OfNodes(Body):
    seen: list[Seen] = Field([], description="If one of these has since changed, it refuses.")


class Rename(OfNodes):
    cluster: int
    name: str


class Merge(OfNodes):
    clusters: list[int] = Field(description="Of one depth. The first keeps its id.")
    name: str | None = Field(None, description="Else one that is true of most of the documents.")


class Split(OfNodes):
    cluster: int
    k: Count = None
    force: bool = Field(False, description="Go on even if a subcluster would lose your name.")


class ColumnChange(Body):
    column: str
    type: Kind | None = None
    day_first: bool | None = Field(None, description="Whether 03/04/2025 is 3 April.")


class Level(Body):
    detail: Detail


class Move(Members, OfNodes):
    cluster: int


class NewCluster(Members):
    name: str


class Step(Body):
    number: int | None = Field(None, description="The edit meant. If another is next, it refuses.")


@dataclass(frozen=True)
class Edited:
    """What was done, the clusters that came of it, and the number of the edit.

    `notes` say if the file was updated. `losses` is always empty, and is kept for earlier clients.
    """

    summary: str
    clusters: list[int]
    number: int | None = None
    losses: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()


def _notes(opened: Open) -> tuple[str, ...]:
    return (wording.UPDATED,) if opened.collection.outdated else ()


Notes = Annotated[tuple[str, ...], Depends(_notes)]
"""What is to be said if the edit succeeds."""


@router.post("/rename")
def rename(opened: Open, body: Rename, request: Request, notes: Notes) -> Edited:
    with _cancellable(opened, request, body.seen) as collection:
        collection.rename(body.cluster, body.name)
        return _edited(collection, notes, [body.cluster])


@router.post("/merge")
def merge(opened: Open, body: Merge, request: Request, notes: Notes) -> Edited:
    with _cancellable(opened, request, body.seen) as collection:
        return _edited(collection, notes, [collection.merge(body.clusters, body.name)])


@router.post("/split")
def split(opened: Open, body: Split, request: Request, notes: Notes) -> Edited:
    """The largest part keeps the cluster's id."""
    _check_seen(opened.collection, body.seen)
    # It is too long for a transaction of ours, which would keep readers waiting.
    parts = opened.collection.split(
        body.cluster, body.k, force=body.force, progress=_while_connected(request)
    )
    return _edited(opened.collection, notes, parts)


@router.post("/detail")
def set_detail(opened: Open, body: Level, request: Request, notes: Notes) -> Edited:
    """Store the level that is read where a request names none. The tree stays as it is."""
    with _cancellable(opened, request) as collection:
        return _edited(collection, notes, collection.recluster(detail=body.detail))


@router.post("/column")
def set_column(opened: Open, body: ColumnChange, request: Request, notes: Notes) -> Edited:
    """Say what a column holds, or which way round its dates are."""
    with _cancellable(opened, request) as collection:
        collection.set_column(body.column, body.type, day_first=body.day_first)
        return _edited(collection, notes, [])


@router.post("/move")
def move(opened: Open, body: Move, request: Request, notes: Notes) -> Edited:
    """Move documents, each with any copies of its text."""
    with _cancellable(opened, request, body.seen) as collection:
        if not collection.move(body.ids, body.cluster, at=body.at):
            return Edited("Nothing needed moving", [], notes=notes)
        return _edited(collection, notes, [body.cluster])


@router.post("/clusters")
def new_cluster(opened: Open, body: NewCluster, request: Request, notes: Notes) -> Edited:
    """Start a cluster with these documents. Later documents like them will join it."""
    with _cancellable(opened, request) as collection:
        return _edited(collection, notes, [collection.new_cluster(body.name, body.ids, at=body.at)])


@router.post("/undo")
def undo(opened: Open, request: Request, notes: Notes, body: Step | None = None) -> Edited:
    """Take back the last edit."""
    with _cancellable(opened, request) as collection:
        edit = collection.undo(body.number if body else None)
    return Edited(f"Undone: {edit.summary}", [], edit.number, notes=notes)


@router.post("/redo")
def redo(opened: Open, request: Request, notes: Notes, body: Step | None = None) -> Edited:
    """Bring back the edit that was undone last."""
    with _cancellable(opened, request) as collection:
        edit = collection.redo(body.number if body else None)
    return Edited(f"Redone: {edit.summary}", [], edit.number, notes=notes)


def _while_connected(request: Request) -> Progress:
    return lambda *step: from_thread.run(check_connected, request)


def _check_seen(collection: Collection, seen: Sequence[Seen]) -> None:
    """An id outlasts a split, a merge and a renaming, so it alone does not show what was meant."""
    for each in seen:
        change = "is gone"
        with suppress(InputError):
            now = collection.cluster(each.id)
            if (now.name, now.size) == (each.name, each.size):
                continue
            change = f"is now “{now.name}”, of {counted(now.size, 'document')}"
        raise CollectionError(
            f"“{each.name}”, of {counted(each.size, 'document')}, {change}: it was edited "
            "elsewhere. Nothing was changed.",
            "Look at it again first.",
            "seen",
        )


@contextmanager
def _cancellable(
    opened: Opened, request: Request, seen: Sequence[Seen] = ()
) -> Iterator[Collection]:
    with opened.collection.transaction():
        _check_seen(opened.collection, seen)
        yield opened.collection
        from_thread.run(check_connected, request)


def _edited(collection: Collection, notes: tuple[str, ...], clusters: list[int]) -> Edited:
    edit = collection.history[-1]
    return Edited(edit.summary, clusters, edit.number, notes=notes)
