"""The settings and the fitted space, and whether today's analysis is the one that made them."""

from dataclasses import asdict, replace
from importlib import import_module
from typing import TYPE_CHECKING, Any

from purport._runtime.parallel import blocks
from purport._runtime.serialise import pack, unpack
from purport.errors import CollectionError
from purport.settings import Settings
from purport.store import schema
from purport.store.database import Database, stamp

if TYPE_CHECKING:
    from purport.vectors.embedder import Embedder
    from purport.vectors.embedding import Space

PART_BYTES = 1 << 24


def write(db: Database, fitted: "Embedder") -> None:
    _pack(db, "space", fitted.space)
    if fitted.settings.vocabulary is not None:
        _pack(db, "vocabulary", fitted.settings.vocabulary)
    db.set(models=fitted.models(), analysis=_analysis())
    db.kept("embedder", set_settings(db, fitted.settings), lambda: fitted)


def set_settings(db: Database, options: Settings) -> str:
    """Gives the new mark of the embedder. The vocabulary stands here as its fingerprint."""
    stored = asdict(replace(options, vocabulary=None))
    if options.vocabulary is not None:
        stored["vocabulary"] = options.vocabulary.fingerprint
    db.set(settings=stored, space_stamp=(mark := stamp()))
    return mark


def _pack(db: Database, table: str, value: object) -> None:
    data = memoryview(pack(value))
    db.run(f"DELETE FROM {table}")
    parts = enumerate(blocks(len(data), PART_BYTES))
    db.each(f"INSERT INTO {table} VALUES (?, ?)", ((number, data[at]) for number, at in parts))


def _vocabulary(db: Database) -> Any:
    import_module("purport.vocabulary")
    return unpack(bytearray().join(db.column("SELECT data FROM vocabulary ORDER BY part")))


def clear(db: Database) -> None:
    """For a collection with no text to fit a space to."""
    db.run("DELETE FROM space")
    db.set(analysis=_analysis(), space_stamp=stamp())


def require_texts(db: Database) -> None:
    if not db.get("texts"):
        raise CollectionError(
            "Every text has been removed from this collection, so there is nothing to place "
            "documents by. Cluster them anew."
        )


def is_current(db: Database) -> bool:
    """Whether the vectors and indexes come from this version's analysis and bundled models."""
    return bool(db.get("analysis") == _analysis())


def settings(db: Database) -> Settings:
    with db.decoding():
        stored = db.get("settings")
        if mark := stored.get("vocabulary"):
            stored["vocabulary"] = db.kept("vocabulary", mark, lambda: _vocabulary(db))
        return Settings(**stored | {n: tuple(v) for n, v in stored.items() if isinstance(v, list)})


def embedder(db: Database) -> "Embedder":
    """What reads new texts as the stored ones were read."""
    return db.kept("embedder", db.get("space_stamp"), lambda: _read(db))


def space(db: Database) -> "Space":
    return embedder(db).space


def _read(db: Database) -> "Embedder":
    from purport.vectors.embedder import Embedder, models  # Not above: reading needs no SciPy.

    if not (parts := db.column("SELECT data FROM space ORDER BY part")):
        require_texts(db)
    options = settings(db)
    if is_current(db):
        import_module("purport.vectors.erasure")  # The class of a space that no method makes.
        with db.decoding():
            stored = Embedder(options, unpack(bytearray().join(parts)))
        if found := stored.with_models(db.get("models")):
            return found
    else:
        models(options)  # Raises the error that kept it from being rebuilt on opening.
    raise CollectionError(
        "This collection was made with another version of its encoder, and vectors from the "
        "two cannot be compared.",
        "Run `refresh()`, which reads its texts again and keeps its clusters and edits.",
        "refresh",
    )


def _analysis() -> dict[str, object]:
    return {"version": schema.ANALYSIS_VERSION, "models": schema.BUNDLED_MODELS}
