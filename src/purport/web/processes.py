"""Long work runs in a process of its own. It can be ended at any moment, browsing stays quick
beside it, and its memory goes back to the system."""

import asyncio
import os
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pkgutil import resolve_name
from typing import Any

from purport._runtime.progress import Progress, silent
from purport._runtime.subprocesses import Child, ChildDiedError
from purport.errors import PurportError

# How far long work gives way to the server.
NICENESS = 10


async def run(task: str, arguments: Mapping[str, Any], progress: Progress = silent) -> Any:
    """What a function of `tasks` returns. Cancelling this ends the process."""
    loop = asyncio.get_running_loop()

    def report(*step: Any) -> None:
        loop.call_soon_threadsafe(progress, *step)

    child = Child(f"{__name__}:perform", quiet=False)
    call = partial(child.call, {"task": task, "arguments": arguments}, progress=report)
    try:
        with ThreadPoolExecutor(1) as thread, child:
            return await loop.run_in_executor(thread, call)
    except ChildDiedError:
        raise PurportError(
            "The work stopped before its end, perhaps for lack of memory. Try fewer documents. "
            "The server's terminal may say more."
        ) from None


def perform(task: str, arguments: Mapping[str, Any], progress: Progress) -> Any:
    """The child's side of `run`."""
    if hasattr(os, "nice") and task != "preview":
        os.nice(NICENESS)
    return resolve_name(f"purport.web.tasks:{task}")(progress, **arguments)
