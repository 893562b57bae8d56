"""The connection to a collection: transactions, copies, and errors that name their fix."""

import json
import os
import re
import sqlite3
import threading
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path, PurePath
from typing import Any, TypeVar

from purport._runtime.arrays import Ints
from purport.errors import CollectionError, PurportError
from purport.store import schema

Result = TypeVar("Result")

# How long to wait for another process's change to end.
WAIT_SECONDS = 120.0
CACHE_WAIT_MILLISECONDS = 50
CACHE_KIB = 65_536
# A file up to this size is checked whole when it is opened, which takes hundredths of a second.
CHECKED_BYTES = 16_000_000
_ORPHANS = "SELECT 1 FROM totals WHERE documents AND cluster NOT IN (SELECT id FROM clusters)"


class BusyError(CollectionError):
    """Another process kept the file locked for too long."""


class ReadOnlyError(CollectionError):
    """The file, or its folder, cannot be written."""


class StaleError(Exception):
    """The documents changed while something was being worked out from them."""


def stamp() -> str:
    """A mark for one state of some data. It is random, so no two files share one by chance."""
    return os.urandom(8).hex()


class Database:
    """One collection's tables. Threads take turns, and each transaction sees every earlier one."""

    def __init__(self, path: Path | None) -> None:
        """Connect to a file, or with None to a private database that spills to disk if large."""
        self.path = path
        self.version: int | None = schema.VERSION
        """The format that each transaction insists on, or None while it may be an earlier one."""
        self.encoder: Any = None
        """The user's own model, if it was given. No file holds it."""
        self._lock = threading.RLock()
        self._nesting = 0
        self._deferred: list[tuple[Any, ...]] = []
        self._kept: dict[object, tuple[object, Any]] = {}
        with _explained(path):
            self._connection = _connect(path)
        self._finalizer = weakref.finalize(self, self._connection.close)

    def close(self) -> None:
        self._finalizer()

    @property
    def outdated(self) -> bool:
        """Whether the file is yet to be brought up to date, which the first change does."""
        return False

    @classmethod
    def new(cls) -> "Database":
        db = cls(None)
        with _explained(None):
            db._connection.executescript(
                f"PRAGMA page_size = {schema.PAGE_SIZE};"
                f"PRAGMA application_id = {schema.APPLICATION_ID};"
                f"PRAGMA user_version = {schema.VERSION};" + schema.TABLES
            )
        return db

    @classmethod
    def open(cls, path: Path, formats: Mapping[int, str] | None = None) -> "Database":
        """A file of today's format, or of one of these others, given by version as their tables."""
        formats = {**(formats or {}), schema.VERSION: schema.TABLES}
        _check_header(path)
        db = cls(path)
        db.version = None
        with db.reading():
            version = db.value("PRAGMA user_version")
            if version not in formats:
                raise _other_version(path, version)
            # A trigger or view in a file from elsewhere would run on our statements.
            with closing(sqlite3.connect(":memory:")) as model:
                model.executescript(formats[version])
                if _tables(db._connection) != _tables(model):
                    raise damaged(path, "its tables are not those of a collection")
            if db.value(_ORPHANS):
                raise damaged(path, "some of its clusters are missing")
            if path.stat().st_size <= CHECKED_BYTES:
                db._check_pages()
        return db

    def private_copy(self) -> "Database":
        """A copy whose changes do not reach the file."""
        copy = Database(None)
        with self._lock, _explained(None):
            self._connection.backup(copy._connection)
        copy.path, copy.version, copy.encoder = self.path, self.version, self.encoder
        return copy

    @contextmanager
    def reading(self, documents: str | None = None) -> Iterator["Database"]:
        """A view that no other thread or process changes while it lasts.

        Given an earlier `documents_stamp`, it raises `StaleError` if that has changed since.
        """
        with self._transaction("BEGIN"):
            if documents is not None and self.get("documents_stamp") != documents:
                raise StaleError
            yield self
        with self._lock:
            while self._deferred and not self._connection.in_transaction:
                self.cache(*self._deferred.pop(0))

    @contextmanager
    def writing(self) -> Iterator["Database"]:
        """One change: all of it is kept, or on any error none."""
        with self._lock:
            with self._transaction("BEGIN IMMEDIATE"), self._savepoint():
                yield self
                self.set(revision=stamp())
                pending = self.value("SELECT value FROM meta WHERE name = 'unscrubbed'")
            if pending not in (None, "null") and not self._connection.in_transaction:
                self._scrub(pending)

    @contextmanager
    def _savepoint(self) -> Iterator[None]:
        """A change that fails inside another leaves nothing of itself."""
        self._nesting += 1
        if inner := self._nesting > 1:
            self.run("SAVEPOINT change")
        try:
            yield
        except BaseException:
            if inner and self._connection.in_transaction:
                self.run("ROLLBACK TO change")
            raise
        finally:
            self._nesting -= 1
            if inner and self._connection.in_transaction:
                self.run("RELEASE change")

    def cache(self, mark: str, write: Callable[..., None], *values: object) -> None:
        """Keep what was derived at this revision or `documents_stamp`. It is no change.

        A file that is read-only, busy or changed goes without: the work can be done again.
        """
        with self._lock, suppress(CollectionError):
            if self._connection.in_transaction and self.path:  # A reader may not start to write.
                self._deferred.append((mark, write, *values))
                return
            self.run(f"PRAGMA busy_timeout = {CACHE_WAIT_MILLISECONDS}")
            try:
                with self._transaction("BEGIN IMMEDIATE"):
                    if mark in (self.get("revision"), self.get("documents_stamp")):
                        write(self, *values)
            finally:
                self.run(f"PRAGMA busy_timeout = {round(1000 * WAIT_SECONDS)}")

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[None]:
        with self._lock, _explained(self.path):
            if self._connection.in_transaction:
                yield
                return
            try:
                self._connection.execute(begin)
                self._check_version()
                yield
                self._connection.execute("COMMIT")
            except (ValueError, TypeError, LookupError) as error:
                if self.path and not isinstance(error, PurportError):
                    self._check_pages()
                raise
            finally:
                self._connection.rollback()

    def _check_pages(self) -> None:
        if self.value("PRAGMA integrity_check(1)") != "ok":
            raise damaged(self.path, "SQLite finds faults in its pages")

    def _check_version(self) -> None:
        if self.version and (version := self.value("PRAGMA user_version")) != self.version:
            raise _other_version(self.path, version)

    def run(self, sql: str, *values: object) -> sqlite3.Cursor:
        return self._connection.execute(sql, values)

    def each(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        self._connection.executemany(sql, rows)

    def script(self, sql: str) -> None:
        """Several statements, inside the transaction, which `executescript` would end."""
        for statement in sql.split(";"):
            self.run(statement)

    def column(self, sql: str, *values: object) -> list[Any]:
        return [row[0] for row in self.run(sql, *values)]

    def value(self, sql: str, *values: object) -> Any:
        """The first value of the first row, or None."""
        return next(iter(self.column(sql, *values)), None)

    def get(self, name: str) -> Any:
        """An entry of the table `meta`."""
        value = self.value("SELECT value FROM meta WHERE name = ?", name)
        if value is None:
            raise damaged(self.path, f"its entry {name!r} is missing")
        return self.parsed(value)

    def has(self, name: str) -> bool:
        """Whether `meta` has this entry, which earlier files may lack."""
        return bool(self.value("SELECT 1 FROM meta WHERE name = ?", name))

    def set(self, **entries: object) -> None:
        rows = ((name, json.dumps(value)) for name, value in entries.items())
        self.each("INSERT OR REPLACE INTO meta VALUES (?, ?)", rows)

    def take(self, counter: str, count: int) -> int:
        """The first of `count` numbers that this counter has never given."""
        first: int = self.get(counter)
        self.set(**{counter: first + count})
        return first

    def parsed(self, text: str) -> Any:
        with self.decoding():
            return json.loads(text)

    @contextmanager
    def decoding(self) -> Iterator[None]:
        """Around code that turns stored bytes into values, which fails only on a damaged file."""
        try:
            yield
        except (ValueError, TypeError, LookupError) as error:
            raise damaged(self.path, "some of its data cannot be read") from error

    def kept(self, name: object, mark: object, compute: Callable[[], Result]) -> Result:
        """What `compute` gave when last asked under this name, unless the mark has changed."""
        if name not in self._kept or self._kept[name][0] != mark:
            self._kept[name] = (mark, compute())
        return self._kept[name][1]

    def current(self, name: object, compute: Callable[[], Result]) -> Result:
        """`compute`, once for each state of the collection. Not for use inside a change."""
        return self.kept(name, self.get("revision"), compute)

    def of_documents(self, name: object, compute: Callable[[], Result]) -> Result:
        """`current`, for what no edit of the tree changes."""
        return self.kept(name, self.get("documents_stamp"), compute)

    def _scrub(self, pending: str) -> None:
        """Rebuild the file after a removal, since SQLite leaves stale copies inside its pages."""
        outcome = "The change was made, but removed text may leave traces until the next one."
        with _explained(self.path, outcome):
            self.run("VACUUM")
            sql = "UPDATE meta SET value = 'null' WHERE name = 'unscrubbed' AND value = ?"
            self.run(sql, pending)

    def copy_to(self, path: Path) -> None:
        """Make an existing file, empty or a collection, a copy of this one, in one transaction."""

        def stop_if_locked(status: int, left: int, total: int) -> None:
            if status == sqlite3.SQLITE_BUSY:
                raise BusyError(f"Cannot use {path}: {_FIXES[sqlite3.SQLITE_BUSY]}")

        with self.reading(), _explained(path), closing(_connect(path)) as target:
            self._connection.backup(target, progress=stop_if_locked)


def listed(numbers: Ints | Sequence[int]) -> str:
    """Numbers as one parameter, for `json_each`."""
    return json.dumps(numbers if isinstance(numbers, list | tuple) else numbers.tolist())  # type: ignore[union-attr]


def damaged(path: Path | None, cause: object) -> CollectionError:
    return CollectionError(
        f"{path or 'The collection'} is damaged: {cause}. Restore it from a copy, or cluster the "
        "documents again."
    )


def uri(path: PurePath) -> str:
    """SQLite allows no host in a URI, so a Windows network path's stays part of the path."""
    return "file://" + re.sub(r"^(?!/)", "//", path.as_uri().removeprefix("file://"))


def _connect(path: Path | None) -> sqlite3.Connection:
    connection = sqlite3.connect(
        f"{uri(path.resolve())}?mode=rw" if path else "",
        timeout=WAIT_SECONDS,
        uri=True,
        isolation_level=None,
        check_same_thread=False,
    )
    try:
        connection.executescript(
            f"PRAGMA trusted_schema = OFF; PRAGMA secure_delete = {'ON' if path else 'OFF'};"
            f"PRAGMA cell_size_check = ON; PRAGMA cache_size = -{CACHE_KIB};"
        )
    except BaseException:
        connection.close()
        raise
    return connection


def _check_header(path: Path) -> None:
    """Refuse another program's file before SQLite sees it, since SQLite might try to repair it."""
    if not path.is_file():
        cause = "it is not a file" if path.exists() else "there is no such file"
        raise CollectionError(
            f"Cannot open {path}: {cause}. Name a collection made by `save(path)`."
        )
    # Closing a file drops all of the process's locks on it, which only SQLite guards against.
    address = f"{uri(path.resolve())}?immutable=1"
    with _explained(path), closing(sqlite3.connect(address, uri=True)) as look:
        look.execute("PRAGMA writable_schema = ON")  # a length that is amiss is judged later
        if look.execute("PRAGMA application_id").fetchone() != (schema.APPLICATION_ID,):
            raise _foreign(path)
        (version,) = look.execute("PRAGMA user_version").fetchone()
    if version > schema.VERSION:
        raise _other_version(path, version)


def _tables(connection: sqlite3.Connection) -> set[str]:
    found = connection.execute("SELECT sql FROM sqlite_master")
    return {"".join(sql.split()) for (sql,) in found if sql and "TABLE sqlite_" not in sql}


def _foreign(path: Path | None) -> CollectionError:
    return CollectionError(f"{path} is not a Purport collection. Make one with `save(path)`.")


def _other_version(path: Path | None, version: int) -> CollectionError:
    if version < schema.VERSION:
        return damaged(path, "its format version is not that of its tables")
    return CollectionError(
        f"{path} was saved by a newer Purport (format {version}; this one reads up to "
        f"{schema.VERSION}). Upgrade Purport."
    )


_NO_WRITING = "it, or its folder, is read-only or was moved. Work on a copy that can be written."
_FIXES = {
    sqlite3.SQLITE_BUSY: "another program is using it. Try again when that has finished.",
    sqlite3.SQLITE_FULL: "the disk is full. Free some space and try again.",
    sqlite3.SQLITE_IOERR: "the disk failed to read or write it. Check that it has free space.",
    sqlite3.SQLITE_READONLY: _NO_WRITING,
    sqlite3.SQLITE_CANTOPEN: "it, or its folder, cannot be opened. Check their permissions.",
}
_KINDS: dict[int, type[CollectionError]] = {
    sqlite3.SQLITE_BUSY: BusyError,
    sqlite3.SQLITE_READONLY: ReadOnlyError,
    sqlite3.SQLITE_CANTOPEN: ReadOnlyError,
}


@contextmanager
def _explained(path: Path | None, outcome: str = "Nothing was changed.") -> Iterator[None]:
    try:
        yield
    except UnicodeDecodeError as error:  # SQLite's message quotes a garbled table
        raise damaged(path, "its tables cannot be read") from error
    except sqlite3.Error as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code == sqlite3.SQLITE_NOTADB:
            raise _foreign(path) from error
        if code in _FIXES:
            name = path or "the collection's temporary file"
            kind = _KINDS.get(code, CollectionError)
            raise kind(f"Cannot use {name}: {_FIXES[code]} {outcome}") from error
        if isinstance(error, sqlite3.ProgrammingError) and "closed" in str(error):
            raise CollectionError("The collection is closed. Open it again.") from error
        if isinstance(error, sqlite3.ProgrammingError):
            raise
        raise damaged(path, error) from error
