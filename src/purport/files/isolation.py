"""Read many files on all cores, with each risky parser in a process of its own.

A file that crashes its parser, hangs it or fills its memory costs only itself.
"""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from queue import Empty, SimpleQueue

from purport._runtime import subprocesses
from purport._runtime.parallel import cores
from purport.errors import InputError, LimitError
from purport.files import formats, limits
from purport.files.parts import Options, OwnOutputError, Part
from purport.files.table import Table
from purport.files.terminal import printable
from purport.files.values import row_from_json, row_to_json

Result = Part | InputError

_ERRORS = {kind.__name__: kind for kind in (InputError, LimitError, OwnOutputError)}
# Each worker is one core's worth, and idle threads' stacks would count against its memory.
_ENVIRONMENT = {"POLARS_MAX_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "1"}
# Rust can hang if it is asked for a backtrace when the memory has run out.
_ENVIRONMENT["RUST_BACKTRACE"] = "0"


def read_files(
    files: Mapping[Path, str], options: Options, progress: Callable[[int, int], None]
) -> dict[Path, Result]:
    """Each file's rows, or why it cannot be read. `files` gives each one's format."""
    waiting: SimpleQueue[Path] = SimpleQueue()
    finished: SimpleQueue[tuple[Path, Result | BaseException]] = SimpleQueue()
    here = []
    for path, name in files.items():
        if formats.FORMATS[name].isolated:
            waiting.put(path)
        else:
            here.append(path)

    def drive(worker: _Worker) -> None:
        with suppress(Empty):
            while not worker.stopped:
                path = waiting.get_nowait()
                try:
                    finished.put((path, worker.read(path, files[path], options)))
                except BaseException as error:
                    finished.put((path, error))

    workers = [_Worker() for _ in range(min(cores(), waiting.qsize()))]
    threads = [threading.Thread(target=drive, args=[worker], daemon=True) for worker in workers]
    results: dict[Path, Result] = {}
    try:
        for thread in threads:
            thread.start()
        # Plain text is read sooner than it could be handed over.
        for path in here:
            try:
                results[path] = formats.read_file(path, files[path], options)
            except InputError as error:
                results[path] = error
            progress(len(results), len(files))
        while len(results) < len(files):
            path, result = finished.get()
            if not isinstance(result, Result):
                raise result
            results[path] = result
            progress(len(results), len(files))
    finally:
        for worker in workers:
            worker.stop()
    return {path: results[path] for path in files}


class _Worker:
    """One child process, started when it is needed and again after it dies."""

    def __init__(self) -> None:
        self.stopped = False
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()

    def read(self, path: Path, name: str, options: Options) -> Part:
        with formats.explained():
            size = path.stat().st_size
            process = self._started()
            assert process.stdin and process.stdout
            memory = limits.parser_bytes(size, formats.FORMATS[name].is_table)
            request = [str(path), name, asdict(options), memory]
            seconds = limits.parser_seconds(size)
            timer = threading.Timer(seconds, process.kill)
            timer.daemon = True
            timer.start()
            try:
                process.stdin.write(json.dumps(request).encode() + b"\n")
                process.stdin.flush()
                line = process.stdout.readline()
            except (BrokenPipeError, ValueError):
                line = b""
            finally:
                late = timer.finished.is_set()
                timer.cancel()
            if late or not line.endswith(b"\n"):
                self._end()
                if late:
                    raise LimitError(
                        f"It took over the limit of {seconds:.0f} seconds to read. "
                        "Save it again, or split it into parts."
                    )
                raise LimitError(
                    "It is damaged, or expands past the limit on memory for a file of its size. "
                    "Save it again, without stray cells or pages, or as plain CSV or text."
                )
            answer = row_from_json(line.decode())
        if "error" in answer:
            raise _ERRORS[answer["error"]](answer["message"])
        table = Table(answer["columns"], answer["headers"])
        return Part(table, answer["notes"], tuple(answer["prose"]), answer["doubt"])

    def stop(self) -> None:
        self.stopped = True
        self._end()

    def _started(self) -> subprocess.Popen[bytes]:
        with self._lock:
            if self.stopped:
                raise InputError("Reading was stopped.")
            self._process = self._process or subprocess.Popen(
                subprocesses.command(__name__, "serve"),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=os.environ | _ENVIRONMENT,
            )
            return self._process

    def _end(self) -> None:
        with self._lock:
            process, self._process = self._process, None
        if process is not None:
            with suppress(OSError), process:
                process.kill()


def serve() -> None:
    """A worker's life: a line of JSON in answer to each line on standard input."""
    answers = subprocesses.answers()
    for line in sys.stdin.buffer:
        path, name, fields, memory = json.loads(line)
        subprocesses.limit_memory(memory)
        answers.write(_answer(Path(path), name, Options(**fields)).encode())
        answers.write(b"\n")
        answers.flush()


def _answer(path: Path, name: str, options: Options) -> str:
    try:
        with formats.explained():
            part = formats.read_file(path, name, options)
            table = part.table
            return row_to_json(
                {
                    "columns": table.columns,
                    "headers": table.headers,
                    "notes": part.notes,
                    "prose": list(part.prose),
                    "doubt": part.doubt,
                }
            )
    except InputError as error:
        problem = error
    except ImportError as error:
        problem = InputError(f"Its reader cannot be loaded ({error}). Install Purport again.")
    except RecursionError:
        problem = limits.too_deep()
    except BaseException as error:  # a parser can raise anything, and a Rust panic is no Exception
        detail = printable(str(error))[:120] or type(error).__name__
        problem = InputError(
            f"It is damaged, or is not the {name} file that its name says ({detail}). "
            "Save or export it again."
        )
        if "PyObject pointer is null" in detail:  # how Rust's bindings say MemoryError
            problem = limits.out_of_memory()
    return json.dumps({"error": type(problem).__name__, "message": str(problem)})
