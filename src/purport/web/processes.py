"""Long work runs in a process of its own. It can be ended at any moment, browsing stays quick
beside it, and its memory goes back to the system. The two sides exchange lines of JSON."""

import asyncio
import json
import os
import sys
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from purport import errors
from purport._runtime import subprocesses
from purport._runtime.progress import Progress, silent

# A preview is the longest line.
LINE_BYTES = 1 << 26
# How far long work gives way to the server.
NICENESS = 10


async def run(task: str, arguments: Mapping[str, Any], progress: Progress = silent) -> Any:
    """What a function of `tasks` returns. Cancelling this ends the process."""
    process = await asyncio.create_subprocess_exec(
        *subprocesses.command("purport.web.tasks", "main"),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        limit=LINE_BYTES,
        start_new_session=True,  # Ctrl-C is for the server, which then ends this.
    )
    assert process.stdin and process.stdout
    try:
        process.stdin.write(json.dumps([task, arguments], default=str).encode() + b"\n")
        async for line in process.stdout:
            kind, value = json.loads(line)
            if kind == "result":
                return value
            if kind != "progress":
                raise getattr(errors, kind)(value)
            progress(*value)
        raise errors.PurportError(
            "The work stopped before its end, perhaps for lack of memory. Try fewer documents. "
            "The server's terminal may say more."
        )
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        process.stdin.close()
        await process.wait()


def answer(tasks: Mapping[str, Callable[..., Any]]) -> None:
    """The other side of `run`."""
    answers = subprocesses.answers()
    task, arguments = json.loads(sys.stdin.readline())
    threading.Thread(target=_end_with_server, daemon=True).start()
    if hasattr(os, "nice") and task != "preview":
        os.nice(NICENESS)

    def tell(kind: str, value: object) -> None:
        answers.write(json.dumps([kind, value]).encode() + b"\n")
        answers.flush()

    try:
        tell("result", tasks[task](lambda *step: tell("progress", step), **arguments))
    except errors.PurportError as error:
        family = next(kind for kind in type(error).__mro__ if kind.__module__ == errors.__name__)
        tell(family.__name__, str(error))


def _end_with_server() -> None:
    os.read(0, 1)
    os._exit(1)
