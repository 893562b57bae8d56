"""Run a plain Python loop as it is for a small job, and compiled by Numba for a large one."""

import threading
from collections.abc import Callable
from functools import cache
from typing import TypeVar

Loop = TypeVar("Loop", bound=Callable[..., None])

# About as many inner steps as Python takes in the time that Numba needs to load.
WORTH_COMPILING = 150_000

_lock = threading.Lock()


def suited(loop: Loop, steps: float) -> Loop:
    """The quicker form of `loop` for a job of about this many inner steps."""
    if steps < WORTH_COMPILING:
        return loop
    with _lock:
        return _compiled(loop)


@cache
def _compiled(loop: Loop) -> Loop:
    import numba

    return numba.njit(loop, cache=True, nogil=True)
