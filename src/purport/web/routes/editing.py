"""Edits. Each is written to the collection's file before it is answered, and can be undone.

One whose client closes the connection before its end changes nothing.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated

from anyio import from_thread
from fastapi import APIRouter, Depends, Request
from pydantic import Field

from purport._runtime.progress import Progress
from purport.clustering.detail import Detail
from purport.collection import Collection
from purport.errors import LossError
from purport.web import wording
from purport.web.registry import Opened
from purport.web.routes.shapes import Body, Count, Members
from purport.web.state import LOCKED, Open, check_connected

router = APIRouter(prefix="/api/collections/{name}", tags=["Editing"], dependencies=[LOCKED])


class Rename(Body):
    cluster: int
    name: str


class Merge(Body):
    clusters: list[int] = Field(description="The first keeps its id.")
    name: str | None = Field(None, description="Else one that is true of most of the documents.")


class Split(Body):
    cluster: int
    k: Count = None


class Level(Body):
    detail: Detail


class Move(Members):
    cluster: int


class NewCluster(Members):
    name: str


class Step(Body):
    number: int | None = Field(None, description="The edit meant. If another is next, it refuses.")


@dataclass(frozen=True)
class Edited:
    """What was done, the clusters that came of it, and the number of the edit.

    `losses` tells of the names of yours that it set aside. `notes` say if the file was updated.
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
    with _cancellable(opened, request) as collection:
        collection.rename(body.cluster, body.name)
        return _edited(collection, notes, [body.cluster])


@router.post("/merge")
def merge(opened: Open, body: Merge, request: Request, notes: Notes) -> Edited:
    with _cancellable(opened, request) as collection:
        return _edited(collection, notes, [collection.merge(body.clusters, body.name)])


@router.post("/split")
def split(opened: Open, body: Split, request: Request, notes: Notes) -> Edited:
    """The largest part keeps the cluster's id."""
    # It is too long for a transaction of ours, which would keep readers waiting.
    parts = opened.collection.split(body.cluster, body.k, progress=_while_connected(request))
    return _edited(opened.collection, notes, parts)


@router.post("/detail")
def set_detail(opened: Open, body: Level, request: Request, notes: Notes) -> Edited:
    """Move to a level of detail. A name that fits no cluster there comes back at its own level."""
    collection = opened.collection
    move = partial(collection.recluster, detail=body.detail, progress=_while_connected(request))
    try:
        return _edited(collection, notes, move())
    except LossError as error:
        return replace(_edited(collection, notes, move(force=True)), losses=tuple(error.losses))


@router.post("/move")
def move(opened: Open, body: Move, request: Request, notes: Notes) -> Edited:
    """Move documents, each with any copies of its text."""
    with _cancellable(opened, request) as collection:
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


@contextmanager
def _cancellable(opened: Opened, request: Request) -> Iterator[Collection]:
    with opened.collection.transaction():
        yield opened.collection
        from_thread.run(check_connected, request)


def _edited(collection: Collection, notes: tuple[str, ...], clusters: list[int]) -> Edited:
    edit = collection.history[-1]
    return Edited(edit.summary, clusters, edit.number, notes=notes)
