"""Names and key concepts for clusters, in the documents' own words."""

from purport.naming.names import Description, describe

__all__ = ["Description", "describe"]
