"""Group documents by what they mean, name the groups, and see why."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from purport.errors import (
    CollectionError,
    InputError,
    LimitError,
    LossError,
    ModelError,
    PurportError,
    RepeatsError,
    WorkerError,
)

if TYPE_CHECKING:
    from purport import wordnet
    from purport.classification import classify
    from purport.collection import Cluster, Collection, cluster, open
    from purport.estimators import ConceptClusterer, ConceptVectorizer
    from purport.evaluation import compare
    from purport.roles import label_roles
    from purport.search import group_results

# Each name's module is imported when the name is first used, so `import purport` costs nothing.
_HOMES = {
    "Cluster": "collection",
    "Collection": "collection",
    "ConceptClusterer": "estimators",
    "ConceptVectorizer": "estimators",
    "classify": "classification",
    "cluster": "collection",
    "compare": "evaluation",
    "group_results": "search",
    "label_roles": "roles",
    "open": "collection",
}

__all__ = [
    "Cluster",
    "Collection",
    "CollectionError",
    "ConceptClusterer",
    "ConceptVectorizer",
    "InputError",
    "LimitError",
    "LossError",
    "ModelError",
    "PurportError",
    "RepeatsError",
    "WorkerError",
    "classify",
    "cluster",
    "compare",
    "group_results",
    "label_roles",
    "open",
    "wordnet",
]


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(f"purport.{_HOMES[name]}"), name)
    if name in ("files", "wordnet"):
        return import_module(f"purport.{name}")
    if name == "__version__":
        return import_module("importlib.metadata").version("purport")
    raise AttributeError(f"module 'purport' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
