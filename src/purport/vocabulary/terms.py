"""A compiled vocabulary: terms, their synonyms and their parents."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_hexdigest

from purport import wordnet
from purport._runtime.arrays import Ints, bounds_of, owners, ranges
from purport._runtime.serialise import tagged
from purport.text import tokenize
from purport.vocabulary.phrases import Trie, words_in
from purport.wordnet.encoding import GLOSS_STOP_WORDS

# Links are followed this far, and upwards only until a term has this many ancestors. That bounds
# the work on a graph such as Wikipedia's categories, whose cycles join most terms.
MOST_DEPTH = 30
MOST_ANCESTORS = 200

_ABBREVIATION = re.compile(r"\.?[A-Z]{1,4}\.?")


class Entry(NamedTuple):
    """A term as a file gives it. Its parents are names."""

    name: str
    synonyms: Sequence[str] = ()
    parents: Sequence[str] = ()


@tagged("user vocabulary")
@dataclass(frozen=True, eq=False, repr=False)
class Vocabulary:
    """Terms are numbered from 0. The graph of parents may have cycles."""

    fingerprint: str
    text: NDArray[np.uint8]
    """A line of UTF-8 for each term: its name and then its synonyms, parted by tabs."""
    lines: Ints
    parent_bounds: Ints
    parent_terms: Ints
    phrases: Trie
    """Each stands for its term."""

    def __len__(self) -> int:
        return len(self.lines) - 1

    def __repr__(self) -> str:
        return f"<Vocabulary {self.fingerprint} of {len(self):,} terms>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Vocabulary) and other.fingerprint == self.fingerprint

    def __hash__(self) -> int:
        return hash(self.fingerprint)

    def wordings(self, term: int) -> list[str]:
        """Its name, and then its synonyms."""
        return self.text[self.lines[term] : self.lines[term + 1] - 1].tobytes().decode().split("\t")

    def name(self, term: int) -> str:
        return self.wordings(term)[0]

    def parents(self, term: int) -> list[int]:
        return self.parent_terms[self.parent_bounds[term] : self.parent_bounds[term + 1]].tolist()

    def terms_of(self, phrases: Sequence[str]) -> Ints:
        """The term that each phrase is as a whole, or -1."""
        tokens = tokenize(phrases)
        found, terms = self.phrases.find(tokens), np.full(len(phrases), -1)
        spans = zip(
            found.document, tokens.start[found.start], tokens.end[found.end - 1], strict=True
        )
        for (at, start, end), term in zip(spans, found.value.tolist(), strict=True):
            if not words_in(f"{phrases[at][:start]} {phrases[at][end:]}"):
                terms[at] = term
        return terms

    def ancestors(self, terms: Ints) -> tuple[Ints, Ints, Ints]:
        """Each of the terms with itself and all above it: its place, that term, and the steps."""
        return _reached(terms, self.parent_bounds, self.parent_terms, MOST_ANCESTORS)

    def kinds(self, term: int) -> Ints:
        """The term and all below it, the nearest first."""
        return _reached(np.array([term]), *self._children, len(self))[1]

    @cached_property
    def _children(self) -> tuple[Ints, Ints]:
        bounds = bounds_of(np.bincount(self.parent_terms, minlength=len(self)))
        return bounds, owners(self.parent_bounds)[np.argsort(self.parent_terms, kind="stable")]


def _reached(terms: Ints, bounds: Ints, links: Ints, most: int) -> tuple[Ints, Ints, Ints]:
    """Breadth-first search from each term at once, to the level at which it has found `most`."""
    size, found = len(bounds) - 1, np.zeros(len(terms), np.int64)
    levels = [np.arange(len(terms)) * size + terms]
    while len(levels[-1]) and len(levels) <= MOST_DEPTH:
        origin, term = np.divmod(levels[-1], size)
        found += np.bincount(origin, minlength=len(terms))
        origin, term = origin[found[origin] < most], term[found[origin] < most]
        first, last = bounds[term], bounds[term + 1]
        pairs = np.repeat(origin, last - first) * size + links[ranges(first, last)]
        levels.append(np.setdiff1d(pairs, np.concatenate(levels)))
    origin, term = np.divmod(np.concatenate(levels), size)
    return origin, term, owners(bounds_of(list(map(len, levels))))


def compiled(entries: Iterable[Entry]) -> Vocabulary:
    """Entries of one name, in any case, are one term. A parent that is not listed becomes one."""
    numbers: dict[str, int] = {}
    wordings: list[list[str]] = []
    below: list[tuple[int, str]] = []

    def number(name: str) -> int:
        if (term := numbers.setdefault(_key(name), len(wordings))) == len(wordings):
            wordings.append([name])
        return term

    for name, synonyms, parents in entries:
        term = number(_spaced(name))
        wordings[term] += map(_spaced, synonyms)
        below += [(term, _spaced(parent)) for parent in parents]
    for term, own in enumerate(wordings):
        for synonym in own[1:]:
            numbers.setdefault(_key(synonym), term)
    pairs = np.array([(term, number(parent)) for term, parent in below], np.int64).reshape(-1, 2)
    pairs = np.unique(pairs[pairs[:, 0] != pairs[:, 1]], axis=0)
    lines = [("\t".join(dict.fromkeys(filter(None, own))) + "\n").encode() for own in wordings]
    text = b"".join(lines)
    return Vocabulary(
        fingerprint=xxh3_64_hexdigest(text + pairs.astype("<i8").tobytes()),
        text=np.frombuffer(text, np.uint8),
        lines=bounds_of(list(map(len, lines))),
        parent_bounds=bounds_of(np.bincount(pairs[:, 0], minlength=len(wordings))),
        parent_terms=pairs[:, 1].copy(),
        phrases=_phrases(wordings),
    )


def _key(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().rstrip(".")


def _spaced(name: str) -> str:
    """Without lone surrogates too, which an escape in a file may give."""
    return " ".join(name.encode(errors="replace").decode().split())


def _phrases(wordings: list[list[str]]) -> Trie:
    """A phrase that is one term's name and another's synonym stands for the first."""
    phrases = [own[0] for own in wordings] + [each for own in wordings for each in own[1:]]
    synonyms = owners(bounds_of([len(own) - 1 for own in wordings]))
    # An abbreviation that spells a word (ALL, AIDS, IT) is one only in capitals. VPN always is.
    short = {at: each.lower() for at, each in enumerate(phrases) if _ABBREVIATION.fullmatch(each)}
    words = [each.strip(".") for each in short.values()]
    capitals = np.zeros(len(phrases), bool)
    capitals[list(short)] = (wordnet.first_senses(words) >= 0) | np.array(
        [len(each) <= 2 or each in GLOSS_STOP_WORDS for each in words], bool
    )
    return Trie.of(phrases, np.append(np.arange(len(wordings)), synonyms), capitals)
