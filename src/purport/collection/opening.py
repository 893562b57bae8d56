"""Open a saved collection, and bring it up to date if an earlier version wrote it."""

import os
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from purport import collection as parts
from purport._runtime.progress import Progress, silent
from purport.collection.collection import Collection
from purport.errors import ModelError
from purport.store import clusters, documents, migrations, spaces
from purport.store.database import Database, ReadOnlyError


@dataclass(frozen=True)
class Summary:
    """A saved collection's counts."""

    documents: int
    with_text: int
    clusters: int


def open(
    path: str | os.PathLike[str], *, encoder: Any = None, progress: Progress = silent
) -> Collection:
    """Open a saved collection. Each change to it is written to its file at once.

    A file from an earlier version is brought up to date, once. That can take as long as clustering
    it did, and every document keeps its cluster. A read-only file is updated in a private copy.

    Parameters
    ----------
    path : str or path
        A file that `Collection.save` or `purport cluster --save` wrote.
    encoder : object with `encode(texts)`, optional
        For a collection made with your own model or embeddings: that model, to encode new text.
    progress : callable, optional
        Called with `(stage, done, total)` during such an update.

    Returns
    -------
    Collection

    Raises
    ------
    CollectionError
        If the file is missing, damaged, no collection, or from a newer version.
    """
    db = Database.open(Path(path), migrations.FORMATS)
    try:
        _update(db, progress)
    except ReadOnlyError:
        with closing(db):
            db = db.private_copy()
        _update(db, progress)
        db.stand_in_for(Path(path))
    if encoder is not None:
        parts.supplied.attach(db, encoder)
    return Collection(db)


def peek(path: str | os.PathLike[str]) -> Summary:
    """The counts of a file of any format, which is left as it is."""
    with closing(Database.open(Path(path), migrations.FORMATS)) as db, db.reading():
        count = sum(not node.theme for node in clusters.read(db).values())
        return Summary(documents.total(db), documents.with_text(db), count)


def _update(db: Database, progress: Progress) -> None:
    migrations.migrate(db)
    with db.reading():
        if spaces.is_current(db):
            return
    # Without its encoder it can still be shown, edited and exported. The rest gives that error.
    with suppress(ModelError), db.writing():
        if not spaces.is_current(db):
            progress("Updating the collection", 0, 1)
            parts.build.rebuild(db, spaces.settings(db), progress)
