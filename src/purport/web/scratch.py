"""Temporary folders that are removed even after their server was killed."""

import shutil
import tempfile
import weakref
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

_PREFIX = ".purport-scratch-"
_LOCK = "lock"


class Scratch:
    """An empty private folder at `path`, under `parent` or the system's temporary folder.

    A lock shows that it is in use. The system frees the lock however the process ends.
    """

    def __init__(self, parent: Path | None = None) -> None:
        top = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=parent))
        lock = FileLock(top / _LOCK, thread_local=False)
        lock.acquire()
        self._finalize = weakref.finalize(self, _remove, top, lock)
        self.path = top / "files"
        self.path.mkdir()

    def remove(self) -> None:
        self._finalize()


def remove_abandoned(parent: Path | None = None) -> None:
    """Remove the folders under `parent` that no running server holds."""
    for top in (parent or Path(tempfile.gettempdir())).glob(f"{_PREFIX}*"):
        with suppress(OSError):  # it is in use, or it is another user's
            if not top.is_symlink() and (top / "files").is_dir():
                lock = FileLock(top / _LOCK, timeout=0)
                lock.acquire()
                _remove(top, lock)


def _remove(top: Path, lock: FileLock) -> None:
    lock.release()
    shutil.rmtree(top, ignore_errors=True)
