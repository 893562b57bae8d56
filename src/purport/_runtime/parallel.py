"""Use every core without letting their number change a result.

Work is cut into blocks whose bounds depend on the data alone, and each block runs on one thread.
"""

import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar, copy_context
from functools import lru_cache
from itertools import chain, islice
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_lock = threading.Lock()
_limits = ExitStack()
_holders = 0
_alone = ContextVar("alone", default=False)


def cores() -> int:
    """The cores that this process may use."""
    if _alone.get():
        return 1
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextmanager
def one_core() -> Iterator[None]:
    """Keep this thread's work on this thread, as others have the other cores."""
    token = _alone.set(True)
    try:
        yield
    finally:
        _alone.reset(token)


def blocks(count: int, size: int) -> list[slice]:
    """Consecutive slices of at most `size` that cover `range(count)`."""
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def thread_map(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """`map` on all cores, for work that releases the GIL (NumPy, SciPy, ONNX Runtime).

    Work on the first items starts while the later ones are still being made.
    """
    items = iter(items)
    first = list(islice(items, 2))
    items = chain(first, items)
    if len(first) < 2 or cores() == 1:
        return [work(item) for item in items]
    with ThreadPoolExecutor(cores()) as pool:
        return list(pool.map(work, items))


def in_pairs(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """A lazy `map`, two items at a time, for work that holds the GIL for half its time or more."""
    with ThreadPoolExecutor(min(cores(), 2)) as pool:
        waiting: deque[Future[Result]] = deque()
        for item in items:
            waiting.append(pool.submit(work, item))
            if len(waiting) > 1:
                yield waiting.popleft().result()
        yield from (each.result() for each in waiting)


@contextmanager
def alongside(work: Callable[[], Result]) -> Iterator[Future[Result]]:
    """Do `work` on another thread during the block, which waits for it at its end."""
    with ThreadPoolExecutor(1) as pool:
        yield pool.submit(copy_context().run, work)


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Hold BLAS to one thread, since it rounds differently with more.

    The limit is the whole process's, so the last caller to leave is the one that lifts it.
    """
    global _holders
    with _lock:
        if _holders == 0:
            _limits.enter_context(_pools(len(sys.modules)).limit(limits=1, user_api="blas"))
        _holders += 1
    try:
        yield
    finally:
        with _lock:
            _holders -= 1
            if _holders == 0:
                _limits.close()


@lru_cache(maxsize=1)
def _pools(modules: int) -> Any:
    """The libraries that have threads. Finding them is slow, and only an import brings another."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
