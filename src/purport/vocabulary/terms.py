"""A compiled vocabulary: terms, their synonyms and their parents."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_hexdigest

from purport import wordnet
from purport._runtime.arrays import Ints, bounds_of, ranges, segment_ids
from purport._runtime.serialise import tagged
from purport.text import tokenize
from purport.vocabulary.phrases import Trie, words_in
from purport.wordnet.encoding import GLOSS_STOP_WORDS

# Links are followed this far, and upwards only until a term has this many ancestors. That bounds
# the work on a graph such as Wikipedia's categories, whose cycles join most terms.
MOST_DEPTH = 30
MOST_ANCESTORS = 200

_ABBREVIATION = re.compile(r"\.?[A-Z]{1,4}\.?")


class Relation(IntEnum):
    """How a term stands to one above it. A chain of links has the greatest of their relations."""

    KIND = 0
    PART = 1
    BROADER = 2
    """The file does not say how."""


class Entry(NamedTuple):
    """A term as a file gives it. Other terms stand as their names."""

    name: str
    synonyms: Sequence[str] = ()
    parents: Sequence[tuple[str, Relation]] = ()
    equivalents: Sequence[str] = ()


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
    relations: Ints | None = None
    """The `Relation` of each of `parent_terms`. Purport 0.3.0 did not keep them."""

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
        """Its hypernyms: the terms just above it, but for those that it is a part of."""
        own = slice(self.parent_bounds[term], self.parent_bounds[term + 1])
        return self.parent_terms[own][self._relations[own] != Relation.PART].tolist()

    def related(self, term: int) -> dict[int, tuple[Relation, int]]:
        """The term and all above it, each with the closest relation that holds, and the steps."""
        found: dict[int, tuple[Relation, int]] = {}
        for relation, graph in zip(Relation, self._graphs, strict=True):
            _, terms, steps = _reached(np.array([term]), *graph, MOST_ANCESTORS)
            for above, count in zip(terms.tolist(), steps.tolist(), strict=True):
                found.setdefault(above, (relation, count))
        return found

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
    def _relations(self) -> Ints:
        if self.relations is None:
            return np.full(len(self.parent_terms), Relation.BROADER)
        return self.relations

    @cached_property
    def _graphs(self) -> list[tuple[Ints, Ints]]:
        """For each relation, the bounds and parents of the links of it and of closer ones."""
        masks = (self._relations <= each for each in Relation)
        return [(bounds_of(kept)[self.parent_bounds], self.parent_terms[kept]) for kept in masks]

    @cached_property
    def _children(self) -> tuple[Ints, Ints]:
        bounds = bounds_of(np.bincount(self.parent_terms, minlength=len(self)))
        return bounds, segment_ids(self.parent_bounds)[np.argsort(self.parent_terms, kind="stable")]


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
    return origin, term, segment_ids(bounds_of(list(map(len, levels))))


def compiled(entries: Iterable[Entry]) -> Vocabulary:
    """Equivalent entries, and those of one name in any case, are one term.

    A parent that is not listed becomes one.
    """
    numbers: dict[str, int] = {}
    wordings: list[list[str]] = []
    below: list[tuple[int, str, int]] = []

    def number(name: str) -> int:
        if (term := numbers.setdefault(_key(name), len(wordings))) == len(wordings):
            wordings.append([name])
        return term

    for name, synonyms, parents, equivalents in entries:
        name = _spaced(name)
        if equivalents:
            keys = [_key(_spaced(each)) for each in (name, *equivalents)]
            known = [numbers[key] for key in keys if key in numbers] or [number(name)]
            numbers.update({key: known[0] for key in keys if key not in numbers})
        if _key(wordings[term := number(name)][0]) != _key(name):
            wordings[term].append(name)
        wordings[term] += map(_spaced, synonyms)
        below += [(term, *parent) for parent in parents]
    for term, own in enumerate(wordings):
        for synonym in own[1:]:
            numbers.setdefault(_key(synonym), term)
    parent_number = cache(lambda name: number(_spaced(name)))
    links = np.array([(term, parent_number(name), how) for term, name, how in below], np.int64)
    links = np.unique(links.reshape(-1, 3), axis=0)
    # Of a pair that is linked twice, the closer relation sorts first.
    first = np.diff(links[:, :2], axis=0, prepend=-1).any(axis=1)
    links = links[first & (links[:, 0] != links[:, 1])]
    lines = [("\t".join(dict.fromkeys(filter(None, own))) + "\n").encode() for own in wordings]
    text = b"".join(lines)
    return Vocabulary(
        fingerprint=xxh3_64_hexdigest(text + links.astype("<i8").tobytes()),
        text=np.frombuffer(text, np.uint8),
        lines=bounds_of(list(map(len, lines))),
        parent_bounds=bounds_of(np.bincount(links[:, 0], minlength=len(wordings))),
        parent_terms=links[:, 1].copy(),
        phrases=_phrases(wordings),
        relations=links[:, 2].copy(),
    )


def _key(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().rstrip(".")


def _spaced(name: str) -> str:
    """Without lone surrogates too, which an escape in a file may give."""
    return " ".join(name.encode(errors="replace").decode().split())


def _phrases(wordings: list[list[str]]) -> Trie:
    """A phrase that is one term's name and another's synonym stands for the first."""
    phrases = [own[0] for own in wordings] + [each for own in wordings for each in own[1:]]
    synonyms = segment_ids(bounds_of([len(own) - 1 for own in wordings]))
    # An abbreviation that spells a word (ALL, AIDS, IT) is one only in capitals. VPN always is.
    short = {at: each.lower() for at, each in enumerate(phrases) if _ABBREVIATION.fullmatch(each)}
    words = [each.strip(".") for each in short.values()]
    capitals = np.zeros(len(phrases), bool)
    capitals[list(short)] = (wordnet.first_senses(words) >= 0) | np.array(
        [len(each) <= 2 or each in GLOSS_STOP_WORDS for each in words], bool
    )
    return Trie.of(phrases, np.append(np.arange(len(wordings)), synonyms), capitals)
