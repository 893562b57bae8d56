"""Group documents by what they mean, name the groups, and see why."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from purport._runtime import lazy
from purport.errors import (
    CollectionError,
    DateOrderError,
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
    from purport.pipeline.similarities import similarities
    from purport.roles import label_roles
    from purport.search import group_results
    from purport.sentiment import tone

# Each name's module is imported when the name is first used, so `import purport` costs nothing.
_find = lazy.attributes(
    __name__,
    {
        "classification": "classify",
        "collection": "Cluster Collection cluster open",
        "estimators": "ConceptClusterer ConceptVectorizer",
        "evaluation": "compare",
        "files": "",
        "pipeline.similarities": "similarities",
        "roles": "label_roles",
        "search": "group_results",
        "sentiment": "tone",
        "wordnet": "",
    },
)

__all__ = [
    "Cluster",
    "Collection",
    "CollectionError",
    "ConceptClusterer",
    "ConceptVectorizer",
    "DateOrderError",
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
    "similarities",
    "tone",
    "wordnet",
]


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version("purport")
    return _find(name)


def __dir__() -> list[str]:
    return __all__
