"""The words inside a token, in any script."""

from collections.abc import Container

import regex

from purport.text import UNSPACED

_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{UNSPACED}]]"
# Inner stops and commas stay (u.s, 1,000.50, asp.net), as do the signs of c++ and c#.
WORD = regex.compile(
    rf"(?V1)([{UNSPACED}]+)|({_LETTER}+(?:[.,'&]{_LETTER}+)*(?:\+\+|#)?|\p{{Emoji_Presentation}})"
)
_ADDRESS = regex.compile(r"://|^www\.|.@.")
# Longer runs of letters are encoded data, not words.
_LONGEST_WORD = 40


def split_token(token: str, stop_words: Container[str]) -> list[str]:
    """The content words in one token. Scripts without spaces give overlapping pairs of letters."""
    word = token.lower()
    if word.isascii() and word.isalnum():
        return [] if word in stop_words or len(word) > _LONGEST_WORD else [word]
    word = word.replace("’", "'")
    if word in stop_words or _ADDRESS.search(word):
        return []
    parts = []
    for unspaced, part in WORD.findall(word):
        if unspaced:
            parts += [unspaced[at : at + 2] for at in range(max(1, len(unspaced) - 1))]
        elif part not in stop_words and len(part) <= _LONGEST_WORD:
            parts.append(part)
    return parts
