"""The child's side of `dask_local`: a scheduler or a worker."""

import asyncio
import shutil
import threading
from typing import Any

import dask
from distributed import Scheduler, Security, Worker

from purport._runtime.dask_local import HOST
from purport._runtime.subprocesses import orphan_cleanup


def serve(keys: dict[str, str], scratch: str, address: str | None = None) -> str:
    """Start a worker for the scheduler at `address`, or else a scheduler. Gives its own address."""
    orphan_cleanup.callback(shutil.rmtree, scratch, ignore_errors=True)
    # Both kinds always open a web port. With no routes it serves nothing.
    dask.config.set(
        {f"distributed.{kind}.http.routes": [] for kind in ("scheduler", "worker")}
        | {"temporary-directory": scratch, "distributed.worker.profile.enabled": False}
    )
    options: dict[str, Any] = {"host": HOST, "port": 0, "protocol": "tls", "dashboard": False}
    options |= {"dashboard_address": f"{HOST}:0"}
    options |= {"security": Security(require_encryption=True, **keys)}

    async def start() -> str:
        if address is None:
            return (await Scheduler(**options)).address
        # With no memory limit it spills nothing to disk.
        return (await Worker(address, nthreads=1, memory_limit=0, **options)).address

    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return asyncio.run_coroutine_threadsafe(start(), loop).result()
