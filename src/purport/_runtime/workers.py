"""Work in this process, or on Dask workers if any are asked for. Only those import Dask."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

from purport._runtime.progress import Progress
from purport._runtime.work import Work


@contextmanager
def working(
    progress: Progress,
    workers: int | None,
    scheduler: Any,
    setting: Callable[[], Callable[[], AbstractContextManager[object]]] = lambda: nullcontext,
) -> Iterator[Work]:
    """`setting` gives the context that each worker runs a batch in."""
    if workers is None and scheduler is None:
        yield Work(progress)
        return
    from purport._runtime.dask_client import connected

    with connected(workers, scheduler, setting()) as runner:
        yield Work(progress, runner)
