"""What one server holds, and the ways that a route asks for a part of it."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Annotated

from fastapi import Depends, HTTPException, Path, Request
from fastapi.concurrency import run_in_threadpool

from purport.web import limits
from purport.web.jobs import Jobs
from purport.web.registry import Opened, Registry
from purport.web.uploads import Uploads


class Limiter:
    def __init__(self) -> None:
        self._free = asyncio.Semaphore(limits.AT_ONCE)
        self._present = 0

    @asynccontextmanager
    async def take(self) -> AsyncIterator[None]:
        if self._present >= limits.AT_ONCE + limits.WAITING:
            raise HTTPException(
                429, f"{limits.WAITING} such requests are already waiting. Try again shortly."
            )
        self._present += 1
        try:
            async with self._free:
                yield
        finally:
            self._present -= 1


@dataclass(frozen=True)
class State:
    registry: Registry
    encoder: str | None
    uploads: Uploads = field(default_factory=Uploads)
    jobs: Jobs = field(default_factory=Jobs)
    heavy: Limiter = field(default_factory=Limiter)
    grouping: Limiter = field(default_factory=Limiter)


async def _state(request: Request) -> State:
    return request.app.state.purport


Server = Annotated[State, Depends(_state)]
Name = Annotated[str, Path(description="The collection's name.")]


async def opened(name: Name, server: Server) -> Opened:
    # Opening an older file rebuilds it. Requests for it wait here, where they hold no thread.
    async with server.registry.opening[server.registry.path(name)]:
        return await run_in_threadpool(server.registry.open, name)


Open = Annotated[Opened, Depends(opened)]


async def check_connected(request: Request) -> None:
    """A client cancels a change by closing its connection."""
    if await request.is_disconnected():
        raise HTTPException(400, "The request was cancelled. Nothing was changed.")


async def _locked(name: Name, server: Server, request: Request) -> AsyncIterator[None]:
    server.registry.path(name)
    async with server.registry.changing[name]:
        await check_connected(request)
        yield


async def _heavy(server: Server) -> AsyncIterator[None]:
    async with server.heavy.take():
        yield


# Each ends with the route's function, so that a slow reader of the answer holds nobody up.
LOCKED = Depends(_locked, scope="function")
HEAVY = [Depends(_heavy, scope="function")]
