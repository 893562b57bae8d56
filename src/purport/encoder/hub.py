"""The Hugging Face hub and its cache, with nothing printed and every failure a `DownloadError`."""

import errno
import logging
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock
from huggingface_hub import constants

from purport.encoder.failures import DownloadError

_UNWRITABLE = (errno.EACCES, errno.EROFS, errno.ENOSPC, errno.EDQUOT)
# The filters of warnings belong to the whole process, so requests take turns.
_REQUESTING = threading.Lock()


class NotFoundError(DownloadError):
    """The hub answered that it has no such thing for this user."""


def assets() -> Path:
    """Purport's own folder in the cache."""
    return Path(constants.HF_ASSETS_CACHE, "purport")


def _storage(repo: str) -> Path:
    return Path(constants.HF_HUB_CACHE, f"models--{repo.replace('/', '--')}").expanduser()


def main_commit(repo: str) -> str | None:
    """Where the main branch was when the cache last saw it."""
    ref = _storage(repo) / "refs" / "main"
    return ref.read_text("utf-8") if ref.is_file() else None


def snapshots(repo: str) -> list[Path]:
    """A folder for each cached commit, named by it. The main branch's is first."""
    main = main_commit(repo)
    return sorted(_storage(repo).glob("snapshots/*"), key=lambda each: (each.name != main, each))


def file_sizes(repo: str, commit: str | None) -> dict[str, int]:
    """The hub's files at a commit, or on the main branch."""
    from huggingface_hub import list_repo_tree
    from huggingface_hub.hf_api import RepoFile

    with _request():
        entries = list_repo_tree(repo, recursive=True, revision=commit)
        return {each.path: each.size for each in entries if isinstance(each, RepoFile)}


def is_whole(path: Path, size: int) -> bool:
    return path.is_file() and path.stat().st_size == size


def download(repo: str, commit: str | None, sizes: dict[str, int]) -> Path:
    """Fetch those of the files that are missing or cut off, and give their snapshot."""
    from huggingface_hub import hf_hub_download
    from huggingface_hub.utils import tqdm

    class Silent(tqdm):
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(*args, **options | {"disable": True})

    _remove_abandoned(repo)
    with _request():
        for file, size in sizes.items():
            options: dict[str, Any] = {"revision": commit, "tqdm_class": Silent}
            path = Path(hf_hub_download(repo, file, **options))
            if not is_whole(path, size):
                hf_hub_download(repo, file, force_download=True, **options)
            folder = path.parents[file.count("/")]
            commit = folder.name
    return folder


def _remove_abandoned(repo: str) -> None:
    """What killed downloads left. The client resumes no file with a random part in its name."""
    storage = _storage(repo)
    for part in storage.glob("blobs/*.*.incomplete"):
        # A download in progress holds this lock.
        lock = storage.parent / ".locks" / storage.name / f"{part.name.partition('.')[0]}.lock"
        with suppress(OSError), FileLock(lock, timeout=0):
            part.unlink()


@contextmanager
def _request() -> Iterator[None]:
    """The client's log still reaches the program's own handlers, or stderr if it is set to INFO."""
    from huggingface_hub.utils.logging import get_logger

    logger = get_logger()
    handlers = list(logger.handlers)

    def asked_for(_: logging.LogRecord) -> bool:
        return logger.isEnabledFor(logging.INFO)

    with _REQUESTING, warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="huggingface_hub")
        for handler in handlers:
            handler.addFilter(asked_for)
        try:
            yield
        except Exception as error:  # The client, its HTTP library and Xet share no narrower class.
            raise _failure(error) from error
        finally:
            for handler in handlers:
                handler.removeFilter(asked_for)


def _failure(error: BaseException) -> DownloadError:
    from huggingface_hub.errors import HfHubHTTPError, OfflineModeIsEnabled

    if isinstance(error, OSError) and error.errno in _UNWRITABLE:
        return DownloadError("the folder for models is full or read-only", str(error))
    while not isinstance(error, HfHubHTTPError) and error.__cause__:
        error = error.__cause__
    if isinstance(error, OfflineModeIsEnabled):
        return DownloadError("downloads are turned off", "HF_HUB_OFFLINE is set")
    if not isinstance(error, HfHubHTTPError):
        return DownloadError("the connection to the model hub failed", str(error))
    if (status := error.response.status_code) in (401, 403, 404):
        return NotFoundError("the model hub does not have it, or denies access to it")
    return DownloadError("the model hub is busy or out of service", f"HTTP status {status}")
