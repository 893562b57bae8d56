"""What a request reads: the collection, or the selection that its filter and level give.

Texts are labelled by a job, and the client asks again. The library keeps that work under what it
read, so the second request has only to make up what any edits have touched.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, Literal

from anyio import from_thread
from fastapi import Depends, Query
from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from purport._runtime.progress import Progress, silent
from purport.clustering.detail import Detail
from purport.collection.reading import Reading
from purport.errors import InputError
from purport.web import limits, processes
from purport.web.answers import PendingError
from purport.web.jobs import Job, Kind
from purport.web.registry import Opened
from purport.web.state import Open, Server, State
from purport.web.tasks import Steps, selected

PENDING: dict[int | str, dict[str, Any]] = {
    202: {"model": Job, "description": "A job is working it out. Ask again when that is done."}
}
Tone = Literal["negative", "neutral", "positive"]
_Condition = dict[str, list[str] | str] | str


class Filter(BaseModel):
    """The arguments of `Collection.select`."""

    model_config = ConfigDict(extra="forbid")

    where: _Condition | list[_Condition] | None = None
    date: str | None = None
    since: str | None = None
    until: str | None = None
    tone: Tone | None = None
    says: str | None = Field(None, max_length=limits.QUERY_CHARACTERS)
    day_first: bool | None = None


_FILTERS = TypeAdapter(Annotated[list[Filter], Field(max_length=limits.FILTERS)])


class _UnreadyError(Exception):
    pass


def _refuse(stage: str, done: int, total: int) -> None:
    raise _UnreadyError


@dataclass(frozen=True)
class Question:
    """`steps` has the arguments of each `select`, in turn."""

    server: State
    opened: Opened
    steps: Steps

    def part(self) -> Reading:
        """The documents asked for, or a `PendingError` if their texts are still to be read."""

        def read(progress: Progress) -> Reading:
            return selected(self.opened.collection, self.steps, progress)

        return self._when_ready("label", read, "select", {})

    def answer(self, method: str, **arguments: Any) -> Any:
        """What one of their slow methods gives, or a `PendingError`."""

        def read(progress: Progress) -> Any:
            part = selected(self.opened.aside(), self.steps, progress)
            return getattr(part, method)(**arguments, progress=progress)

        kinds: dict[str, Kind] = {"findings": "findings", "duplicates": "duplicates"}
        ask = partial(self._when_ready, kinds.get(method, "label"), read, method, arguments)
        return self.opened.remembered(repr((self.steps, method, arguments)), ask)

    def _when_ready(
        self, kind: Kind, read: Callable[[Progress], Any], method: str, arguments: dict[str, Any]
    ) -> Any:
        opened, key = self.opened, repr((self.steps, method, arguments))
        try:
            # After its job, a request does what is left: the file may be busy or read-only.
            return read(silent if opened.prepared.pop(key, False) else _refuse)
        except _UnreadyError:
            job = Job(kind, opened.name, opened.name)
        given = {"path": opened.path, "steps": self.steps, "method": method, "arguments": arguments}

        async def work() -> dict[str, Any]:
            with suppress(InputError):  # The client that asks again is told.
                await processes.run("prepare", given, job.progress)
            opened.prepared[key] = True
            return {}

        raise PendingError(
            from_thread.run_sync(self.server.jobs.share, (opened.path, key), job, work)
        )


def _asked(
    server: Server,
    opened: Open,
    filter: Annotated[
        str | None,
        Query(
            description='The arguments of `select` as JSON, such as `{"where": ["product=app", '
            '"rating<=2"], "since": "2025-Q2"}`; or a list of those, which must all hold.'
        ),
    ] = None,
    detail: Annotated[Detail | None, Query(description="The level. Else the stored one.")] = None,
) -> Question:
    filters = []
    if filter is not None:
        several = filter.lstrip().startswith("[")
        filters = (
            _FILTERS.validate_json(filter) if several else [Filter.model_validate_json(filter)]
        )
    if (detail or opened.collection.detail) == "fine":
        opened.subdivide()
    steps = [each.model_dump(exclude_none=True) for each in filters]
    return Question(server, opened, steps + [{"detail": detail}] * (detail is not None))


Asked = Annotated[Question, Depends(_asked)]


def _shown(asked: Asked) -> Reading:
    return asked.part()


Shown = Annotated[Reading, Depends(_shown)]
