"""Share the analysis of a long batch among child processes, since it holds Python's lock."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np

from purport._runtime.arrays import bounds_of
from purport._runtime.parallel import cores
from purport._runtime.serialise import unpack
from purport._runtime.subprocesses import Child, ChildDiedError

Result = TypeVar("Result")

# A child takes as long to start as this many characters take to analyse, and gets at least as many.
CHILD_CHARACTERS = 1_000_000
MOST_CHILDREN = 7


def wanted(texts: Sequence[str | None]) -> int:
    """How many children these texts are worth."""
    shares = sum(map(len, filter(None, texts))) // CHILD_CHARACTERS
    return max(0, min(cores() - 1, MOST_CHILDREN, shares - 2))


def shared(
    texts: Sequence[str], here: Callable[[Sequence[str]], Result], **options: Any
) -> list[Result]:
    """The analyses of consecutive parts. `here` does the first, and any whose child fails."""
    count = wanted(texts)
    bounds = bounds_of([len(text) for text in texts])
    share = (bounds[-1] - CHILD_CHARACTERS) // (count + 1)
    cuts = np.searchsorted(bounds, bounds[-1] - share * np.arange(count, 0, -1)).tolist()
    parts = [texts[start:end] for start, end in pairwise([0, *cuts, len(texts)]) if start < end]

    def elsewhere(child: Child, part: Sequence[str]) -> Result | None:
        with suppress(ChildDiedError, OSError):
            return unpack(child.call({"texts": list(part), **options}))
        return None

    with ThreadPoolExecutor(len(parts)) as pool, ExitStack() as stack:
        children = [stack.enter_context(_child()) for _ in parts[1:]]
        others = pool.map(elsewhere, children, parts[1:])
        found = [here(parts[0]), *others]
    return [here(part) if each is None else each for each, part in zip(found, parts, strict=True)]


def _child() -> Child:
    return Child("purport.concepts.analysis:packed_analysis", {"OPENBLAS_NUM_THREADS": "1"})
