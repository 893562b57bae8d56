"""Short phrases, found wherever their words stand side by side. Linear in the text."""

import numpy as np

from purport._runtime.arrays import Keys, lookup, running_sums
from purport.concepts.content_words import Words
from purport.concepts.counts import Occurrences
from purport.concepts.terms import Terms

LONGEST_PHRASE = 3
"""Longer terms hardly ever recur, so only their words and shorter phrases can match."""


def running_keys(words: Words, keys: Keys) -> Keys:
    """Sums from which the key of the words `start:end` is `sums[end] - sums[start]`."""
    return running_sums(keys[words.form])


def runs(words: Words, sums: Keys, length: int) -> Occurrences:
    """Every run of `length` words inside one sentence."""
    start = np.arange(max(len(words.form) - length + 1, 0))
    start = start[words.sentence[start] == words.sentence[start + length - 1]]
    return Occurrences(sums[start + length] - sums[start], start, start + length)


def short_terms(terms: Terms, sums: Keys) -> Keys:
    """The sorted keys of the terms that are short phrases."""
    lengths = terms.end - terms.start
    short = (lengths > 1) & (lengths <= LONGEST_PHRASE)
    return np.unique(sums[terms.end[short]] - sums[terms.start[short]])


def find_phrases(words: Words, sums: Keys, phrases: Keys) -> Occurrences:
    """Where any of the sorted `phrases` stand."""
    found = runs(words, sums, 2)
    for length in range(3, LONGEST_PHRASE + 1):
        found += runs(words, sums, length)
    return found.where(lookup(phrases, found.key) >= 0)
