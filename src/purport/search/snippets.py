"""Find a query's words in texts, and the passage of each text that holds most of them.

Only the places where a word begins as a query's word does are read, so a book is quick too.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
import regex

from purport._runtime.arrays import unit
from purport.search.keys import root_keys
from purport.search.query import Query
from purport.search.terms import term_keys
from purport.text import UNSPACED, lowered

# The characters in a passage: three lines of a terminal, or about two sentences.
PASSAGE = 280
# Where a text has none of the query's words, words with this cosine to one of them are marked.
RELATED = 0.5
MOST_RELATED = 20
# Places of one word that are read in one text. A word used more often tells no passage apart.
MOST_PLACES = 2000

_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{UNSPACED}]]"
_LETTERS = regex.compile(rf"(?V1){_LETTER}*+")
_WORD = regex.compile(rf"(?V1)[[\p{{L}}\p{{M}}]--[{UNSPACED}]]{{3,}}+")
_UNSPACED = regex.compile(f"[{UNSPACED}]")
_LAST_OPENING = regex.compile(r"(?r)[.!?]\s+|[。！？]|\n\s*\n\s*")
_LAST_CLOSING = regex.compile(r"(?r)[.!?](?=\s)|[。！？]|\S(?=\s*\n\s*\n)")
_SPACE = regex.compile(r"\s+")
_LAST_SPACE = regex.compile(r"(?r)\s+")

Place = tuple[int, int, int, float]
"""A word's start and end, the key that it matches, and that key's weight."""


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
    begun = [_begun(lowered(text), query.beginnings) for text in texts]
    words = list({word for own in begun for word in own.values()})
    wanted = dict(zip(query.keys.tolist(), query.weights.tolist(), strict=True))
    keys = zip(words, root_keys(words, query.language).tolist(), strict=True)
    matching = {word: (key, wanted[key]) for word, key in keys if key in wanted}
    places = [
        [span + matching[word] for span, word in own.items() if word in matching] for own in begun
    ]
    if query.vocabulary is not None:
        tokens = query.language.tokenize(texts)
        found = query.vocabulary.phrases.find(tokens)
        match, above, _ = query.vocabulary.ancestors(found.value)
        for at, key in zip(match.tolist(), term_keys(above).tolist(), strict=True):
            if key in wanted:
                start, end = tokens.start[found.start[at]], tokens.end[found.end[at] - 1]
                places[found.document[at]].append((int(start), int(end), key, wanted[key]))
    return list(map(_finding, texts, places))


def find_related(query: Query, text: str) -> Finding:
    """For a text found by meaning alone: its uses of words that mean nearly the same."""
    lower = lowered(text)
    words = [
        word for word in dict.fromkeys(_WORD.findall(lower)) if query.language.content_words(word)
    ]
    # Any letters have a vector, from their pieces, so gibberish would have related words too.
    forms = list(compress(query.forms, query.language.lexicon.usual_pos(query.forms)))
    vectors = unit(query.language.word_vectors([*forms, *words]))
    cosines = vectors[len(forms) :] @ vectors[: len(forms)].T
    highest = cosines.max(axis=1, initial=0)
    related = {
        words[at]: (int(cosines[at].argmax()), float(highest[at]))
        for at in np.argsort(-highest, kind="stable")[:MOST_RELATED].tolist()
        if highest[at] >= RELATED
    }
    begun = _begun(lower, related)
    return _finding(text, [span + related[word] for span, word in begun.items() if word in related])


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


def _begun(text: str, beginnings: Iterable[str]) -> dict[tuple[int, int], str]:
    """The words that start in one of these ways, by their start and end."""
    found = {}
    for beginning in beginnings:
        # In a script without spaces, any two letters side by side are a word.
        start, left, unspaced = -1, MOST_PLACES, _UNSPACED.match(beginning)
        while left and (start := text.find(beginning, start + 1)) >= 0:
            end = start + len(beginning)
            if beginning[0].isalnum() and not unspaced:
                if _LETTERS.match(text[start - 1 : start])[0]:  # type: ignore[index]
                    continue
                end = _LETTERS.match(text, end).end()  # type: ignore[union-attr]
            found[start, end] = text[start:end]
            left -= 1
    return found


def _finding(text: str, places: list[Place]) -> Finding:
    """Slide a passage's length along the places. A key counts once, however often it stands."""
    places.sort()
    best, stretch = 0.0, (0, 0)
    # The last place of each key within the passage, the oldest first.
    starts: dict[int, int] = {}
    weights: dict[int, float] = {}
    for start, end, key, weight in places:
        starts.pop(key, None)
        starts[key], weights[key] = start, weight
        while (oldest := next(iter(starts))) != key and end - starts[oldest] > PASSAGE:
            del starts[oldest], weights[oldest]
        if (share := sum(weights.values())) > best + 1e-9:
            best, stretch = share, (starts[oldest], end)
    return Finding(text, places, *stretch, best)
