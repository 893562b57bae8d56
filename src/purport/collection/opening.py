"""Open a saved collection, whichever version wrote it."""

import os
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from purport._runtime.progress import Progress, reporting
from purport.collection import deferred as parts
from purport.collection.collection import Collection
from purport.collection.view import View
from purport.errors import ModelError
from purport.store import documents, migrations, schema, spaces
from purport.store.database import Database, ReadOnlyError
from purport.store.stand_in import StandIn


@dataclass(frozen=True)
class Summary:
    """A saved collection's counts."""

    documents: int
    with_text: int
    clusters: int


def open(
    path: str | os.PathLike[str], *, encoder: Any = None, progress: Progress | bool = False
) -> Collection:
    """Open a saved collection. Each change to it is written to its file at once.

    Reading leaves a file of an earlier format as it is: a private copy is brought up to date, which
    can take as long as clustering it did. The first change updates the file itself, and
    `Collection.outdated` then turns False. Every document keeps its cluster.

    Parameters
    ----------
    path : str or path
        A file that `Collection.save` or `purport cluster --save` wrote.
    encoder : object with `encode(texts)`, optional
        For a collection made with your own model or embeddings: that model, to encode new text.
    progress : bool or callable, optional
        Called with `(stage, done, total)` during each such update.

    Returns
    -------
    Collection

    Raises
    ------
    CollectionError
        If the file is missing, damaged, no collection, or from a newer version.
    """
    with reporting(progress) as progress:
        db = Database.open(Path(path), migrations.FORMATS)
        update = partial(_update, progress=progress)
        with db.reading():
            earlier = migrations.is_needed(db)
            current = not earlier and spaces.is_current(db)
        if earlier:
            db = StandIn(db, update)
        else:
            db.version = schema.VERSION
            try:
                if not current:
                    update(db)
            except ReadOnlyError:
                db = StandIn(db, update)
    if encoder is not None:
        parts.supplied.attach(db, encoder)
    return Collection(db)


def peek(path: str | os.PathLike[str]) -> Summary:
    """The counts of a file of any format, which is left as it is."""
    with closing(Database.open(Path(path), migrations.FORMATS)) as db, db.reading():
        if migrations.is_needed(db):
            count = db.value("SELECT count(*) FROM clusters WHERE NOT theme")
        else:
            view = View(db)
            count = len(view.tree.level(view.depth))
        return Summary(documents.total(db), documents.with_text(db), count)


def _update(db: Database, progress: Progress) -> None:
    """Migrate the tables, and derive the rest anew, unless another process has just done so."""
    migrations.migrate(db)
    # Without its encoder it can still be shown, edited and exported. The rest gives that error.
    with suppress(ModelError), db.writing():
        if not spaces.is_current(db):
            progress("Updating the collection", 0, 1)
            parts.build.rebuild(db, spaces.settings(db), progress)
