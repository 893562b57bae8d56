"""Run a plain Python loop as it is for a small job, and compiled by Numba for a large one."""

import threading
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from typing import TypeVar, cast

Loop = TypeVar("Loop", bound=Callable[..., None])

# About as many inner steps as Python takes in the time that Numba needs to load.
WORTH_COMPILING = 500_000

_lock = threading.Lock()
_steps_asked: defaultdict[Callable[..., None], float] = defaultdict(float)


def suited(loop: Loop, steps: float) -> Loop:
    """The quicker form of `loop` for a job of about this many inner steps.

    Many small jobs add up to a large one. Both forms give the same results.
    """
    with _lock:
        _steps_asked[loop] += steps
        return loop if _steps_asked[loop] < WORTH_COMPILING else _compiled(loop)


@cache
def _compiled(loop: Loop) -> Loop:
    import numba

    return cast(Loop, numba.njit(loop, cache=True, nogil=True))
