"""The collections that a server offers. Each is a file, and changes are written at once."""

import asyncio
import os
import threading
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any

import regex
import xxhash
from fastapi import HTTPException

import purport
from purport.collection import Collection
from purport.collection.reading import Reading
from purport.errors import CollectionError
from purport.report import chart_data
from purport.report.map_layout import MapLayout
from purport.web.scratch import Scratch

SUFFIX = ".purport"
LONGEST_NAME = 60
# File systems allow 255 bytes, and a number, the suffix and SQLite's "-journal" must fit too.
LONGEST_NAME_BYTES = 220
# What every file system and address takes. In `regex`, \w includes vowel signs and joiners.
_NOT_IN_NAME = regex.compile(r"[^\w\-.,()&+']")
# Each open collection holds its search index in memory, so only the latest few stay open.
MOST_OPEN = 4
# The maps that are kept of one collection, each for a level and a filter.
MOST_MAPS = 6
MOST_ANSWERS = 6
# A file keeps its subclusters only at a moment when nobody is reading it.
KEEPING_TRIES = 20


@dataclass
class _Map:
    """When documents have changed places, it is laid out again from the last one."""

    revision: str = ""
    places: bytes = b""
    layout: MapLayout = field(default_factory=MapLayout)
    drawn: dict[str, list] = field(default_factory=dict)

    def of(self, part: Reading) -> dict[str, list]:
        with part.unchanged():
            if (revision := part.revision) == self.revision:
                return self.drawn
            places = part.labels.tobytes() + part.scores.tobytes() + repr(part.ids).encode()
            mark = xxhash.xxh3_128_digest(places)
            points = part.points(chart_data.MOST_POINTS) if mark != self.places else None
        if points is not None:
            drawn = chart_data.map_of(points, self.layout)
            self.drawn = vars(drawn) | {"ids": list(map(str, points.ids))}
        self.revision, self.places = revision, mark
        return self.drawn


@dataclass
class Opened:
    name: str
    path: Path
    collection: Collection
    inode: int
    prepared: dict[str, bool] = field(default_factory=dict)
    """The requests whose job has ended, and which have not been made again since."""
    _aside: Collection | None = None
    _maps: dict[str, _Map] = field(default_factory=dict)
    _answers: dict[tuple[str, str], Any] = field(default_factory=dict)
    _mapping: threading.Lock = field(default_factory=threading.Lock)
    _connecting: threading.Lock = field(default_factory=threading.Lock)

    def aside(self) -> Collection:
        """A second connection, for slow reading: the threads that share one take turns."""
        if self.collection.outdated:  # Each connection would update a copy of its own.
            return self.collection
        with self._connecting:
            if self._aside is None:
                self._aside = purport.open(self.path)
            return self._aside

    def subdivide(self) -> None:
        """Have the subclusters drawn, without holding up those who browse."""
        for _ in range(KEEPING_TRIES if os.access(self.path, os.W_OK) else 0):
            with self.collection._reading() as db:
                if db.get("subdivided") or db.outdated:
                    return
            _ = self.aside().subclusters

    def remembered(self, key: str, compute: Callable[[], Any]) -> Any:
        """A long list is asked for a page at a time, so the latest are kept until any change."""
        mark = key, self.collection.revision
        if (found := self._answers.get(mark)) is None:
            found = compute()
            self._answers = dict([*self._answers.items(), (mark, found)][-MOST_ANSWERS:])
        return found

    def map(self, part: Reading, key: str) -> dict[str, list]:
        """`key` names the level and the filter."""
        with self._mapping:
            kept = self._maps[key] = self._maps.pop(key, _Map())
            if len(self._maps) > MOST_MAPS:
                del self._maps[next(iter(self._maps))]
            return kept.of(part)

    def close(self) -> None:
        for each in (self.collection, self._aside):
            if each is not None:
                with each.unchanged():  # which waits for whoever is reading
                    pass
                each.close()


class Registry:
    """A request names a collection, and only a name that is listed here leads to a file."""

    def __init__(self, folder: Path, file: Path | None) -> None:
        """With `file`, the folder's earlier collections are not offered."""
        self.folder = folder.resolve()
        self.file = file and file.resolve()
        self._offered = {self.file.stem: self.file} if self.file else None
        self._open: dict[str, Opened] = {}
        self._lock = threading.Lock()
        # Held by each edit and by a job that changes the file. An edit that waited inside SQLite
        # instead would keep every reader waiting too.
        self.changing: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self.opening: dict[Path, asyncio.Lock] = defaultdict(asyncio.Lock)

    def paths(self) -> dict[str, Path]:
        if self._offered is not None:
            return {name: path for name, path in list(self._offered.items()) if path.is_file()}
        return {path.stem: path for path in self.folder.glob(f"[!.]*{SUFFIX}") if path.is_file()}

    def path(self, name: str) -> Path:
        if (path := self.paths().get(name)) is None:
            raise HTTPException(404, f"There is no collection {name!r}. It may have been deleted.")
        return path

    def open(self, name: str) -> Opened:
        path = self.path(name)
        inode = path.stat().st_ino
        opened = self._open.get(name)
        if opened is None or opened.inode != inode:
            opened = Opened(name, path, purport.open(path), inode)
        with self._lock:
            self._open.pop(name, None)
            self._open[name] = opened
            if len(self._open) > MOST_OPEN:
                del self._open[next(iter(self._open))]
            return opened

    def delete(self, name: str) -> None:
        path = self.path(name)
        if path == self.file:
            raise CollectionError("The server was started on this file, and does not delete it.")
        with self._lock, self._explained():
            if opened := self._open.pop(name, None):
                opened.close()
            path.unlink()
            # SQLite would play a killed writer's journal back into the next file of this name.
            path.with_name(f"{path.name}-journal").unlink(missing_ok=True)

    @contextmanager
    def draft(self) -> Iterator[Path]:
        """Where a new collection can be written before it is kept."""
        with self._explained():
            self.folder.mkdir(0o700, parents=True, exist_ok=True)
            scratch = Scratch(self.folder)
        try:
            yield scratch.path / f"new{SUFFIX}"
        finally:
            scratch.remove()

    def keep(self, draft: Path, wanted: str) -> str:
        """Offer a draft under a name like the wanted one that no other file has."""
        words = _NOT_IN_NAME.sub(" ", unicodedata.normalize("NFC", wanted)).split()
        cut = " ".join(words).lstrip(". ")[:LONGEST_NAME].encode()[:LONGEST_NAME_BYTES]
        stem = cut.decode(errors="ignore").rstrip(". ") or "collection"
        names = (stem if number == 1 else f"{stem} {number}" for number in count(1))
        taken = self.paths()
        with self._explained():
            name = next(n for n in names if n not in taken and not self._place(n).exists())
            draft.rename(self._place(name))
        if self._offered is not None:
            self._offered[name] = self._place(name)
        return name

    def _place(self, name: str) -> Path:
        return self.folder / f"{name}{SUFFIX}"

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise CollectionError(
                f"Cannot write in {self.folder}: {error.strerror}. Make that folder writable, or "
                "start the server with another."
            ) from error
