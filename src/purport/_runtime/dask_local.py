"""A Dask cluster on this machine, which only the process that started it can use.

It listens on loopback alone and takes only connections with a key made for this run: anyone who
can reach a Dask scheduler can run code on it. Dask's own local cluster is not used, because it
changes the caller's environment and runs the caller's script again in each worker.
"""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from purport._runtime.subprocesses import Child, ChildDiedError
from purport.errors import WorkerError

HOST = "127.0.0.1"
# Each worker may be replaced this many times. More deaths than that have a lasting cause.
REVIVALS = 3
# A node that has not started by then never will.
START_SECONDS = 120

_NODE = "purport._runtime.dask_node:serve"
# A worker has one core, whatever its libraries would take.
_ENVIRONMENT = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "RAYON_NUM_THREADS"), "1"
)
_KEYS = ["tls_ca_file"] + [
    f"tls_{role}_{part}" for role in ("scheduler", "worker") for part in ("key", "cert")
]


@contextmanager
def local_cluster(count: int) -> Iterator[tuple[str, Any, Callable[[], None]]]:
    """Gives its address, its `Security`, and a function that replaces workers that have died."""
    with ExitStack() as stack:
        folder = tempfile.TemporaryDirectory(prefix="purport-", ignore_cleanup_errors=True)
        scratch = stack.enter_context(folder)
        scheduler, *workers = nodes = [Child(_NODE, _ENVIRONMENT) for _ in range(count + 1)]
        for node in nodes:  # first of all, so that they import Dask side by side
            stack.enter_context(node).start()
        from distributed import Security

        security = Security.temporary()
        # The key goes through each node's pipe, where no other user can read it.
        given = {"keys": {name: getattr(security, name) for name in _KEYS}, "scratch": scratch}
        try:
            address = scheduler.call(given, seconds=START_SECONDS)
        except ChildDiedError:
            raise WorkerError(
                f"Cannot start a Dask scheduler on {HOST}. Run without workers, or start a "
                "cluster yourself and give its address."
            ) from None
        starts = iter(range((1 + REVIVALS) * count))

        def join(joining: list[Child]) -> None:
            for worker in joining:
                if next(starts, None) is None:
                    raise WorkerError(
                        "The workers keep stopping, most likely for lack of memory. Start fewer."
                    )
                with suppress(ChildDiedError):
                    worker.call(given | {"address": address}, seconds=START_SECONDS)

        join(workers)
        yield address, security, lambda: join([each for each in workers if not each.running])
