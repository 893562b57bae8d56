"""Clustered documents that last: save, add to, edit, explain and search them."""

from purport.collection.adding import Added
from purport.collection.browsing import Cluster, ConceptCount, Points
from purport.collection.collection import Collection
from purport.collection.explaining import Explanation, Reason
from purport.collection.finding import Hit, Match
from purport.collection.marking import MarkedConcept, Marks, Sentence, Span
from purport.collection.starting import cluster, open
from purport.store.clusters import Edit
from purport.store.documents import Document, Id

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
