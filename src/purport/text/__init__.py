"""Texts as sentences of tokens, held in integer arrays."""

from purport._runtime.unicode import UNSPACED
from purport.text.message import blank_addresses, mentions, source_spans, unwrap
from purport.text.tokens import Tokens, from_words, in_other_script, lowered, tokenize

__all__ = [
    "UNSPACED",
    "Tokens",
    "blank_addresses",
    "from_words",
    "in_other_script",
    "lowered",
    "mentions",
    "source_spans",
    "tokenize",
    "unwrap",
]
