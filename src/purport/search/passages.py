"""Find a query's words in texts, and the passage of each text that holds most of them.

Only the places where a word begins as a query's word does are read, so a book is quick too.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import regex

from purport import wordnet
from purport.arrays import unit
from purport.concepts.words import split_token, stems
from purport.encoder import word_vectors
from purport.search.keys import root_keys
from purport.search.query import Query

# The characters in a passage: three lines of a terminal, or about two sentences.
PASSAGE = 280
# Where a text has none of the query's words, words with this cosine to one of them are marked.
RELATED = 0.5
# Places of one word that are read in one text. A word used more often tells no passage apart.
MOST_PLACES = 2000

_LETTERS = regex.compile(r"[\p{L}\p{M}\p{N}]*+")
_WORD = regex.compile(r"[\p{L}\p{M}]{3,}+")
_LAST_OPENING = regex.compile(r"(?r)[.!?]\s+|[。！？]|\n\s*\n\s*")
_LAST_CLOSING = regex.compile(r"(?r)[.!?](?=\s)|[。！？]|\S(?=\s*\n\s*\n)")
_SPACE = regex.compile(r"\s+")
_LAST_SPACE = regex.compile(r"(?r)\s+")


class Place(NamedTuple):
    start: int
    end: int
    key: int
    weight: float


@dataclass(frozen=True)
class Finding:
    """Where a query's words stand in one text."""

    text: str
    places: list[Place]
    """In the text's order."""
    start: int
    end: int
    """The stretch of `places` that holds the most of the query within a passage's length."""
    share: float
    """How much of the query's weight that is."""


def find(query: Query, texts: Sequence[str]) -> list[Finding]:
    """Each text's uses of the query's keys, in any regular inflection."""
    forms = [form for form, key in zip(query.forms, query.key.tolist(), strict=True) if key >= 0]
    written = forms + wordnet.roots(forms)
    beginnings = sorted(set(map(_beginning, written, stems(written))))
    lowered = [_lowered(text) for text in texts]
    spans = [{span for each in beginnings for span in _begun(text, each)} for text in lowered]
    words = list({text[a:b] for text, own in zip(lowered, spans, strict=True) for a, b in own})
    wanted = {
        key: (at, weight)
        for at, (key, weight) in enumerate(
            zip(query.keys.tolist(), query.weights.tolist(), strict=True)
        )
    }
    matching = dict(zip(words, map(wanted.get, root_keys(words).tolist()), strict=True))
    return [
        _finding(text, [Place(a, b, *key) for a, b in own if (key := matching[lower[a:b]])])
        for text, lower, own in zip(texts, lowered, spans, strict=True)
    ]


def find_related(query: Query, text: str) -> Finding:
    """For a text found by meaning alone: its uses of words that mean nearly the same."""
    lower = _lowered(text)
    words = [word for word in dict.fromkeys(_WORD.findall(lower)) if split_token(word)]
    vectors = unit(word_vectors([*query.forms, *words]))
    cosines = vectors[len(query.forms) :] @ vectors[: len(query.forms)].T
    places = [
        Place(start, end, int(cosines[at].argmax()), float(cosines[at].max()))
        for at in np.flatnonzero(cosines.max(axis=1, initial=0) >= RELATED).tolist()
        for start, end in _begun(lower, words[at])
        if end - start == len(words[at])
    ]
    return _finding(text, places)


def passage(found: Finding) -> tuple[str, tuple[tuple[int, int], ...]]:
    """The best passage, in whole sentences where they fit, and the marks in it."""
    text = found.text
    left, right = 0, len(text)
    if right > PASSAGE:
        earliest = max(0, min(found.start, found.end - PASSAGE))
        if opening := _LAST_OPENING.search(text, earliest, found.start):
            left = opening.end()
        elif earliest:
            middle = (earliest + found.start) // 2
            space = _SPACE.search(text, middle, found.start)
            left = space.end() if space else middle
    if right > (latest := max(left + PASSAGE, found.end)):
        least = max(found.end, left + PASSAGE // 3)
        if closing := _LAST_CLOSING.search(text, least, latest):
            right = closing.end()
        else:
            space = _LAST_SPACE.search(text, least, latest)
            right = space.start() if space else latest
    marks: list[tuple[int, int]] = []
    for start, end, _, _ in found.places:
        if left <= start and end <= right:
            # Words side by side are one concept, and so one mark.
            if marks and text[left + marks[-1][1] : start] in ("", " ", "-"):
                first, last = marks.pop()
                start, end = left + first, max(end, left + last)
            marks.append((start - left, end - left))
    return text[left:right], tuple(marks)


def _lowered(text: str) -> str:
    """In lower case, with every character where it was: a dotted capital I would become two."""
    return text.replace("İ", "I").lower()


def _beginning(word: str, stem: str) -> str:
    """What a word's regular inflections all start with."""
    stem = stem.removesuffix("i")
    while not word.startswith(stem):
        stem = stem[:-1]
    return stem or word


def _begun(text: str, beginning: str) -> Iterator[tuple[int, int]]:
    """The start and end of each word that starts so. A script without spaces starts anywhere."""
    unspaced = not beginning.isascii() and len(split_token(beginning * 3)) > 1 >= len(beginning) - 1
    start = -1
    for _ in range(MOST_PLACES):
        if (start := text.find(beginning, start + 1)) < 0:
            return
        if unspaced:
            yield start, start + len(beginning)
        elif not text[start - 1 : start].isalnum() or not text[start - 1].isascii():
            yield start, _LETTERS.match(text, start + len(beginning)).end()


def _finding(text: str, places: list[Place]) -> Finding:
    """Slide a passage's length along the places. A key counts once, however often it stands."""
    places.sort()
    best, start, end = 0.0, 0, 0
    share, first = 0.0, 0
    inside: dict[int, list[float]] = {}
    for place in places:
        held = inside.setdefault(place.key, [0, place.weight])
        share += held[1] * (not held[0])
        held[0] += 1
        while (oldest := places[first]) is not place and (
            place.end - oldest.start > PASSAGE or inside[oldest.key][0] > 1
        ):
            held = inside[oldest.key]
            held[0] -= 1
            share -= held[1] * (not held[0])
            first += 1
        if share > best + 1e-9:
            best, start, end = share, oldest.start, place.end
    return Finding(text, places, start, end, best)
