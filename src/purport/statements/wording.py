"""Tidy a span of a document into a statement's text."""

import re

from purport import wordnet

# Redaction marks, addresses and markup are no part of what is said.
UNFIT = re.compile(r"(?i)\bx{2,}\b|[*_#]{2,}|://|@|[<>{}|\[\]=\t]| {3,}")
_OPENING = re.compile(
    r"(?i)^(?:(?:and|but|so|also|that|then|plus|oh|well|hi|hello|please)\b[\s,]*)+(?=\w+\s+\w)(?!(?:is|was|'s)\b)"
)
_LOOSE_END = re.compile(r"(?i)(?:\W+(?:and|but|or|because|the|a|an))*[^\w%)+#]*$")
_SPACED = re.compile(r" (?=n't\b|'(?:s|m|re|ve|ll|d)\b|[,;:])")
_QUOTES = re.compile(r"[\"“”`]|''")
_I = re.compile(r"\bi\b(?!\.)")


def tidied(span: str, question: bool = False) -> str:
    """On one line, with no loose word or mark at either end, and no capital but a name's."""
    text = " ".join(_QUOTES.sub("", span).split())
    if text.isupper():
        text = text.lower()
    text = _LOOSE_END.sub("", _OPENING.sub("", _SPACED.sub("", text))) or text
    if text.count("(") != text.count(")"):
        text = " ".join(text.replace("(", " ").replace(")", " ").split())
    first, second, *_ = [*text.split(), "", ""]
    opening = re.match(r"[A-Z][a-z]*\b", first)
    if opening and _is_common(opening[0], second):
        text = text[0].lower() + text[1:]
    return _I.sub("I", text) + "?" * question


def _is_common(word: str, following: str) -> bool:
    """Whether a capital at the start only marks the sentence, as far as the words tell."""
    from purport.language import ENGLISH

    if word.lower() in ENGLISH.stop_words:
        return True
    return not following[:1].isupper() and any(
        not name_only for name_only in [not wordnet.usual_pos([word])[0]]
    )
