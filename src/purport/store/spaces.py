"""The settings and the fitted space, stored field by field, and the models that they depend on."""

import pkgutil
import sys
from dataclasses import MISSING, asdict, fields, is_dataclass
from importlib import import_module
from typing import Any

import numpy as np
from scipy import sparse

from purport import encoder, roles, vectors
from purport._runtime.parallel import blocks
from purport.errors import CollectionError
from purport.settings import Settings
from purport.store.database import Database, stamp
from purport.vectors.embedding import Space

PART_BYTES = 1 << 24
# The only packages whose dataclasses a file may name.
_PACKAGES = ("purport.vectors.", "purport.concepts.")


def write(db: Database, settings: Settings, space: Space) -> None:
    db.run("DELETE FROM arrays")
    plain = {name: _stored(db, name, value) for name, value in asdict(settings).items()}
    mark = stamp()
    db.set(
        settings=plain,
        models=_models(settings),
        space=_stored(db, "space", space),
        space_stamp=mark,
    )
    db.kept("space", mark, lambda: space)


def settings(db: Database) -> Settings:
    with db.decoding():
        stored = db.get("settings")
        return Settings(**{name: _revived(db, value) for name, value in stored.items()})


def space(db: Database) -> Space:
    """The space, if the models here are those that made the stored vectors."""
    return db.kept("space", db.get("space_stamp"), lambda: _read(db))


def _read(db: Database) -> Space:
    recorded = db.get("models")
    for name, mark in _models(settings(db)).items():
        if recorded.get(name) != mark:
            raise _outdated(db, f"another version of the {name}")
    with db.decoding():
        return _revived(db, db.get("space"))


def _models(settings: Settings) -> dict[str, str | None]:
    name = settings.encoder if settings.method == "meaning" else None
    return {
        "encoder": None if name is None else encoder.load(name).fingerprint,
        "word vectors": encoder.WORD_VECTORS,
        "labeller": roles.LABELLER,
    }


def _outdated(db: Database, cause: str) -> CollectionError:
    return CollectionError(
        f"This collection was made with {cause}, and vectors from the two cannot be compared. Run "
        f"`purport edit {db.path or 'X.purport'} refresh` (in Python, `refresh()`), which reads "
        "its texts again and keeps its clusters and edits."
    )


def _stored(db: Database, name: str, value: Any) -> Any:
    """A value as JSON, with its arrays written to their table."""
    if isinstance(value, np.ndarray):
        if value.dtype.kind not in "biuf":
            raise TypeError(f"{name} is an array of {value.dtype}, not of numbers.")
        little = value.astype(value.dtype.newbyteorder("<"), copy=False)
        data = np.ascontiguousarray(little).reshape(-1).view(np.uint8)
        parts = enumerate(blocks(len(data), PART_BYTES))
        db.each(
            "INSERT INTO arrays VALUES (?, ?, ?)", ((name, n, data[at].data) for n, at in parts)
        )
        return {"array": name, "type": little.dtype.str, "shape": value.shape}
    if isinstance(value, sparse.csr_array):
        return {"csr": _stored(db, name, (value.data, value.indices, value.indptr, value.shape))}
    if is_dataclass(value):
        own = {each.name: getattr(value, each.name) for each in fields(value)}
        items = {key: _stored(db, f"{name}.{key}", item) for key, item in own.items()}
        return {"kind": type(value).__name__, "fields": items}
    if isinstance(value, tuple | list):
        return [_stored(db, f"{name}.{at}", item) for at, item in enumerate(value)]
    if isinstance(value, np.generic):
        return value.item()
    if value is None or isinstance(value, str | int | float):
        return value
    raise TypeError(f"{name} is a {type(value).__name__}, which cannot be stored.")


def _revived(db: Database, value: Any) -> Any:
    if isinstance(value, list):
        return tuple(_revived(db, item) for item in value)
    if not isinstance(value, dict):
        return value
    if "array" in value:
        parts = db.column("SELECT data FROM arrays WHERE name = ? ORDER BY part", value["array"])
        return np.frombuffer(b"".join(parts), value["type"]).reshape(value["shape"])
    if "csr" in value:
        *arrays, shape = _revived(db, value["csr"])
        matrix = sparse.csr_array(tuple(each.copy() for each in arrays), shape=shape)
        matrix.check_format()
        return matrix
    items = {name: _revived(db, item) for name, item in value["fields"].items()}
    for kind in _kinds(value["kind"]):
        # A field that was added with a default is missing from the files saved before it.
        needed = {
            each.name for each in fields(kind) if each.default is each.default_factory is MISSING
        }
        if needed <= set(items) <= {each.name for each in fields(kind)}:
            return kind(**items)
    raise _outdated(db, "another version of the method")


def _kinds(name: str) -> Any:
    """Our own dataclasses of this name. Those already imported come first, since that is free."""
    for everywhere in (False, True):
        if everywhere:
            for found in pkgutil.walk_packages(vectors.__path__, f"{vectors.__name__}."):
                import_module(found.name)
        else:
            import_module("purport.vectors.methods")
        for module in [module for module in list(sys.modules) if module.startswith(_PACKAGES)]:
            kind = vars(sys.modules[module]).get(name)
            if isinstance(kind, type) and is_dataclass(kind) and kind.__module__ == module:
                yield kind
