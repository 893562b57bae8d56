"""Clustered documents that last: save, add to, edit, explain and search them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from purport.collection.browsing import Cluster, ConceptCount, Points
from purport.collection.collection import Collection
from purport.collection.starting import cluster, open
from purport.store.clusters import Edit
from purport.store.documents import Document, Id

if TYPE_CHECKING:
    from purport.collection import building, dividing, editing, placing, removing  # noqa: F401
    from purport.collection.adding import Added
    from purport.collection.explaining import Explanation, Reason
    from purport.collection.finding import Hit, Match
    from purport.collection.marking import MarkedConcept, Marks, Sentence, Span

# These modules, and the names in them, are imported when first used. They bring in SciPy and the
# methods, which take longer to import than reading a collection takes in all.
_LATER = {
    "adding": ("Added",),
    "building": (),
    "dividing": (),
    "editing": (),
    "explaining": ("Explanation", "Reason"),
    "finding": ("Hit", "Match"),
    "marking": ("MarkedConcept", "Marks", "Sentence", "Span"),
    "placing": (),
    "removing": (),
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
