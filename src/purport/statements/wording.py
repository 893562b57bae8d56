"""Tidy a span of a document into a statement's text."""

import re
from functools import lru_cache

from purport.clauses.related_words import common_words
from purport.language import ENGLISH

# Redaction marks, addresses, markup and tables are no part of a statement.
UNFIT = re.compile(r"(?i)\bx{2,}\b|[*_#]{2}|://|@|[<>{}|\[\]=]|\.\.")
_OPENING = re.compile(
    r"(?i)^(?:(?:and|but|so|also|then|plus|oh|well|hi|hello|hey|please|overall|actually)\b[\s,]+"
    r"|that (?=(?:i|we|the|my|it|they|he|she|you|there)\b))+(?=\S+ \S)"
)
_LOOSE_WORDS = frozenset("and but or because the a an though even please too".split())
_FILLERS = re.compile(r"(?i)(?<!,) (?:also|however|actually|just|really)(?= \w)")
_SPACED = re.compile(r" (?=n't\b|['’] ?(?:s|m|re|ve|ll|d)\b|[,;:])|(?<=[$(’]) ")
_QUOTES = re.compile(r"[\"“”`*]|''")
_SHOUTED = re.compile(r"\b[A-Z]{5,}\b|\b(?:NOT|THE|AND|MY|NO)\b")
_I = re.compile(r"\bi\b(?!\.)")


def tidied(span: str, question: bool = False) -> str:
    """On one line, with no loose word or mark at either end, and no capital but a name's."""
    text = " ".join(_QUOTES.sub("", span).split())
    if text.isupper():
        text = text.lower()
    text = _SHOUTED.sub(
        lambda word: word[0].lower() if _is_common(word[0].lower(), False) else word[0], text
    )
    if text.count("(") != text.count(")"):
        text = " ".join(text.replace("(", " ").replace(")", " ").split())
    words = _FILLERS.sub("", _OPENING.sub("", _SPACED.sub("", text))).split() or [span.strip()]
    while len(words) > 1 and words[-1].lower().strip(".,;:!?-") in {"", *_LOOSE_WORDS}:
        words.pop()
    opening = re.match(r"[A-Z][a-z]*\b", words[0])
    named = len(words) > 1 and words[1][0].isupper() and words[1] != "I"
    if opening and _is_common(opening[0].lower(), named):
        words[0] = words[0][0].lower() + words[0][1:]
    return (_I.sub("I", " ".join(words)).rstrip(".,;:!?") or span.strip()) + "?" * question


@lru_cache(maxsize=10_000)
def _is_common(word: str, before_name: bool) -> bool:
    """Whether a capital at the start only marks the sentence, as far as the word tells."""
    return word in ENGLISH.stop_words or (not before_name and common_words([word])[0])
