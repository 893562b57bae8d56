"""A file that is out of date: it is read through an updated copy, until the first change."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from purport.store import schema
from purport.store.database import Database


class StandIn(Database):
    """Takes the place of a file that `update` has yet to be run on, and leaves that as it is.

    The first change updates the file itself, in the same transaction, so a change that is refused
    leaves it alone too. Once anyone has updated the file, it is used directly.
    """

    def __init__(self, file: Database, update: Callable[[Database], None]) -> None:
        super().__init__(None)
        self.path, self._file, self._update = file.path, file, update
        self._copy: Database | None = None
        self._copied: str | None = None
        """The revision of the file that was last copied."""
        self._follow()

    @property
    def outdated(self) -> bool:
        with self.reading():
            return self._copy is not None

    def close(self) -> None:
        super().close()
        self._file.close()
        if self._copy is not None:
            self._copy.close()

    @contextmanager
    def writing(self) -> Iterator[Database]:
        with self._lock:
            if self._connection is self._file._connection:
                with super().writing():
                    yield self
                return
            copy = self._connection
            try:
                with self._file.writing():
                    self._updated(self._file)
                    self._connection = self._file._connection
                    self._check_version()
                    with self._savepoint():
                        yield self
            finally:
                self._connection = copy

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[None]:
        with self._lock:
            if self._copy is not None and not self._connection.in_transaction:
                self._follow()
            with super()._transaction(begin):
                yield

    def _follow(self) -> None:
        """Take up whatever has been written to the file since it was copied."""
        with self._file.reading():
            revision = self._file.get("revision")
            if revision == self._copied:
                return
            if self._copied and self._file.value("PRAGMA user_version") >= schema.VERSION:
                self._copy, self._connection = None, self._file._connection
                return
            copy = self._file.private_copy()
        with copy.writing():
            self._updated(copy)
        copy.set(revision=revision)
        self._copy, self._copied, self._connection = copy, revision, copy._connection

    def _updated(self, db: Database) -> None:
        """An update changes no document or cluster, so work that was done before it stands."""
        revision = db.get("revision")
        self._update(db)
        db.set(revision=revision)
