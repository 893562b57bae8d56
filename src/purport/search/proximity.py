"""How closely a text's sentences follow a query, by its words and by words of like meaning."""

import re
from bisect import bisect
from collections.abc import Sequence
from itertools import chain, pairwise

import numpy as np

from purport._runtime.arrays import Floats, bounds_of, unit
from purport.search.query import Query
from purport.search.snippets import Finding

# A word counts for one of the query's by how far their cosine is above this.
UNRELATED = 0.3
# Beside a text's first sentence, so many of those with the most of the query's words are compared.
SENTENCES = 2
# A longer sentence is taken in parts of this many characters.
LONGEST_SENTENCE = 600
# Two words are neighbours with up to this many characters between them, as " of the " has.
GAP = 8
# The uses of a pair that earn half of its weight.
PAIR_SATURATION = 1.5

_SENTENCE_END = re.compile(r"[.!?]\s|[。！？]|\n\s*\n")
_WORD = re.compile(r"[^\W\d_]{3,}")


def coverage(query: Query, findings: Sequence[Finding]) -> Floats:
    """The share of the query that each text's best sentence holds, and that its first holds."""
    if not query.spelt:
        return np.zeros((2, len(findings)))
    chosen = [_sentences(each) for each in findings]
    sentences, keys = zip(*chain.from_iterable(chosen), strict=True)
    held = np.maximum(
        _likeness(query, sentences), [[key in own for key in query.spelt] for own in keys]
    )
    shares = held @ [weight for _, weight in query.spelt.values()]
    first = bounds_of([len(each) for each in chosen])[:-1]
    return np.array([np.maximum.reduceat(shares, first), shares[first]])


def pairs(query: Query, found: Finding) -> float:
    """The weight of the query's neighbouring words that are neighbours in the text too."""
    counts: dict[frozenset[int], int] = {}
    for (_, end, one, _), (start, _, other, _) in pairwise(found.places):
        if start - end <= GAP and (pair := frozenset((one, other))) in query.pairs:
            counts[pair] = counts.get(pair, 0) + 1
    return sum(
        query.pairs[pair] * count / (count + PAIR_SATURATION) for pair, count in counts.items()
    )


def _sentences(found: Finding) -> list[tuple[str, dict[int, float]]]:
    """The first sentence and the best few, each with the weights of the keys that it holds."""
    text = found.text
    starts = [0, *(each.end() for each in _SENTENCE_END.finditer(text)), len(text) + 1]
    starts = [at for start, end in pairwise(starts) for at in range(start, end, LONGEST_SENTENCE)]
    held: dict[int, dict[int, float]] = {at: {} for at in range(min(SENTENCES, len(starts)))}
    for start, _, key, weight in found.places:
        held.setdefault(bisect(starts, start) - 1, {})[key] = weight
    best = sorted(held, key=lambda at: -sum(held[at].values()))[:SENTENCES]
    starts.append(len(text))
    return [(text[starts[at] : starts[at + 1]], held[at]) for at in sorted({0, *best})]


def _likeness(query: Query, sentences: Sequence[str]) -> Floats:
    """For each sentence and word of the query, how like it the nearest word is, from 0 to 1."""
    stop_words = query.language.stop_words
    split = [set(_WORD.findall(each.lower())) - stop_words or {""} for each in sentences]
    numbers = {word: at for at, word in enumerate(sorted(set().union(*split)))}
    forms = [form for form, _ in query.spelt.values()]
    vectors = unit(query.language.word_vectors([*forms, *numbers]))
    cosines = vectors[len(forms) :] @ vectors[: len(forms)].T
    used = [numbers[word] for words in split for word in words]
    nearest = np.maximum.reduceat(cosines[used], bounds_of([len(each) for each in split])[:-1])
    return ((nearest - UNRELATED) / (1 - UNRELATED)).clip(0, 1)
