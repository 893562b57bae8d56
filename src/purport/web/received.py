"""A collection's file that a client sent. Nothing in it is trusted."""

import json
from contextlib import closing
from pathlib import Path
from typing import Any

import purport
from purport._runtime.progress import Progress
from purport._runtime.serialise import ALIGNMENT
from purport.collection.coverage import Coverage
from purport.encoder import load
from purport.errors import CollectionError, PurportError
from purport.settings import AUTO, BUNDLED_ENCODER, MULTILINGUAL_ENCODER
from purport.store import migrations
from purport.store.database import Database, damaged


def copy(path: Path, draft: Path, encoder: str | None, progress: Progress) -> str:
    """Check the file, write it to `draft` in today's format, and say what it holds.

    Its encoder is a folder that the server would run, or a model that it would download. So it may
    only be one that the server's own `encoder` would give an upload, or the bundled one.
    """
    try:
        # Before it is opened, which loads the encoder if the file is to be brought up to date.
        with closing(Database.open(path, migrations.FORMATS)) as db, db.reading():
            if db.value("PRAGMA integrity_check(1)") != "ok":
                raise damaged(path, "SQLite finds faults in its pages")
            if others := [name for name in _encoders(db) if not _is_offered(name, encoder)]:
                raise CollectionError(
                    f"{path} was made with the encoder {others[0]!r:.200}, and this server loads "
                    "no model that a file asks for. If you trust the file, open it from a "
                    "terminal, with “purport serve FILE”."
                )
        with purport.open(path, progress=progress) as collection:
            # What the first page and a download read, so that a fault shows now.
            collection.to_table(), collection.points(1), collection.themes, collection.history
            collection.save(draft)
            return Coverage(collection).headline()
    except (PurportError, OSError, MemoryError):
        raise
    except Exception as error:  # Any stored value may be of any type.
        raise damaged(path, "some of its data cannot be read") from error


def _is_offered(name: object, encoder: str | None) -> bool:
    if name in (None, BUNDLED_ENCODER, MULTILINGUAL_ENCODER if encoder == AUTO else encoder):
        return True
    # A space names the very weights that it was fitted with.
    return encoder not in (None, AUTO) and name == load(str(encoder)).exact_name


def _encoders(db: Database) -> list[Any]:
    """Each encoder that it names: in its settings, those that undo restores, and its space."""
    found = [db.get("settings")["encoder"]]

    def note(fields: dict[str, Any]) -> dict[str, Any]:
        found.append(fields.get("encoder"))
        return fields

    if db.value("PRAGMA user_version") > 1:  # The first format's space and edits are never used.
        for state in db.column("SELECT state FROM edits"):
            note(json.loads(state)["meta"].get("settings", {}))
        if packed := b"".join(db.column("SELECT data FROM space ORDER BY part")):
            outline = packed[ALIGNMENT : ALIGNMENT + int.from_bytes(packed[:ALIGNMENT], "little")]
            json.loads(outline, object_hook=note)
    return found
