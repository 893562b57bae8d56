"""Texts as sentences of tokens, held in integer arrays."""

from purport.text.tokens import Tokens, from_words, tokenize

__all__ = ["Tokens", "from_words", "tokenize"]
