"""Clustered documents that last: save, add to, edit, explain and search them."""

from typing import TYPE_CHECKING

from purport._runtime import lazy
from purport.collection.browse import Cluster, ConceptCount, Points
from purport.collection.collection import Collection
from purport.collection.create import cluster
from purport.collection.opening import open, peek
from purport.collection.reading import Selection
from purport.collection.units import Membership, Passage
from purport.store.documents import Document, Id
from purport.store.history import Edit

if TYPE_CHECKING:
    from purport.collection.add import Added
    from purport.collection.annotations import MarkedConcept, MarkedSentence, Marks, Span
    from purport.collection.columns import ColumnType
    from purport.collection.edit import MoveCount
    from purport.collection.explain import Explanation, Reason
    from purport.collection.findings import Finding, Findings
    from purport.collection.overlap import Overlap
    from purport.collection.search import Hit, Match
    from purport.collection.statements import Quote, Statement
    from purport.collection.trends import Crosstab, Difference, Trend, Trends

# These bring in SciPy and the methods, which take longer to import than reading a collection does.
__getattr__ = lazy.attributes(
    __name__,
    {
        "add": "Added",
        "annotations": "MarkedConcept MarkedSentence Marks Span",
        "columns": "ColumnType",
        "edit": "MoveCount",
        "explain": "Explanation Reason",
        "findings": "Finding Findings",
        "overlap": "Overlap",
        "search": "Hit Match",
        "statements": "Quote Statement",
        "trends": "Crosstab Difference Trend Trends",
    },
)

__all__ = [
    "Added",
    "Cluster",
    "Collection",
    "ColumnType",
    "ConceptCount",
    "Crosstab",
    "Difference",
    "Document",
    "Edit",
    "Explanation",
    "Finding",
    "Findings",
    "Hit",
    "Id",
    "MarkedConcept",
    "MarkedSentence",
    "Marks",
    "Match",
    "Membership",
    "MoveCount",
    "Overlap",
    "Passage",
    "Points",
    "Quote",
    "Reason",
    "Selection",
    "Span",
    "Statement",
    "Trend",
    "Trends",
    "cluster",
    "open",
    "peek",
]
