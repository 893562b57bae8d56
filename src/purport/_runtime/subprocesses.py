"""Call a function in a child process, which can be limited in time and memory, and killed.

A child is a fresh interpreter. Unlike multiprocessing, that never forks and never imports the
user's script, so it is safe in a notebook, in a threaded server, and without a `__main__` guard.

A request is a line of JSON. Each reply is a line with its kind and length, and then that many
bytes. A child ends when the pipe from its parent closes, however the parent ended.
"""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from pkgutil import resolve_name
from queue import SimpleQueue
from typing import Any, Self

from purport._runtime.progress import Progress
from purport.errors import PurportError

# What a child must clear up if it outlives its parent.
orphan_cleanup = ExitStack()

_START = f"import sys; sys.path[:] = sys.argv[2:]; from {__name__} import serve; serve(sys.argv[1])"


class ChildDiedError(Exception):
    """The child ended without a reply."""


class ChildTimeoutError(ChildDiedError):
    """The child was killed for taking too long."""


class Child:
    """A process that runs "module:function". It starts when needed, and again after it dies."""

    def __init__(self, function: str, env: Mapping[str, str] = {}, quiet: bool = True) -> None:
        self._function, self._env, self._quiet = function, dict(env), quiet
        self._process: subprocess.Popen[bytes] | None = None
        self._closed = False
        self._lock = threading.RLock()

    @property
    def running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    def start(self) -> subprocess.Popen[bytes]:
        """Let it import its function now, unless it is running already."""
        with self._lock:
            if self._closed:
                raise ChildDiedError
            if not self.running:
                self._kill()
                # Absolute, since a child may move into a folder whose files must not be imported.
                folders = [str(Path(each).resolve()) for each in sys.path]
                self._process = subprocess.Popen(
                    [sys.executable, "-P", "-c", _START, self._function, *folders],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.DEVNULL if self._quiet else None,
                    env=os.environ | self._env,
                    start_new_session=True,  # Ctrl-C is for the parent, which then ends this.
                )
            assert self._process
            return self._process

    def call(
        self,
        arguments: Mapping[str, Any],
        *,
        progress: Progress | None = None,
        seconds: float = threading.TIMEOUT_MAX,
        memory: int | None = None,
    ) -> Any:
        """The function's result, which is bytes or a JSON value, or its `PurportError` raised.

        It is given `progress` as a further argument, if there is one. `memory` holds on Linux.
        """
        request = json.dumps([arguments, progress is not None, memory], default=str)
        process = self.start()
        timer = threading.Timer(seconds, process.kill)
        timer.daemon = True
        timer.start()
        try:
            kind, value = _exchange(process, request.encode() + b"\n")
            while progress and kind == "progress":
                progress(*value)
                kind, value = _exchange(process)
            if timer.finished.is_set():
                raise ChildTimeoutError
        except BaseException:
            self._kill()
            if timer.finished.is_set():
                raise ChildTimeoutError from None
            raise
        finally:
            timer.cancel()
        if kind == "error":
            raise _rebuilt(*value)
        return value

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        """Kill it for good. A call in progress on another thread raises `ChildDiedError`."""
        self._closed = True
        self._kill()

    def _kill(self) -> None:
        with self._lock:
            process, self._process = self._process, None
            if process is not None:
                with suppress(OSError), process:
                    process.kill()


def _exchange(process: subprocess.Popen[bytes], request: bytes = b"") -> tuple[str, Any]:
    """Send the request, if any, and read one reply."""
    assert process.stdin and process.stdout
    with suppress(OSError, ValueError):  # a broken pipe, a closed one, or its end
        process.stdin.write(request)
        process.stdin.flush()
        kind, length = process.stdout.readline().decode().split()
        body = process.stdout.read(int(length))
        if len(body) == int(length):
            return kind, body if kind == "raw" else json.loads(body)
    raise ChildDiedError


def _rebuilt(name: str, args: list[Any], attributes: dict[str, Any]) -> PurportError:
    kind = resolve_name(name) if name.startswith("purport.") else PurportError
    error = PurportError.__new__(kind, *args)  # which refuses any class but an exception's
    vars(error).update(attributes)
    return error


def serve(name: str) -> None:
    """The child's side: reply to each request."""
    # The pipes leave the standard streams. What a library prints then goes to standard error, and
    # on Windows, loading NumPy does not wait behind the pending read (numpy/numpy#24290).
    inbox, outbox = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    requests: SimpleQueue[bytes] = SimpleQueue()
    sending = threading.Lock()

    def listen() -> None:
        for line in inbox:
            requests.put(line)
        orphan_cleanup.close()
        os._exit(1)

    def reply(kind: str, value: Any) -> None:
        kind, body = ("raw", value) if type(value) is bytes else (kind, json.dumps(value).encode())
        with sending:
            outbox.writelines([f"{kind} {len(body)}\n".encode(), body])
            outbox.flush()

    threading.Thread(target=listen, daemon=True).start()
    function = resolve_name(name)
    while True:
        arguments, reports, memory = json.loads(requests.get())
        if reports:
            arguments["progress"] = lambda *step: reply("progress", step)
        if memory:
            _limit_memory(memory)
        try:
            reply("result", function(**arguments))
        except PurportError as error:
            kind = type(error)
            reply("error", [f"{kind.__module__}:{kind.__qualname__}", error.args, vars(error)])


def _limit_memory(allowed: int) -> None:
    """On Linux, hold this process to so many bytes, or to the system's limit if that is lower."""
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        _, most = resource.getrlimit(resource.RLIMIT_DATA)
        allowed = allowed if most == resource.RLIM_INFINITY else min(allowed, most)
        resource.setrlimit(resource.RLIMIT_DATA, (allowed, most))
