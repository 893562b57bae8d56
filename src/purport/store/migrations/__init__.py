"""Bring a file of an earlier format up to today's.

A step is a module with that format's `TABLES` and an `upgrade` to the next. It uses no other code
of the store, which goes on changing. It keeps what is the user's, and may drop what is derived.
"""

from purport.store import schema
from purport.store.database import Database
from purport.store.migrations import format_1

_STEPS = {1: format_1}
FORMATS = {version: step.TABLES for version, step in _STEPS.items()}


def migrate(db: Database) -> None:
    """All the steps are one transaction, so a kill leaves the file as it was."""
    with db.reading():
        outdated = _version(db) in _STEPS
    if outdated:
        with db.writing(), db.decoding():
            # Another process may have done it meanwhile.
            while (version := _version(db)) in _STEPS:
                _STEPS[version].upgrade(db)
                db.run(f"PRAGMA user_version = {version + 1}")
    db.version = schema.VERSION


def _version(db: Database) -> int:
    return db.value("PRAGMA user_version")
