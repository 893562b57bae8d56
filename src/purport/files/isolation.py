"""Read many files on all cores, with each risky parser in a process of its own.

A file that crashes its parser, hangs it or fills its memory costs only itself.
"""

from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack
from dataclasses import asdict
from itertools import chain
from pathlib import Path
from queue import SimpleQueue
from typing import Any

from purport._runtime.parallel import cores
from purport._runtime.subprocesses import Child, ChildDiedError, ChildTimeoutError
from purport.errors import InputError, LimitError
from purport.files import formats, limits
from purport.files.parts import Options, Part
from purport.files.table import Table
from purport.files.terminal import printable
from purport.files.values import row_from_json, row_to_json

Result = Part | InputError

# Each worker is one core's worth, and idle threads' stacks would count against its memory.
_ENVIRONMENT = {"RAYON_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "1"}
# Rust can hang if it is asked for a backtrace when the memory has run out.
_ENVIRONMENT["RUST_BACKTRACE"] = "0"


def read_files(
    files: Mapping[Path, str], options: Options, progress: Callable[[int, int], None]
) -> dict[Path, Result]:
    """Each file's rows, or why it cannot be read. `files` gives each one's format."""
    risky = {path: name for path, name in files.items() if formats.FORMATS[name].isolated}
    idle: SimpleQueue[Child] = SimpleQueue()
    results: dict[Path, Result] = {}

    def read(path: Path) -> Result:
        try:
            if path not in risky:
                return formats.read_file(path, files[path], options)
            worker = idle.get()
            try:
                return _read_in(worker, path, files[path], options)
            finally:
                idle.put(worker)
        except InputError as error:
            return error

    with ThreadPoolExecutor(cores()) as pool, ExitStack() as stack:
        for _ in range(min(cores(), len(risky))):
            idle.put(stack.enter_context(Child(f"{__name__}:parse", _ENVIRONMENT)))
        stack.callback(pool.shutdown, wait=False, cancel_futures=True)
        futures = {pool.submit(read, path): path for path in risky}
        # Plain text is read sooner than it could be handed over.
        here = ((path, read(path)) for path in files if path not in risky)
        there = ((futures[each], each.result()) for each in as_completed(futures))
        for path, result in chain(here, there):
            results[path] = result
            progress(len(results), len(files))
    return {path: results[path] for path in files}


def _read_in(worker: Child, path: Path, name: str, options: Options) -> Part:
    with formats.explained():
        size = path.stat().st_size
        seconds = limits.parser_seconds(size)
        memory = limits.parser_bytes(size, formats.FORMATS[name].is_table)
        arguments = {"path": str(path), "name": name, "options": asdict(options)}
        try:
            fields = row_from_json(worker.call(arguments, seconds=seconds, memory=memory).decode())
        except ChildTimeoutError:
            raise LimitError(
                f"It took over the limit of {seconds:.0f} seconds to read. "
                "Save it again, or split it into parts."
            ) from None
        except ChildDiedError:
            raise LimitError(
                "It is damaged, or expands past the limit on memory for a file of its size. "
                "Save it again, without stray cells or pages, or as plain CSV or text."
            ) from None
    return Part(Table(**fields.pop("table")), prose=tuple(fields.pop("prose")), **fields)


def parse(path: str, name: str, options: dict[str, Any]) -> bytes:
    """A worker's side of `_read_in`."""
    try:
        with formats.explained():
            part = formats.read_file(Path(path), name, Options(**options))
            plain: dict[str, Any] = {"table": vars(part.table), "prose": list(part.prose)}
            return row_to_json(vars(part) | plain).encode()
    except InputError:
        raise
    except ImportError as error:
        raise InputError(f"Its reader cannot be loaded ({error}). Install Purport again.") from None
    except RecursionError:
        raise limits.too_deep() from None
    except BaseException as error:  # a parser can raise anything, and a Rust panic is no Exception
        detail = printable(str(error))[:120] or type(error).__name__
        if "PyObject pointer is null" in detail:  # how Rust's bindings say MemoryError
            raise limits.out_of_memory() from None
        raise InputError(
            f"It is damaged, or is not the {name} file that its name says ({detail}). "
            "Save or export it again."
        ) from None
