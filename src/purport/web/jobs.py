"""The queue of long work. A job belongs to the server, so it outlives the page that began it."""

import asyncio
import logging
import secrets
from collections.abc import Awaitable, Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, Literal

from fastapi import HTTPException

from purport.errors import LossError, PurportError
from purport.web import limits, wording
from purport.web.answers import UNEXPECTED

Kind = Literal["cluster", "open", "add", "recluster", "classify", "label", "findings", "duplicates"]
# These change nothing, and only work out what a reader has asked for. They have their own queue.
BACKGROUND = ("label", "findings", "duplicates")


@dataclass
class Job:
    """`done` and `total` count the steps of its stage. `message` says how it ended.

    `skipped` counts the files that were left out, and `reasons` is for the first of them.
    `losses` lists the edits that making `k` clusters would drop, if the job failed for that.
    `notes` are what the user should know of its result, such as the seeds that were not found.
    The app tells of a failure, skipped files or notes until the job is `dismissed`.
    """

    kind: Kind
    title: str
    collection: str | None = None
    upload: str | None = None
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    state: Literal["queued", "running", "done", "failed", "cancelled"] = "queued"
    stage: str = "Starting"
    done: int = 0
    total: int = 0
    message: str = ""
    skipped: int = 0
    reasons: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    k: int | None = None
    losses: list[str] = field(default_factory=list)
    dismissed: bool = False

    def progress(self, stage: str, done: int, total: int) -> None:
        self.stage, self.done, self.total = stage, done, total


Work = Callable[[], Awaitable[dict[str, Any]]]
"""A job's work. It gives the fields of the job that tell its result."""


class Jobs:
    """For use on the event loop only."""

    def __init__(self) -> None:
        self._jobs: dict[str, Job] = {}
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._shared: dict[Hashable, Job] = {}
        self._running = {background: asyncio.Lock() for background in (False, True)}

    def all(self) -> list[Job]:
        return list(self._jobs.values())

    def get(self, id: str) -> Job:
        if (job := self._jobs.get(id)) is None:
            raise HTTPException(404, "There is no such job. The server may have been restarted.")
        return job

    def start(self, job: Job, work: Work, after: Callable[[], None] = lambda: None) -> Job:
        """Queue a job. `after` is called however it ends."""
        queues = [self._jobs[id].kind in BACKGROUND for id in self._tasks]
        if queues.count(job.kind in BACKGROUND) >= limits.JOBS:
            raise HTTPException(
                429, f"{limits.JOBS} jobs are waiting, which is the limit. Wait, or cancel one."
            )

        def ended(task: asyncio.Task[None]) -> None:
            del self._tasks[job.id]
            if task.cancelled():
                job.state, job.message = "cancelled", "Nothing was changed."
            after()
            finished = [id for id in self._jobs if id not in self._tasks]
            for id in finished[: -limits.FINISHED_JOBS]:
                del self._jobs[id]

        self._jobs[job.id] = job
        self._tasks[job.id] = asyncio.create_task(self._run(job, work))
        self._tasks[job.id].add_done_callback(ended)
        return job

    def share(self, key: Hashable, job: Job, work: Work) -> Job:
        """Start a job, unless one with this key has yet to end. Then give that one."""

        def forget() -> None:
            del self._shared[key]

        if key not in self._shared:
            self._shared[key] = self.start(job, work, forget)
        return self._shared[key]

    async def cancel(self, job: Job) -> None:
        if task := self._tasks.get(job.id):
            if not task.cancelling():
                task.cancel()
            await asyncio.wait([task])

    async def close(self) -> None:
        for job in reversed(self.all()):
            await self.cancel(job)

    async def _run(self, job: Job, work: Work) -> None:
        async with self._running[job.kind in BACKGROUND]:
            job.state = "running"
            try:
                vars(job).update(await work(), state="done")
            except PurportError as error:
                job.message, job.state = wording.of_error(error), "failed"
                job.losses = list(error.losses) if isinstance(error, LossError) else []
            except HTTPException as error:
                job.message, job.state = error.detail, "failed"
            except Exception:
                logging.getLogger(__name__).exception("A job failed.")
                job.message, job.state = UNEXPECTED, "failed"
