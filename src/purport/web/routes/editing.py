"""Edits. Each is written to the collection's file before it is answered, and can be undone."""

from dataclasses import dataclass

from fastapi import APIRouter
from pydantic import Field

from purport.web.registry import Opened
from purport.web.routes.shapes import Body, Count
from purport.web.state import LOCKED, Open

router = APIRouter(prefix="/api/collections/{name}", tags=["Editing"], dependencies=[LOCKED])


class Rename(Body):
    cluster: int
    name: str


class Merge(Body):
    clusters: list[int] = Field(description="The first keeps its id.")
    name: str | None = None


class Split(Body):
    cluster: int
    k: Count = None


class Move(Body):
    ids: list[str | int]
    cluster: int


@dataclass(frozen=True)
class Edited:
    """What was done, and the clusters that came of it."""

    summary: str
    clusters: list[int]


@router.post("/rename")
def rename(opened: Open, body: Rename) -> Edited:
    opened.collection.rename(body.cluster, body.name)
    return _edited(opened, [body.cluster])


@router.post("/merge")
def merge(opened: Open, body: Merge) -> Edited:
    return _edited(opened, [opened.collection.merge(body.clusters, body.name)])


@router.post("/split")
def split(opened: Open, body: Split) -> Edited:
    """The largest part keeps the cluster's id."""
    return _edited(opened, opened.collection.split(body.cluster, body.k))


@router.post("/move")
def move(opened: Open, body: Move) -> Edited:
    """Move documents, each with any copies of its text."""
    if not opened.collection.move(body.ids, body.cluster):
        return Edited("Nothing needed moving", [])
    return _edited(opened, [body.cluster])


@router.post("/undo")
def undo(opened: Open) -> Edited:
    """Take back the last edit."""
    return Edited(f"Undone: {opened.collection.undo().summary}", [])


def _edited(opened: Opened, clusters: list[int]) -> Edited:
    return Edited(opened.collection.history[-1].summary, clusters)
