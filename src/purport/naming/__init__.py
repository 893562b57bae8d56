"""Names and key concepts for clusters, in the documents' own words."""

from purport.naming.names import Description, describe, phrases_of

__all__ = ["Description", "describe", "phrases_of"]
