"""The old home of `passages_of`, until `collection.units` has moved."""

from purport.concepts.segmentation import passages_of

__all__ = ["passages_of"]
