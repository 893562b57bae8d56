"""Heavy requests take turns, so that they leave threads and memory for browsing."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import HTTPException

from purport.web import limits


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
