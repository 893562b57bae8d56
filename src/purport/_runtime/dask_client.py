"""Run batches on the workers of a Dask cluster.

Workers get everything from the scheduler, which also keeps it. So they need no shared disk, and
the batches of a worker that is lost run again on another.
"""

import asyncio
import operator
import pickle
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from numbers import Integral
from pkgutil import resolve_name
from typing import Any

from purport._runtime.parallel import cores, one_blas_thread, one_core
from purport._runtime.work import Runner
from purport.errors import InputError, WorkerError

# Enough for a scheduler on another continent to answer.
CONNECT_SECONDS = 5
# How long a cluster may be without workers: one that starts them on demand needs a while.
WORKERLESS_SECONDS = 30
POLL_SECONDS = 0.5
# Batches under way for each thread of a worker: enough that none waits, and memory stays bounded.
BATCHES_AHEAD = 3
# More local workers than this and than twice the cores are a slip of the finger.
MOST_WORKERS = 16

Setting = Callable[[], AbstractContextManager[Any]]
"""Is entered on a worker around each batch, to give it what the batch's function expects."""

_VERSION = "purport:__version__"
_INSTALL = "pip install '.[dask]', in a clone of Purport"


def check(workers: int | None, scheduler: Any) -> None:
    """Refuse what cannot work, before anything is started."""
    if workers is not None and scheduler is not None:
        raise InputError(
            "Give either a number of workers to start here or the scheduler of a running "
            "cluster, not both."
        )
    most = max(MOST_WORKERS, 2 * cores())
    if workers is not None and (
        isinstance(workers, bool)
        or not isinstance(workers, Integral)
        or not 1 <= int(workers) <= most
    ):
        raise InputError(f"Workers must be a whole number from 1 to {most}, not {workers!r}.")
    if not find_spec("distributed") or (workers and not find_spec("cryptography")):
        raise InputError(f"Running on workers needs Dask. Install it with: {_INSTALL}")
    if workers is None and not (
        scheduler.strip()
        if isinstance(scheduler, str)
        else isinstance(scheduler, import_module("distributed").Client)
        and not scheduler.asynchronous
    ):
        raise InputError(
            "The scheduler must be an address such as tcp://host:8786 or a synchronous Dask "
            f"Client, not {scheduler!r}."
        )


@contextmanager
def connected(
    workers: int | None, scheduler: Any = None, setting: Setting = nullcontext
) -> Iterator[Runner]:
    """A runner on new local workers, or on a running cluster, which is left as it was found."""
    check(workers, scheduler)
    with ExitStack() as stack:
        if workers:
            from purport._runtime.dask_local import local_cluster

            address, security, revive = stack.enter_context(local_cluster(int(workers)))
            client = stack.enter_context(_connect(address, security))
            cluster = _Cluster(client, revive)
            cluster.await_workers(int(workers))
        elif isinstance(scheduler, str):
            cluster = _Cluster(stack.enter_context(_connect(scheduler.strip())))
        else:
            cluster = _Cluster(scheduler)
        stack.callback(cluster.release)
        cluster.prepare(setting)
        yield cluster.run


@contextmanager
def _connect(address: str, security: Any = None) -> Iterator[Any]:
    from distributed import Client

    try:
        # On a thread, since the caller's may be running an event loop already.
        with ThreadPoolExecutor(1) as pool:
            pool.submit(asyncio.run, _greet(address, security)).result()
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False, security=security)
    except Exception as error:  # Each kind of address fails in its own way.
        raise WorkerError(
            f"Cannot reach a Dask scheduler at {address!r}: {_reason(error)}. Check the address "
            "and that the scheduler is running, or use workers on this machine (`workers=N`)."
        ) from error
    try:
        yield client
    finally:
        client.close()


async def _greet(address: str, security: Any) -> None:
    """Fail unless a scheduler answers. A `Client` waits for ever at a port that says nothing."""
    from distributed import Security, rpc

    keys = (security or Security()).get_connection_args("client")
    try:
        async with asyncio.timeout(CONNECT_SECONDS), rpc(address, connection_args=keys) as peer:
            identity = await peer.identity()
    except TimeoutError:
        raise ConnectionError(f"no answer in {CONNECT_SECONDS} seconds") from None
    if "workers" not in identity:
        raise ConnectionError(f"that is a {identity['type']}")


class _Cluster:
    def __init__(self, client: Any, revive: Callable[[], None] = lambda: None) -> None:
        self._client, self._revive = client, revive
        self._version = resolve_name(_VERSION)
        self._workers_last_seen = time.monotonic()
        self._shared: list[Any] = []

    def await_workers(self, count: int) -> None:
        """Give them time to join, so that the first batches are shared among all."""
        deadline = time.monotonic() + WORKERLESS_SECONDS
        with _explained():
            while len(self._threads()) < count and time.monotonic() < deadline:
                time.sleep(POLL_SECONDS / 10)

    def prepare(self, setting: Setting) -> None:
        with _explained():
            # The standard library answers, so this works whatever a worker has installed.
            found = self._client.run(partial(resolve_name, _VERSION), on_error="return")
            for worker, version in found.items():
                if not isinstance(version, OSError):  # That one is lost, and gets no batch.
                    _check_version(f"The worker at {worker}", version, self._version)
            # Named by a string, so that the scheduler itself needs no Purport.
            self._shared.append(self._submit(resolve_name, f"{__name__}:run_batch"))
            self._shared.append(self._submit(bytes, _dumps(setting)))

    def release(self) -> None:
        for future in self._shared:
            future.release()

    def run(self, function: Callable[[Any], Any], batches: Sequence[Any]) -> Iterator[Any]:
        entry, setting = self._shared
        pending: deque[tuple[Any, str | None]] = deque()
        with _explained():
            shared = self._submit(bytes, _dumps(function))
        try:
            for done in range(len(batches)):
                with _explained():
                    threads = self._threads()
                    ahead = BATCHES_AHEAD * max(1, sum(threads.values()))
                    for batch in batches[done + len(pending) : done + ahead]:
                        # Left to itself, Dask would queue all where the function already is.
                        worker = _least_busy(threads, pending)
                        task = (entry, self._version, setting, shared, _dumps(batch))
                        pending.append((self._submit(operator.call, *task, worker=worker), worker))
                    result = self._result(pending[0][0])
                pending.popleft()[0].release()
                yield pickle.loads(result)
        finally:
            for future in (shared, *(future for future, _ in pending)):
                future.release()

    def _submit(self, function: Any, *arguments: Any, worker: str | None = None) -> Any:
        where = {"workers": [worker], "allow_other_workers": True} if worker else {}
        with warnings.catch_warnings():
            # Dask's advice is to scatter large inputs, but those are lost with their worker.
            warnings.filterwarnings("ignore", "Sending large graph")
            return self._client.submit(function, *arguments, pure=False, **where)

    def _result(self, future: Any) -> bytes:
        while True:
            try:
                return future.result(POLL_SECONDS)
            except TimeoutError:
                if future.status == "error":
                    raise
                self._threads()

    def _threads(self) -> dict[str, int]:
        """Each worker's threads. Raises if there has long been none."""
        self._revive()
        if self._client.status != "running":
            raise ConnectionError("the connection is closed")
        threads = self._client.nthreads()
        if threads:
            self._workers_last_seen = time.monotonic()
        elif time.monotonic() - self._workers_last_seen > WORKERLESS_SECONDS:
            raise WorkerError(
                f"The Dask cluster has had no workers for {WORKERLESS_SECONDS} seconds. "
                "Start some, and run this again."
            )
        return threads


def run_batch(version: str, setting: bytes, function: bytes, batch: bytes) -> bytes:
    """What a worker runs. Each of its threads takes one batch, and one core."""
    _check_version("A worker that joined late", resolve_name(_VERSION), version)
    work = pickle.loads(function)
    with pickle.loads(setting)(), one_core(), one_blas_thread():
        return _dumps(work(pickle.loads(batch)))


def _dumps(value: Any) -> bytes:
    """For the wire alone, where Dask would pickle it anyway, but not before checking versions."""
    return pickle.dumps(value, pickle.HIGHEST_PROTOCOL)


def _least_busy(threads: dict[str, int], pending: deque[tuple[Any, str | None]]) -> str | None:
    busy = [worker for future, worker in pending if not future.done()]
    return min(threads, key=lambda worker: busy.count(worker) / threads[worker], default=None)


def _check_version(worker: str, found: object, wanted: str) -> None:
    if found != wanted:
        has = f"Purport {found}" if isinstance(found, str) else "no working Purport"
        raise WorkerError(
            f"{worker} has {has}, and this is Purport {wanted}. Install the same version on "
            f"every worker: {_INSTALL}"
        )


@contextmanager
def _explained() -> Iterator[None]:
    """Dask's failures, as errors that say what to do."""
    from distributed import KilledWorker
    from distributed.client import ClosedClientError

    try:
        yield
    except KilledWorker as error:
        raise WorkerError(
            "One batch has stopped several workers in turn, most likely for lack of memory. "
            "Give each thread of a worker 1 GB, or start fewer."
        ) from error
    except ImportError as error:
        raise WorkerError(
            f"A worker cannot run Purport: {_reason(error)}. Install it on every one: {_INSTALL}"
        ) from error
    except (OSError, CancelledError, ClosedClientError) as error:
        raise WorkerError(
            f"The Dask cluster stopped answering: {_reason(error)}. Check that its scheduler is "
            "running, and run this again."
        ) from error


def _reason(error: BaseException) -> str:
    return str(error).partition("\n")[0].rstrip(".") or type(error).__name__
