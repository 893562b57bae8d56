"""Answers that are slow the first time. A job works them out, and the client asks again."""

from typing import Any, NoReturn

from anyio import from_thread

from purport.errors import InputError
from purport.web import processes
from purport.web.answers import PendingError
from purport.web.jobs import Job, Kind
from purport.web.registry import Opened
from purport.web.state import State

PENDING: dict[int | str, dict[str, Any]] = {
    202: {"model": Job, "description": "A job is working it out. Ask again when that is done."}
}


class _UnlabelledError(Exception):
    pass


def _refuse(*step: object) -> NoReturn:
    raise _UnlabelledError


def labelled(server: State, opened: Opened, method: str, **arguments: Any) -> Any:
    """What a method of the collection gives. Any texts that it needs are labelled by a job."""
    call = getattr(opened.collection, method)
    try:
        return call(**arguments, progress=_refuse)
    except _UnlabelledError:
        result(server, opened, "label", method=method, arguments=arguments)
    return call(**arguments)  # The file could not keep the job's work: it may be read-only.


def result(server: State, opened: Opened, task: Kind, **arguments: Any) -> Any:
    """What a function of `tasks` gives for the collection as it is now, or a `PendingError`."""
    results, key = opened.results(), repr((task, arguments))
    if key in results:
        if isinstance(found := results[key], InputError):
            raise found.with_traceback(None)
        return found
    job = Job(task, opened.name, opened.name)

    async def work() -> dict[str, Any]:
        given = arguments | {"path": opened.path}
        try:
            results[key] = await processes.run(task, given, job.progress)
        except InputError as error:  # which is the answer, for the client that asks again
            results[key] = error
        return {}

    raise PendingError(from_thread.run_sync(server.jobs.share, (opened.path, key), job, work))
