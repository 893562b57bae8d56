"""The words that carry concepts: tokens less stop words, punctuation and addresses."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import regex
import Stemmer
from xxhash import xxh3_64_intdigest

from purport._runtime.arrays import Bools, Ints, Keys, bounds_of, owners, ranges
from purport.concepts.stop_words import STOP_WORDS
from purport.text import UNSPACED, Tokens

_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{UNSPACED}]]"
# Inner stops and commas stay (u.s, 1,000.50, asp.net), as do the signs of c++ and c#.
_WORD = regex.compile(
    rf"(?V1)([{UNSPACED}]+)|({_LETTER}+(?:[.,'&]{_LETTER}+)*(?:\+\+|#)?|\p{{Emoji_Presentation}})"
)
_ADDRESS = regex.compile(r"://|^www\.|.@.")
# Longer runs of letters are encoded data, not words.
_LONGEST_WORD = 40


@dataclass(frozen=True)
class Words:
    """The content words of a batch, in text order. Sentences are numbered as in its `Tokens`."""

    forms: list[str]
    """The distinct words, in lower case."""
    form: Ints
    token: Ints
    """The token that each word stands in."""
    sentences: Ints
    """Bounds of each sentence's words; a sentence may have none."""
    documents: Ints
    """Bounds of each document's sentences."""

    @cached_property
    def sentence(self) -> Ints:
        """The sentence that each word stands in."""
        return owners(self.sentences)

    @cached_property
    def document(self) -> Ints:
        """The document that each word stands in."""
        return owners(self.sentences[self.documents])

    @cached_property
    def numeric(self) -> Bools:
        """Which of `forms` start with a digit."""
        return np.array([form[0].isdigit() for form in self.forms], bool)


def words_of(tokens: Tokens, stop_words: Collection[str] = ()) -> Words:
    """The content words among `tokens`. A user's stop word also stops its inflections."""
    split = [split_token(form) for form in tokens.forms]
    if stop_words:
        stopped = set(stems([part for word in stop_words for part in split_token(word)]))
        stem = Stemmer.Stemmer("porter", 0).stemWord
        split = [[part for part in parts if stem(part) not in stopped] for parts in split]
    numbers: dict[str, int] = {}
    parts = [numbers.setdefault(part, len(numbers)) for parts in split for part in parts]
    bounds = bounds_of([len(parts) for parts in split])
    first, last = bounds[:-1][tokens.form], bounds[1:][tokens.form]
    before = bounds_of(last - first)
    return Words(
        forms=list(numbers),
        form=np.array(parts, np.int32)[ranges(first, last)],
        token=owners(before),
        sentences=before[tokens.sentences],
        documents=tokens.documents,
    )


def split_token(token: str) -> list[str]:
    """The content words in one token. Scripts without spaces give overlapping pairs of letters."""
    word = token.lower()
    if word.isascii() and word.isalnum():
        # In capitals, "US" is a country far more often than a pronoun.
        stopped = word in STOP_WORDS and token != "US"
        return [] if stopped or len(word) > _LONGEST_WORD else [word]
    word = word.replace("’", "'")
    if word in STOP_WORDS or _ADDRESS.search(word):
        return []
    parts = []
    for unspaced, part in _WORD.findall(word):
        if unspaced:
            parts += [unspaced[at : at + 2] for at in range(max(1, len(unspaced) - 1))]
        elif part not in STOP_WORDS and len(part) <= _LONGEST_WORD:
            parts.append(part)
    return parts


def stems(words: Sequence[str]) -> list[str]:
    """Porter's stem of each word."""
    return Stemmer.Stemmer("porter", 0).stemWords(words)


def keys_of(strings: Iterable[str]) -> Keys:
    """A 64-bit key for each string, the same in every batch and on every machine.

    A phrase's key is the sum of its words' keys, so the same words in any order match.
    """
    return np.fromiter((xxh3_64_intdigest(string.encode()) for string in strings), np.uint64)
