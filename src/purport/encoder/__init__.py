"""Vectors for texts, from a small neural network, and for single words, from a table."""

from purport.encoder.model import DEFAULT, Encoder, exact_name, find, load, remembering, traits_of
from purport.encoder.static_vectors import WORD_VECTORS, word_vectors

__all__ = [
    "DEFAULT",
    "WORD_VECTORS",
    "Encoder",
    "exact_name",
    "find",
    "load",
    "remembering",
    "traits_of",
    "word_vectors",
]
