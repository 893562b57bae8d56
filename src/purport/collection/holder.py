"""A collection's store, which a new clustering builds only when something needs it."""

from __future__ import annotations

import threading
from collections.abc import Callable
from functools import partial

from purport.collection import deferred as parts
from purport.store.database import Database


class Holder:
    """A collection and its selections share one."""

    def __init__(self, source: parts.build.Fresh | Database) -> None:
        self.source = source
        self._index_later: Callable[[], None] | None = None
        self._lock = threading.RLock()

    def store(self, indexed: bool = False) -> Database:
        """The store, built on first use, and its inverted lists on theirs."""
        if isinstance(self.source, Database) and not (indexed and self._index_later):
            return self.source
        with self._lock:
            if not isinstance(fresh := self.source, Database):
                db, batches = parts.build.build(fresh), fresh.grouping.batches
                self._index_later = partial(parts.build.build_index, db, batches, batches.order)
                self.source = db
            assert isinstance(self.source, Database)
            if indexed and self._index_later:
                self._index_later()
                self._index_later = None
            return self.source
