"""Bring a file of an earlier format up to today's.

A step is a module with that format's `TABLES` and an `upgrade` to the next. It uses no other code
of the store, which goes on changing. It keeps what is the user's, and may drop what is derived.
"""

from purport.store.database import Database
from purport.store.migrations import format_1, format_2

_STEPS = {1: format_1, 2: format_2}
FORMATS = {version: step.TABLES for version, step in _STEPS.items()}


def is_needed(db: Database) -> bool:
    return _version(db) in _STEPS


def migrate(db: Database) -> None:
    """Inside a change, so that all the steps are kept or none."""
    with db.decoding():
        while (version := _version(db)) in _STEPS:
            _STEPS[version].upgrade(db)
            db.run(f"PRAGMA user_version = {version + 1}")


def _version(db: Database) -> int:
    return db.value("PRAGMA user_version")
