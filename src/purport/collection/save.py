"""Write a collection to a file, whole or not at all."""

from contextlib import closing
from pathlib import Path

from purport import files
from purport.errors import CollectionError
from purport.store import migrations
from purport.store.database import BusyError, Database


def check_target(path: Path, force: bool) -> None:
    """Refuse now what `save` would refuse."""
    files.check_output(path, extensions=None)
    if path.exists() and not force:
        raise CollectionError(
            f"{path} already exists.",
            "Choose another name, or overwrite it with `force=True`.",
            "force",
        )


def save(db: Database, path: Path, force: bool, earlier: set[str]) -> None:
    """`earlier` holds the revisions that this collection has saved: those it may overwrite."""
    if db.path is not None and path.exists() and db.path.exists() and path.samefile(db.path):
        return
    there = _revision(path)
    check_target(path, force or there in earlier)
    if there is None:
        with files.replacing(path) as draft:
            db.copy_to(draft)
            # SQLite would take a journal that an older file left for this one's.
            target = path.resolve()
            target.with_name(f"{target.name}-journal").unlink(missing_ok=True)
    else:
        # In place, so that a program which has the file open sees the new collection.
        db.copy_to(path)
    earlier.update(filter(None, [_revision(path)]))


def _revision(path: Path) -> str | None:
    """That of the collection at this path, if one is there."""
    try:
        with closing(Database.open(path, migrations.FORMATS)) as db, db.reading():
            return str(db.get("revision"))
    except BusyError:
        raise
    except CollectionError:
        return None
