"""What one server holds, and the ways that a route asks for a part of it."""

from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from typing import Annotated

from fastapi import Depends, Path, Request

from purport.web.jobs import Jobs
from purport.web.shelf import Opened, Shelf
from purport.web.turns import Turns
from purport.web.uploads import Uploads


@dataclass(frozen=True)
class State:
    shelf: Shelf
    encoder: str | None
    uploads: Uploads = field(default_factory=Uploads)
    jobs: Jobs = field(default_factory=Jobs)
    heavy: Turns = field(default_factory=Turns)
    grouping: Turns = field(default_factory=Turns)


async def _state(request: Request) -> State:
    return request.app.state.purport


Server = Annotated[State, Depends(_state)]
Name = Annotated[str, Path(description="The collection's name.")]


def _opened(name: Name, server: Server) -> Opened:
    return server.shelf.open(name)


Open = Annotated[Opened, Depends(_opened)]


async def _changing(opened: Open, server: Server) -> AsyncIterator[Opened]:
    async with server.shelf.changing[opened.name]:
        yield opened


async def _heavy(server: Server) -> AsyncIterator[None]:
    async with server.heavy.take():
        yield


# Each ends with the route's function, so that a slow reader of the answer holds nobody up.
Changing = Annotated[Opened, Depends(_changing, scope="function")]
HEAVY = [Depends(_heavy, scope="function")]
