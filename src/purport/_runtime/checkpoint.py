"""What a long run has finished, in one private file, so that the same command can resume it.

The file is a row of records, each the packed result of one batch. It derives from the user's
documents, so it loses its name when the run succeeds, and is cleared if no run comes back for it.
"""

import os
import struct
import tempfile
import threading
import time
import weakref
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Any

import numpy as np
from filelock import FileLock
from platformdirs import user_cache_path
from xxhash import xxh3_64_intdigest, xxh3_128

from purport._runtime.arrays import Floats
from purport._runtime.serialise import unpack
from purport.errors import LimitError

FOLDER_VARIABLE = "PURPORT_CHECKPOINTS"
# Long enough to come back to a run after a weekend.
STALE_DAYS = 7
SUFFIX = ".checkpoint"

# A record's stage, place in the stage, length and checksum.
_HEADER = struct.Struct("<4Q")


def folder() -> Path:
    named = os.environ.get(FOLDER_VARIABLE)
    return Path(named).expanduser() if named else user_cache_path("purport", False) / "checkpoints"


class Results:
    """The results of one stage's first batches, each read from disk when it is asked for."""

    def __init__(self, checkpoint: "Checkpoint", stage: int) -> None:
        self._checkpoint, self._stage = checkpoint, stage

    def __len__(self) -> int:
        return len(self._checkpoint.records[self._stage])

    def __getitem__(self, batch: int) -> Any:
        return unpack(self._checkpoint.read(*self._checkpoint.records[self._stage][batch]))

    def __iter__(self) -> Iterator[Any]:
        return (self[batch] for batch in range(len(self)))

    def append(self, packed: bytes) -> None:
        self._checkpoint.write(self._stage, packed)


class Checkpoint:
    """Get one from `opened`. It can be read for as long as anything refers to it."""

    def __init__(self, file: IO[bytes], place: Path) -> None:
        self.records: dict[int, list[tuple[int, int]]] = defaultdict(list)
        """For each stage, where its results start in the file, and their lengths."""
        self._file, self._place = file, place
        self._turn = threading.Lock()
        self._begun: Counter[str] = Counter()
        self._end = 0
        weakref.finalize(self, _close, file)
        self._recover()

    def begin(self, stage: str) -> Results:
        """What earlier runs left of a stage. One that a run goes through twice counts as two."""
        self._begun[stage] += 1
        return self.results(stage)

    def results(self, stage: str) -> Results:
        """Those of the stage last begun under this name."""
        return Results(self, xxh3_64_intdigest(f"{stage} {self._begun[stage]}".encode()))

    def read(self, start: int, length: int) -> bytes:
        with self._turn:
            self._file.seek(start)
            return self._file.read(length)

    def write(self, stage: int, packed: bytes) -> None:
        place = len(self.records[stage])
        with self._turn, _room_in(self._place):
            self._file.seek(self._end)
            self._file.write(_HEADER.pack(stage, place, len(packed), xxh3_64_intdigest(packed)))
            self._file.write(packed)
            self._file.flush()
        self._note(stage, len(packed))

    def stacked(self, parts: Iterable[Floats]) -> Floats:
        """`np.vstack` as float16, in a file without a name that lasts as long as the array."""
        with _room_in(self._place):
            file = tempfile.TemporaryFile(dir=self._place)  # noqa: SIM115
        try:
            rows = 0
            for part in parts:
                with _room_in(self._place):
                    file.write(np.ascontiguousarray(part, np.float16).data)
                    file.flush()
                rows += len(part)
            return np.asarray(np.memmap(file, np.float16, "r+", shape=(rows, part.shape[1])))
        finally:
            _close(file)

    def _note(self, stage: int, length: int) -> None:
        self.records[stage].append((self._end + _HEADER.size, length))
        self._end += _HEADER.size + length

    def _recover(self) -> None:
        """Take every record up to the first that is not whole, as a crash may leave one."""
        size = self._file.seek(0, os.SEEK_END)
        while (start := self._end + _HEADER.size) <= size:
            stage, place, length, checksum = _HEADER.unpack(self.read(self._end, _HEADER.size))
            if place != len(self.records[stage]) or start + length > size:
                break
            if xxh3_64_intdigest(self.read(start, length)) != checksum:
                break
            self._note(stage, length)
        self._file.truncate(self._end)


@contextmanager
def opened(job: Iterable[bytes]) -> Iterator[Checkpoint]:
    """The checkpoint of the job that these bytes identify. It is kept only if the block fails."""
    path = folder() / (_key(job) + SUFFIX)
    with ExitStack() as stack:
        file = _claim(path, stack)
        if file is None:
            # Another run is doing the same job, or the folder cannot be written.
            usable = path.parent.is_dir() and os.access(path.parent, os.W_OK)
            place = path.parent if usable else Path(tempfile.gettempdir())
            yield Checkpoint(tempfile.TemporaryFile(dir=place), place)  # noqa: SIM115
            return
        checkpoint = Checkpoint(file, path.parent)
        try:
            yield checkpoint
        except BaseException as stop:
            if any(checkpoint.records.values()):
                stop.add_note(
                    f"The same command resumes from here. The work so far is in {path}, "
                    "which you may delete."
                )
            else:
                _discard(path, file, checkpoint)
            raise
        _discard(path, file, checkpoint)


def _key(job: Iterable[bytes]) -> str:
    """A digest of the job and of the package's code, any change to which may change results."""
    digest = xxh3_128()
    code = (source.read_bytes() for source in sorted(Path(__file__).parents[1].rglob("*.py")))
    for part in (*job, *code):
        digest.update(len(part).to_bytes(8) + part)
    return digest.hexdigest()


def _claim(path: Path, stack: ExitStack) -> IO[bytes] | None:
    """The file, for this user alone, and for this run alone until the stack is closed."""
    try:
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        _clear_stale(path.parent)
        stack.enter_context(_locked(path))
        flags = os.O_RDWR | os.O_CREAT | getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_BINARY", 0)
        file = os.fdopen(os.open(path, flags, 0o600), "r+b")
    except OSError:
        return None
    # In a folder that others can write, the name may have been taken by one of them.
    if hasattr(os, "getuid") and os.fstat(file.fileno()).st_uid != os.getuid():
        file.close()
        return None
    return file


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """Raises TimeoutError at once if a live run holds the checkpoint."""
    lock = path.with_name(f"{path.name}.lock")
    with FileLock(lock, blocking=False, mode=0o600):
        try:
            yield
        finally:
            with suppress(OSError):
                lock.unlink()


def _clear_stale(place: Path) -> None:
    for path in place.glob(f"{'[0-9a-f]' * 32}{SUFFIX}"):
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > STALE_DAYS * 86_400:
                with _locked(path):
                    path.unlink()


def _discard(path: Path, file: IO[bytes], checkpoint: Checkpoint) -> None:
    try:
        path.unlink(missing_ok=True)
    except PermissionError:  # Windows removes no file that is open.
        weakref.finalize(checkpoint, _close, file, path)


def _close(file: IO[bytes], remove: Path | None = None) -> None:
    with suppress(OSError):  # A full disk refuses the last bytes again.
        file.close()
        if remove:
            remove.unlink()


@contextmanager
def _room_in(place: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise LimitError(
            f"Cannot keep this run's work in {place}: {error.strerror}. Make room there, or set "
            f"{FOLDER_VARIABLE} to a folder on a larger disk."
        ) from error
