"""Files that a client has sent, kept in a private folder until a job has read them."""

import re
import secrets
import time
from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from fastapi import HTTPException

from purport.errors import InputError, LimitError
from purport.web import limits
from purport.web.guard import too_large
from purport.web.scratch import Scratch

# Deeper than anyone nests their folders.
DEEPEST = 32
_EXTENSION = re.compile(r"(\.[a-z][a-z0-9]{0,7})?(\.gz)?$", re.IGNORECASE)


@dataclass
class Upload:
    id: str
    scratch: Scratch = field(default_factory=Scratch)
    names: set[str] = field(default_factory=set)
    size: int = 0
    used: float = field(default_factory=time.monotonic)
    in_job: bool = False
    coded: dict[str, Any] | None = None
    """What coding it by a code book last gave."""

    @property
    def folder(self) -> Path:
        return self.scratch.path

    def title(self) -> str:
        """The name of its one folder, or of its one file less the extension."""
        tops = {name.partition("/")[0] for name in self.names}
        if len(tops) != 1:
            return "documents"
        top = tops.pop()
        return _EXTENSION.sub("", top) if top in self.names else top

    def check_free(self) -> None:
        if self.in_job:
            raise HTTPException(409, "A job is using this upload. Wait for it, or cancel it.")

    async def receive(self, name: str, chunks: AsyncIterator[bytes], announced: int) -> None:
        """Keep one file, whole or not at all."""
        self.check_free()
        path, self.coded = self._place(name), None
        if self.size + announced > limits.UPLOAD_BYTES:
            raise too_large(limits.UPLOAD_BYTES)
        written = 0
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("xb") as file:
                self.names.add(name)
                try:
                    async for chunk in chunks:
                        written += len(chunk)
                        self.size += len(chunk)
                        self.used = time.monotonic()
                        if self.size > limits.UPLOAD_BYTES:
                            raise too_large(limits.UPLOAD_BYTES)
                        file.write(chunk)
                    file.flush()
                except BaseException:
                    self.size -= written
                    self.names.discard(name)
                    file.close()
                    path.unlink(missing_ok=True)
                    raise
        except OSError as error:
            raise InputError(f"{name[:200]!r} cannot be kept: {error.strerror}.") from error

    def _place(self, name: str) -> Path:
        parts = name.split("/")
        path = self.folder.joinpath(*parts)
        odd = {"", ".", ".."} & set(parts) or {"\\", "\0"} & set(name) or len(parts) > DEEPEST
        if odd or path.parts != (*self.folder.parts, *parts):
            raise InputError(f"{name[:200]!r} cannot be a file's name. Use one like notes/a.txt.")
        if len(self.names) >= limits.UPLOAD_FILES:
            raise LimitError(
                f"An upload has at most {limits.UPLOAD_FILES:,} files. For more, use the commands."
            )
        return path


class Uploads:
    """For use on the event loop only."""

    def __init__(self) -> None:
        self._uploads: dict[str, Upload] = {}

    def start(self) -> Upload:
        """A new upload. It makes room for itself, so that abandoned ones block nothing."""
        for upload in sorted(self._uploads.values(), key=lambda each: each.used):
            expired = time.monotonic() - upload.used > limits.UPLOAD_SECONDS
            if not upload.in_job and (expired or len(self._uploads) >= limits.UPLOADS):
                self.discard(upload)
        upload = Upload(secrets.token_hex(12))
        self._uploads[upload.id] = upload
        return upload

    def get(self, id: str) -> Upload:
        if (upload := self._uploads.get(id)) is None:
            raise HTTPException(404, "This upload was used or has expired. Send the files again.")
        upload.used = time.monotonic()
        return upload

    def discard(self, upload: Upload) -> None:
        self._uploads.pop(upload.id, None)
        upload.scratch.remove()

    def close(self) -> None:
        for upload in list(self._uploads.values()):
            self.discard(upload)
