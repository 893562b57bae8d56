"""Embeddings for a collection that was made with the user's own. Others get None from each."""

from collections.abc import Sequence
from typing import Any

from purport._runtime.arrays import Floats
from purport._runtime.progress import Progress, silent
from purport.collection import layout
from purport.collection.units import Units
from purport.errors import InputError, ModelError
from purport.store import embeddings, spaces
from purport.store.database import Database
from purport.vectors.supplied import from_encoder, from_matrix


def check_unit(unit: str) -> None:
    """Refuse a matrix where the documents are cut up."""
    if unit != "document":
        raise InputError(
            "`embeddings` has a row for each document, but paragraphs or sentences are clustered.",
            "Pass the model itself as `encoder`, which is then given each passage.",
            "encoder",
        )


def attach(db: Database, encoder: Any) -> None:
    """Let this model encode new text, if it is the one that made the embeddings."""
    with db.reading():
        if not spaces.settings(db).supplied:
            raise InputError(
                "This collection loads its own encoder. Leave `encoder` out, or change to another "
                "with `refresh(encoder)`."
            )
        dimensions = embeddings.dimensions(db)
    if isinstance(encoder, str) or not callable(getattr(encoder, "encode", None)):
        raise InputError("`encoder` must be the model itself: an object with `encode(texts)`.")
    from_encoder(encoder, ["a text"], dimensions)
    db.encoder = encoder


def given(db: Database, matrix: Any, units: Units) -> Floats | None:
    """The matrix of `embeddings=`, with a row for each of the distinct texts."""
    if matrix is None:
        return None
    with db.reading():
        if not spaces.settings(db).supplied:
            raise InputError(
                "This collection was not made with embeddings of your own, and embeds its texts "
                "itself. Leave `embeddings` out."
            )
        check_unit(layout.read(db).unit)
        return from_matrix(matrix, units.corpus.row, embeddings.dimensions(db))


def encoded(db: Database, contents: Sequence[str], progress: Progress = silent) -> Floats | None:
    """For new texts that came without a matrix."""
    with db.reading():
        if not contents or not spaces.settings(db).supplied:
            return None
        dimensions = embeddings.dimensions(db)
    if db.encoder is None:
        raise ModelError(
            "This collection was made with your own embeddings, so it cannot encode new text.",
            "In Python, pass `embeddings=` with the texts, or the model to "
            "`purport.open(path, encoder=model)`.",
            "embeddings",
        )
    return from_encoder(db.encoder, contents, dimensions, progress)


def stored(db: Database, contents: Sequence[str]) -> Floats | None:
    """For texts that the collection has."""
    return embeddings.read(db, contents) if spaces.settings(db).supplied else None
