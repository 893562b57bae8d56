"""Clustered documents that last: save, add to, edit, explain and search them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from purport.collection.browse import Cluster, ConceptCount, Points
from purport.collection.collection import Collection
from purport.collection.create import cluster, open
from purport.store.clusters import Edit
from purport.store.documents import Document, Id

if TYPE_CHECKING:
    from purport.collection import (
        assign,  # noqa: F401
        build,  # noqa: F401
        edit,  # noqa: F401
        remove,  # noqa: F401
        split,  # noqa: F401
    )
    from purport.collection.add import Added
    from purport.collection.annotations import MarkedConcept, Marks, Sentence, Span
    from purport.collection.explain import Explanation, Reason
    from purport.collection.search import Hit, Match

# These modules, and the names in them, are imported when first used. They bring in SciPy and the
# methods, which take longer to import than reading a collection takes in all.
_LATER = {
    "add": ("Added",),
    "build": (),
    "split": (),
    "edit": (),
    "explain": ("Explanation", "Reason"),
    "search": ("Hit", "Match"),
    "annotations": ("MarkedConcept", "Marks", "Sentence", "Span"),
    "assign": (),
    "remove": (),
}

__all__ = [
    "Added",
    "Cluster",
    "Collection",
    "ConceptCount",
    "Document",
    "Edit",
    "Explanation",
    "Hit",
    "Id",
    "MarkedConcept",
    "Marks",
    "Match",
    "Points",
    "Reason",
    "Sentence",
    "Span",
    "cluster",
    "open",
]


def __getattr__(name: str) -> Any:
    for module, names in _LATER.items():
        if name == module or name in names:
            found = import_module(f"{__name__}.{module}")
            return found if name == module else getattr(found, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
