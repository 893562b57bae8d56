"""A Dask cluster on this machine, which only the process that started it can use.

It listens on loopback alone and takes only connections with a key made for this run: anyone who
can reach a Dask scheduler can run code on it. Dask's own local cluster is not used, because it
changes the caller's environment and runs the caller's script again in each worker.
"""

import asyncio
import json
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import ExitStack, suppress
from typing import Any

from purport.errors import WorkerError

HOST = "127.0.0.1"
# Each worker may be replaced this many times. More deaths than that have a lasting cause.
REVIVALS = 3

# A worker has one core, whatever its libraries would take.
_ENVIRONMENT = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "RAYON_NUM_THREADS"), "1"
)
_KEYS = ["tls_ca_file"] + [
    f"tls_{role}_{part}" for role in ("scheduler", "worker") for part in ("key", "cert")
]


class LocalCluster:
    """A scheduler and workers, each a process that ends when this one does, however that is."""

    def __init__(self, workers: int) -> None:
        self._count = workers
        self._revivals = REVIVALS * workers
        self._stack = ExitStack()

    def __enter__(self) -> "LocalCluster":
        with self._stack:
            self._scratch = self._stack.enter_context(
                tempfile.TemporaryDirectory(prefix="purport-", ignore_cleanup_errors=True)
            )
            # All are started first, so that they import Dask side by side.
            scheduler = self._start("scheduler")
            self._workers = [self._start("worker") for _ in range(self._count)]
            from distributed import Security

            self.security = Security.temporary()
            self._tell(scheduler, None)
            self.address = scheduler.stdout.readline().strip()
            if not self.address:
                raise WorkerError(
                    f"Cannot start a Dask scheduler on {HOST}. Run without workers, or start a "
                    "cluster yourself and give its address."
                )
            for worker in self._workers:
                self._tell(worker, self.address)
            self._stack = self._stack.pop_all()
        return self

    def __exit__(self, *error: object) -> None:
        self._stack.close()

    def revive(self) -> None:
        """Replace the workers that have died."""
        for place, worker in enumerate(self._workers):
            if worker.poll() is None:
                continue
            if not self._revivals:
                raise WorkerError(
                    "The workers keep stopping, most likely for lack of memory. Start fewer."
                )
            self._revivals -= 1
            self._workers[place] = self._start("worker")
            self._tell(self._workers[place], self.address)

    def _start(self, role: str) -> Any:
        """`role` is for whoever reads the list of processes."""
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, role],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
            env=os.environ | _ENVIRONMENT | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
            start_new_session=True,  # Ctrl-C is for this process, which then stops the others.
        )
        self._stack.callback(_stop, process)
        return process

    def _tell(self, process: Any, scheduler: str | None) -> None:
        """Send a process its part through its pipe, where no other user can read the key."""
        keys = {name: getattr(self.security, name) for name in _KEYS}
        with suppress(OSError):  # It has died, which shows soon enough.
            print(json.dumps([scheduler, keys, self._scratch]), file=process.stdin, flush=True)


def _stop(process: Any) -> None:
    process.kill()
    with suppress(OSError), process:
        pass


async def _serve() -> None:
    """Be the scheduler or a worker, until the pipe from the process that started this closes."""
    import dask
    from distributed import Scheduler, Security, Worker

    scheduler, keys, scratch = json.loads(sys.stdin.readline())
    # Both kinds always open a web port. With no routes it serves nothing.
    dask.config.set(
        {f"distributed.{kind}.http.routes": [] for kind in ("scheduler", "worker")}
        | {"temporary-directory": scratch, "distributed.worker.profile.enabled": False}
    )
    options: dict[str, Any] = {
        "host": HOST,
        "port": 0,
        "protocol": "tls",
        "security": Security(require_encryption=True, **keys),
        "dashboard": False,
        "dashboard_address": f"{HOST}:0",
    }
    if scheduler:
        # With no memory limit it spills nothing to disk.
        await Worker(scheduler, nthreads=1, memory_limit=0, **options)
    else:
        print((await Scheduler(**options)).address, flush=True)
    await asyncio.to_thread(sys.stdin.read)
    shutil.rmtree(scratch, ignore_errors=True)
    os._exit(0)


if __name__ == "__main__":
    asyncio.run(_serve())
