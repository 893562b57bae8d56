"""Keep each converted network under the content of its weights, so that any copy finds it."""

import hashlib
import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from filelock import FileLock
from platformdirs import user_cache_path

from purport.encoder import conversion, hub
from purport.encoder.failures import UnsuitableError

# Written last, with the size of each of the network's files.
SIZES = "sizes"


def converted(
    weights: Path, config: dict[str, Any], revision: str | None, begin: Callable[[], None]
) -> Path:
    """The network's file. If no cache holds it whole, `begin` is called and it is built.

    `revision` names the weights for good, as a hub model's commit does.
    """
    conversion.check(config)
    key = _hashed(conversion.VERSION, _digest(weights, revision), config)
    for cache in _caches():
        if _is_whole(folder := cache / "networks" / key):
            return folder / conversion.NETWORK
    if not (networks := _writable("networks")):
        raise UnsuitableError("it must be converted once, and no cache folder can be written")
    begin()
    with FileLock(networks / "lock"):
        _remove_broken(networks)
        if not _is_whole(folder := networks / key):  # Another process may have built it meanwhile.
            try:
                folder.mkdir()
                conversion.convert(weights, config, folder)
                (folder / SIZES).write_bytes(_sizes(folder))
            except OSError as error:
                raise UnsuitableError("its cache folder is full or cannot be written") from error
            finally:
                _remove_broken(networks)
    return folder / conversion.NETWORK


def _caches() -> tuple[Path, ...]:
    """The second is for a user who cannot write to the first."""
    return hub.assets(), user_cache_path("purport", False)


def _writable(name: str) -> Path | None:
    for cache in _caches():
        with suppress(OSError):
            (cache / name).mkdir(parents=True, exist_ok=True)
            if os.access(cache / name, os.W_OK):
                return cache / name
    return None


def _digest(weights: Path, revision: str | None) -> str:
    """The file's SHA-256, which is recorded so that a file is read once until it changes."""
    stat = weights.stat()
    name = _hashed(revision or (str(weights), stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns))
    for cache in _caches():
        with suppress(OSError):
            if len(known := (cache / "digests" / name).read_bytes()) == 32:
                return known.hex()
    with weights.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").digest()
    if digests := _writable("digests"):
        with suppress(OSError):
            (digests / name).write_bytes(digest)
    return digest.hex()


def _hashed(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]


def _sizes(folder: Path) -> bytes:
    files = (conversion.NETWORK, conversion.TABLE)
    return b" ".join(b"%d" % (folder / file).stat().st_size for file in files)


def _is_whole(folder: Path) -> bool:
    try:
        return (folder / SIZES).read_bytes() == _sizes(folder)
    except OSError:
        return False


def _remove_broken(networks: Path) -> None:
    """Under the lock, a folder that is not whole was cut off or left by an interrupted run."""
    for folder in filter(Path.is_dir, networks.iterdir()):
        if not _is_whole(folder):
            shutil.rmtree(folder, ignore_errors=True)
