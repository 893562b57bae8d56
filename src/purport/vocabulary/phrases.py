"""Find listed phrases in a batch's tokens, over integer arrays. The longest match wins."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import compress

import numpy as np
import regex
from xxhash import xxh3_64_intdigest

from purport._runtime.arrays import Bools, Ints, Keys, bounds_of, lookup, ranges, segment_ids
from purport._runtime.serialise import tagged
from purport._runtime.unicode import UNSPACED
from purport.text import Tokens

# A longer name is a description, which no text repeats.
MOST_WORDS = 12
# A phrase's key is the polynomial hash of its words' keys, with this odd base.
BASE = np.uint64(0x9E3779B97F4A7C15)

_WORD = regex.compile(
    rf"(?V1)['’][sS]\b|([{UNSPACED}]|[[\p{{L}}\p{{M}}\p{{N}}]--[{UNSPACED}]]+(?:\+\+|#)?)"
)
_PLURAL = regex.compile(r"(?<=..)ies$|(?<=ss|sh|x|..us)es$|(?<=..[^sui])s$")
_ACCENT = regex.compile(r"[\u0300-\u036f]")


def words_in(text: str) -> list[str]:
    """Its words as written, without signs and possessives."""
    return [text] if text.isascii() and text.isalnum() else list(filter(None, _WORD.findall(text)))


def folded(word: str) -> str:
    """One spelling for a word in any case, with or without accents, singular or plural."""
    word = word.casefold()
    if not word.isascii():
        word = _ACCENT.sub("", unicodedata.normalize("NFKD", word))
    if word.endswith("s"):
        word = _PLURAL.sub(lambda found: "y" if found[0] == "ies" else "", word)
    # Otherwise "causes" and "calories" would part from their singulars.
    return word[:-1] if word.endswith("use") else word[:-2] + "y" if word.endswith("ie") else word


def _keys(words: Iterable[str]) -> Keys:
    return np.fromiter((xxh3_64_intdigest(word.encode()) for word in words), np.uint64)


@dataclass(frozen=True)
class Stream:
    """Every word of a batch in order, the stop words too: "hepatitis A" needs them."""

    forms: list[str]
    """As written."""
    form: Ints
    token: Ints
    sentence: Ints
    document: Ints

    @classmethod
    def of(cls, tokens: Tokens) -> "Stream":
        parts = list(map(words_in, tokens.forms))
        bounds = bounds_of(list(map(len, parts)))
        first, last = bounds[:-1][tokens.form], bounds[1:][tokens.form]
        token = segment_ids(bounds_of(last - first))
        sentence = segment_ids(tokens.sentences)[token]
        forms = [word for each in parts for word in each]
        return cls(
            forms, ranges(first, last), token, sentence, segment_ids(tokens.documents)[sentence]
        )

    @cached_property
    def keys(self) -> Keys:
        """Of each word, folded."""
        return _keys(map(folded, self.forms))[self.form]

    def longer(self, start: Ints, keys: Keys, length: int) -> tuple[Ints, Keys]:
        """Runs of `length` words, each with its next word, if its sentence has one."""
        fits = np.append(self.sentence, -1)[start + length] == self.sentence[start]
        return start[fits], keys[fits] * BASE + self.keys[start[fits] + length]


@dataclass(frozen=True)
class Matches:
    """Where phrases stand, in order."""

    document: Ints
    start: Ints
    end: Ints
    """Tokens. The end is exclusive."""
    value: Ints
    phrase: Ints
    """The same number for each match of one phrase."""

    def where(self, kept: Bools) -> "Matches":
        return Matches(*(getattr(self, each.name)[kept] for each in fields(self)))

    def covered(self, tokens: Tokens) -> Bools:
        """Which tokens stand in a match."""
        inside = np.zeros(len(tokens.form), bool)
        inside[ranges(self.start, self.end)] = True
        return inside


@tagged("trie")
@dataclass(frozen=True)
class Trie:
    """A trie, as the sorted keys of its phrases and of their beginnings."""

    keys: Keys
    values: Ints
    """What each phrase stands for, or -1 for a mere beginning."""

    @classmethod
    def of(
        cls, phrases: Sequence[str], values: Ints | None = None, capitals: Bools | None = None
    ) -> "Trie":
        """Of equal phrases the first counts. Those marked `capitals` match only as written."""
        values = np.arange(len(phrases)) if values is None else values
        numbers: dict[str, int] = {}
        split = [[numbers.setdefault(w, len(numbers)) for w in words_in(p)] for p in phrases]
        lengths = np.fromiter(map(len, split), np.int64, len(split))
        first = bounds_of(lengths)[:-1]
        words = _keys(map(folded, numbers))[[number for each in split for number in each]]
        if capitals is not None:
            words[first[capitals]] = _keys(words_in(p)[0] for p in compress(phrases, capitals))
        own = np.flatnonzero((lengths > 0) & (lengths <= MOST_WORDS))
        key, whole, begun = np.zeros(len(own), np.uint64), [], []
        for length in range(1, MOST_WORDS + 1):
            key = key * BASE + words[first[own] + length - 1]
            ends = lengths[own] == length
            whole.append((key[ends], values[own[ends]]))
            own, key = own[~ends], key[~ends]
            begun.append((key, np.full(len(key), -1)))
        every, value = map(np.concatenate, zip(*whole, *begun, strict=True))
        keys, kept = np.unique(every, return_index=True)
        return cls(keys, value[kept].astype(np.int32))

    def find(self, tokens: Tokens, overlapping: bool = False) -> Matches:
        """The leftmost longest matches inside a sentence, or the longest at every word."""
        stream = Stream.of(tokens)
        phrase, size = np.full(len(stream.form), -1), np.zeros(len(stream.form), np.int64)
        upper = np.flatnonzero(np.array(list(map(str.isupper, stream.forms)), bool)[stream.form])
        start: Ints = np.arange(len(phrase))
        keys = stream.keys
        for length in range(1, MOST_WORDS + 1):
            row = lookup(self.keys, keys)
            start, keys, row = start[row >= 0], keys[row >= 0], row[row >= 0]
            whole = self.values[row] >= 0
            phrase[start[whole]], size[start[whole]] = row[whole], length
            start, keys = stream.longer(start, keys, length)
        row = lookup(self.keys, _keys(stream.forms[at] for at in stream.form[upper].tolist()))
        alone = (row >= 0) & (size[upper] <= 1)
        alone[alone] = self.values[row[alone]] >= 0
        phrase[upper[alone]], size[upper[alone]] = row[alone], 1
        start = np.flatnonzero(phrase >= 0)
        end = start + size[start]
        free = overlapping | (start >= np.maximum.accumulate(np.append([0], end))[:-1])
        start, end = start[free], end[free]
        spans, phrase = (stream.token[start], stream.token[end - 1] + 1), phrase[start]
        return Matches(stream.document[start], *spans, self.values[phrase].astype(np.int64), phrase)
