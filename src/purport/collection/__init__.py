"""Clustered documents."""

from purport.collection.collection import Cluster, Collection, cluster

__all__ = ["Cluster", "Collection", "cluster"]
