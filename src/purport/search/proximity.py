"""How closely a text's sentences follow a query, by its words and by words of like meaning."""

import re
from collections.abc import Sequence
from itertools import chain, pairwise

import numpy as np

from purport._runtime.arrays import Floats, bounds_of, unit
from purport.search.query import Query
from purport.search.snippets import Finding

# A word counts for one of the query's by how far their cosine is above this.
UNRELATED = 0.3
# Of a longer text, the opening and the best passage are compared, each for half of this.
MOST_CHARACTERS = 2400
# Two words are neighbours with up to this many characters between them, as " of the " has.
GAP = 8

_SENTENCE_END = re.compile(r"[.!?]\s|[。！？]|\n\s*\n")
_WORD = re.compile(r"[^\W\d_]{3,}")


def coverage(query: Query, findings: Sequence[Finding]) -> Floats:
    """The share of the query that each text's best sentence holds, and that its first holds."""
    if not findings or not query.spelt:
        return np.zeros((2, len(findings)))
    ends = [_sentence_ends(each) for each in findings]
    bounds = bounds_of([len(each) for each in ends])
    sentences = [
        found.text[max(start, end - MOST_CHARACTERS) : end].lower()
        for found, own in zip(findings, ends, strict=True)
        for start, end in own
    ]
    held = _likeness(query, sentences)
    column = {key: at for at, key in enumerate(query.spelt)}
    for found, own, first in zip(findings, ends, bounds.tolist(), strict=False):
        starts = np.array([place[0] for place in found.places], np.int64)
        sentence = np.searchsorted(own[:, 0], starts, "right") - 1
        inside = starts < own[sentence, 1]
        keys = np.array([column[place[2]] for place in found.places], np.int64)
        held[first + sentence[inside], keys[inside]] = 1
    shares = held @ [weight for _, weight in query.spelt.values()]
    return np.array([np.maximum.reduceat(shares, bounds[:-1]), shares[bounds[:-1]]])


def pairs(query: Query, found: Finding) -> float:
    """The weight of the query's neighbouring words that are neighbours in the text too."""
    counts: dict[frozenset[int], int] = {}
    for (_, end, one, _), (start, _, other, _) in pairwise(found.places):
        if start - end <= GAP and (pair := frozenset((one, other))) in query.pairs:
            counts[pair] = counts.get(pair, 0) + 1
    return sum(query.pairs[pair] * count / (count + 1.5) for pair, count in counts.items())


def _sentence_ends(found: Finding) -> np.ndarray:
    """The start and end of each sentence that is compared. There is at least one."""
    text, half = found.text, MOST_CHARACTERS // 2
    second = max(half, (found.start + found.end - half) // 2)
    parts = [(0, half), (second, second + half)] if second > half else [(0, MOST_CHARACTERS)]
    cuts = [
        [start, *(each.end() for each in _SENTENCE_END.finditer(text, start, end)), end]
        for start, end in parts
    ]
    return np.array(list(chain.from_iterable(map(pairwise, cuts))))


def _likeness(query: Query, sentences: list[str]) -> Floats:
    """For each sentence and word of the query, how like it the nearest word is, from 0 to 1."""
    split = [_WORD.findall(sentence) or [""] for sentence in sentences]
    numbers: dict[str, int] = {}
    word = [numbers.setdefault(each, len(numbers)) for each in chain.from_iterable(split)]
    forms = [form for form, _ in query.spelt.values()]
    vectors = unit(query.language.word_vectors([*forms, *numbers]))
    cosines = vectors[len(forms) :] @ vectors[: len(forms)].T
    cosines[[each in query.language.stop_words for each in numbers]] = 0
    nearest = np.maximum.reduceat(cosines[word], bounds_of([len(each) for each in split])[:-1])
    return ((nearest - UNRELATED) / (1 - UNRELATED)).clip(0, 1)
