"""Both sides of a child process: the command that starts one, and how it sets itself up.

A child is a fresh interpreter. Unlike multiprocessing, that never forks and never imports the
user's script, so it is safe in a notebook, in a threaded server, and without a `__main__` guard.
"""

import os
import sys
from pathlib import Path
from typing import BinaryIO


def command(module: str, function: str, *flags: str) -> list[str]:
    """Calls a function in a new interpreter, which imports only from where this one does."""
    start = f"import sys; sys.path[:] = sys.argv[1:]; from {module} import {function} as f; f()"
    # Absolute, since a child may move into a folder of files that must never be imported.
    folders = [str(Path(each).resolve()) for each in sys.path]
    return [sys.executable, "-P", *flags, "-c", start, *folders]


def answers() -> BinaryIO:
    """The pipe to the parent. From now on, whatever a library prints goes to standard error."""
    pipe = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    return pipe


def limit_memory(allowed: int) -> None:
    """On Linux, hold this process to so many bytes, or to the system's limit if that is lower."""
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        _, most = resource.getrlimit(resource.RLIMIT_DATA)
        allowed = allowed if most == resource.RLIM_INFINITY else min(allowed, most)
        resource.setrlimit(resource.RLIMIT_DATA, (allowed, most))
